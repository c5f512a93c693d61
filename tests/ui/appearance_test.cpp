#include <QDBusMessage>
#include <QDBusServer>
#include <QDBusVirtualObject>

#include "tests/ui/window_fixture.h"
#include "ui/widgets/desktop_scheme.h"
#include "ui/widgets/theme.h"

namespace weighbridge::test {

/// Answers as the specification of org.freedesktop.portal.Settings says a dark desktop does.
class DarkPortal : public QDBusVirtualObject {
  QString introspect(const QString& /*path*/) const override { return {}; }
  bool handleMessage(const QDBusMessage& message, const QDBusConnection& connection) override {
    if (message.arguments() != QVariantList{"org.freedesktop.appearance", "color-scheme"}) return false;
    return connection.send(
        message.createReply(QVariant::fromValue(QDBusVariant(QVariant::fromValue(QDBusVariant(1U))))));
  }
};

class AppearanceTest : public WindowTest {
  Q_OBJECT

  int lightness() const { return window->grab().toImage().pixelColor(3, 300).lightness(); }

 private slots:
  void systemFollowsTheDesktopUnlessTheUserHasChosen() {
    DarkPortal portal;
    std::optional<QDBusConnection> desktop;
    const QDBusServer server("unix:tmpdir=" + QDir::tempPath());
    connect(&server, &QDBusServer::newConnection, this, [&](const QDBusConnection& connection) {
      desktop.emplace(connection).registerVirtualObject("/org/freedesktop/portal/desktop", &portal);
    });
    const auto announce = [&](const char* key, uint value) {
      desktop->send(QDBusMessage::createSignal("/org/freedesktop/portal/desktop", "org.freedesktop.portal.Settings",
                                               "SettingChanged")
                    << "org.freedesktop.appearance" << key << QVariant::fromValue(QDBusVariant(value)));
    };
    QVERIFY(lightness() > 200);
    const ui::DesktopScheme scheme(QDBusConnection::connectToPeer(server.address(), "desktop"));
    QTRY_VERIFY(lightness() < 60);
    announce("color-scheme", 0);
    announce("contrast", 1);
    QTRY_VERIFY(lightness() > 200);

    ui::Theme::instance().setAppearance(ui::Appearance::Light);
    ui::Theme::instance().setDesktopPrefersDark(true);
    QVERIFY(lightness() > 200);
    ui::Theme::instance().setDesktopPrefersDark(std::nullopt);
    QDBusConnection::disconnectFromPeer("desktop");
  }
};

WEIGHBRIDGE_TEST(AppearanceTest)

}  // namespace weighbridge::test

#include "appearance_test.moc"
