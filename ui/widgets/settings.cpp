#include "ui/widgets/settings.h"

#include <QCoreApplication>
#include <QThreadPool>

namespace weighbridge::ui {
namespace {

/// It finishes its work before the application is gone.
QThreadPool& settingsWriter() {
  static QThreadPool* writer = [] {
    auto* pool = new QThreadPool(qApp);
    pool->setMaxThreadCount(1);
    qAddPostRoutine([] { settingsWriter().waitForDone(); });
    return pool;
  }();
  return *writer;
}

}  // namespace

QVariant setting(const QString& key, const QVariant& fallback) {
  settingsWriter().waitForDone();
  return QSettings().value(key, fallback);
}

void setSetting(const QString& key, const QVariant& value) {
  changeSettings([key, value](QSettings& settings) { settings.setValue(key, value); });
}

void removeSetting(const QString& key) {
  changeSettings([key](QSettings& settings) { settings.remove(key); });
}

void changeSettings(const std::function<void(QSettings&)>& change) {
  settingsWriter().start([change] {
    QSettings settings;
    change(settings);
  });
}

}  // namespace weighbridge::ui
