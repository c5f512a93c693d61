#include <QApplication>
#include <QTemporaryDir>

#include "core/io/parallel.h"
#include "tests/support/suite.h"
#include "ui/jobs/job_center.h"

int main(int argc, char** argv) {
  // Settings, caches and recovery files stay out of the user's home.
  const QTemporaryDir home;
  for (const char* variable :
       {"XDG_CONFIG_HOME", "XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR", "HF_HUB_CACHE"}) {
    qputenv(variable, QFile::encodeName(home.path()));
  }
  if (!qEnvironmentVariableIsSet("QT_QPA_PLATFORM")) qputenv("QT_QPA_PLATFORM", "offscreen");
  // The offscreen platform warns about each thing a window manager would do.
  qputenv("QT_LOGGING_RULES", "default.warning=false");
  // oneTBB's first loop looks for optional libraries, which leaves a dlerror record with the calling thread. Qt never
  // joins its pool threads, so LeakSanitizer could catch one of them ending, just before the record is freed.
  weighbridge::parallelFor(2, [](int64_t) {});
  const QApplication application(argc, argv);
  QApplication::setOrganizationName("Weighbridge");
  const int code = weighbridge::test::runSuite(argc, argv);
  weighbridge::ui::JobCenter::instance().stopAndWait();
  return code;
}
