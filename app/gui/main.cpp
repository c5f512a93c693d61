#include <QApplication>
#include <QCommandLineParser>
#include <QIcon>

#include "ui/jobs/job_center.h"
#include "ui/widgets/desktop_scheme.h"
#include "ui/widgets/language.h"
#include "ui/widgets/theme.h"
#include "ui/window/main_window.h"

int main(int argc, char** argv) {
  using namespace weighbridge::ui;
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("Weighbridge");
  QApplication::setApplicationName("Weighbridge");
  QApplication::setApplicationVersion(WEIGHBRIDGE_VERSION);
  QApplication::setDesktopFileName("org.weighbridge.Weighbridge");
  QApplication::setWindowIcon(QIcon(":/icons/weighbridge.svg"));
  speakUsersLanguage();

  QCommandLineParser parser;
  parser.setApplicationDescription(MainWindow::tr("Inspects, compares and converts model checkpoints."));
  parser.addHelpOption();
  parser.addVersionOption();
  const QCommandLineOption recipe("recipe", MainWindow::tr("Load these edits for the first path."), "FILE");
  const QCommandLineOption example("example", MainWindow::tr("Open the example checkpoints."));
  parser.addOptions({recipe, example});
  parser.addPositionalArgument("PATH", MainWindow::tr("A weight file, a shard index or a model folder."), "[PATH");
  parser.addPositionalArgument("PATH_B", MainWindow::tr("A second one, to compare it with."), "[PATH_B]]");
  parser.process(application);
  if (parser.isSet(recipe) && parser.positionalArguments().isEmpty()) parser.showHelp(2);

  Theme::instance().restore();
  const DesktopScheme scheme(QDBusConnection::sessionBus());
  MainWindow window;
  if (parser.isSet(example)) window.openExample();
  window.openAll(parser.positionalArguments(), parser.value(recipe));
  window.show();
  const int code = QApplication::exec();
  JobCenter::instance().stopAndWait();
  return code;
}
