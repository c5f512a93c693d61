#include "ui/widgets/language.h"

#include <QCoreApplication>
#include <QLibraryInfo>
#include <QStandardPaths>

#include "core/base/translation.h"

namespace weighbridge::ui {
namespace {

/// The core has no classes to name as contexts, so the catalogue has none: the same words are translated once.
class Catalogue : public QTranslator {
 public:
  using QTranslator::QTranslator;
  QString translate(const char* /*context*/, const char* source, const char* comment, int count) const override {
    return QTranslator::translate("", source, comment, count);
  }
};

const QTranslator* catalogueInUse = nullptr;

std::string translateForCore(const std::string& english, int64_t count) {
  // Plural rules look at the last digits, and at whether there are any before them.
  constexpr int64_t kMillion = 1'000'000;
  const auto plural = static_cast<int>(count < kMillion ? count : kMillion + count % kMillion);
  return catalogueInUse->translate("", english.c_str(), count < 0 ? nullptr : "noun", plural).toStdString();
}

}  // namespace

void speakThrough(QTranslator* translator) {
  QCoreApplication::installTranslator(translator);
  catalogueInUse = translator;
  setTranslator(translateForCore);
}

void speakUsersLanguage() {
  const QString folder = QStandardPaths::locate(QStandardPaths::GenericDataLocation, "weighbridge/translations",
                                                QStandardPaths::LocateDirectory);
  auto* ours = new Catalogue(qApp);
  if (folder.isEmpty() || !ours->load(QLocale(), "weighbridge", "_", folder)) return;
  speakThrough(ours);
  auto* qts = new QTranslator(qApp);
  if (qts->load(QLocale(ours->language()), "qtbase", "_", QLibraryInfo::path(QLibraryInfo::TranslationsPath))) {
    QCoreApplication::installTranslator(qts);
  }
}

}  // namespace weighbridge::ui
