#include "ui/widgets/desktop_scheme.h"

#include <QDBusMessage>
#include <QDBusPendingReply>

#include "ui/widgets/theme.h"

namespace weighbridge::ui {
namespace {

constexpr const char* kPortal = "org.freedesktop.portal.Desktop";
constexpr const char* kPortalPath = "/org/freedesktop/portal/desktop";
constexpr const char* kPortalSettings = "org.freedesktop.portal.Settings";
constexpr const char* kSchemeGroup = "org.freedesktop.appearance";
constexpr const char* kSchemeKey = "color-scheme";

}  // namespace

DesktopScheme::DesktopScheme(QDBusConnection bus) {
  // The slot is found by the names of its types.
  qRegisterMetaType<QDBusVariant>();
  bus.connect({}, kPortalPath, kPortalSettings, "SettingChanged", this,
              SLOT(takeChange(QString, QString, QDBusVariant)));
  QDBusMessage question = QDBusMessage::createMethodCall(kPortal, kPortalPath, kPortalSettings, "Read");
  question << kSchemeGroup << kSchemeKey;
  auto* asking = new QDBusPendingCallWatcher(bus.asyncCall(question), this);
  connect(asking, &QDBusPendingCallWatcher::finished, this, [this, asking] {
    const QDBusPendingReply<QDBusVariant> answer = *asking;
    // Read wraps the value twice, and the signal once.
    if (answer.isValid()) takeChange(kSchemeGroup, kSchemeKey, answer.value().variant().value<QDBusVariant>());
  });
}

void DesktopScheme::takeChange(const QString& group, const QString& key, const QDBusVariant& value) {
  if (group != kSchemeGroup || key != kSchemeKey) return;
  // 0 is no preference, 1 dark and 2 light.
  const uint scheme = value.variant().toUInt();
  Theme::instance().setDesktopPrefersDark(scheme == 0 ? std::nullopt : std::optional(scheme == 1));
}

}  // namespace weighbridge::ui
