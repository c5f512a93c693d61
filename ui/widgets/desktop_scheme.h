#pragma once

#include <QDBusConnection>
#include <QDBusVariant>

namespace weighbridge::ui {

/// Tells the theme whether the desktop prefers dark, now and whenever that changes. Qt 6.4 has no call
/// for that, so this asks the freedesktop.org settings portal. Without a portal it does nothing.
class DesktopScheme : public QObject {
  Q_OBJECT
 public:
  explicit DesktopScheme(QDBusConnection bus);

 private slots:
  void takeChange(const QString& group, const QString& key, const QDBusVariant& value);
};

}  // namespace weighbridge::ui
