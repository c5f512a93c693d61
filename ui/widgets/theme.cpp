#include "ui/widgets/theme.h"

#include <QApplication>
#include <QFile>
#include <QStyle>
#include <QWidget>
#include <array>
#include "ui/widgets/settings.h"

namespace weighbridge::ui {
namespace {

constexpr const char* kAppearanceKey = "appearance";

QPalette paletteOf(const Colours& c) {
  QPalette palette(c.card, c.window);
  const std::initializer_list<std::pair<QPalette::ColorRole, QColor>> roles{
      {QPalette::WindowText, c.text},  {QPalette::Text, c.text},           {QPalette::ButtonText, c.text},
      {QPalette::Base, c.card},        {QPalette::AlternateBase, c.hover}, {QPalette::PlaceholderText, c.muted},
      {QPalette::Highlight, c.accent}, {QPalette::Link, c.accent},         {QPalette::HighlightedText, c.onAccent},
      {QPalette::ToolTipBase, c.card}, {QPalette::ToolTipText, c.text},    {QPalette::Mid, c.border}};
  for (const auto& [role, colour] : roles) palette.setColor(role, colour);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
    palette.setColor(QPalette::Disabled, role, c.faint);
  }
  return palette;
}

QString styleSheetOf(const Colours& c) {
  QFile file(":/style.qss");
  file.open(QIODevice::ReadOnly);
  QString sheet = QString::fromUtf8(file.readAll());
  const std::initializer_list<std::pair<const char*, QColor>> names{
      {"@window", c.window}, {"@card", c.card},          {"@border", c.border},   {"@hover", c.hover},
      {"@text", c.text},     {"@muted", c.muted},        {"@faint", c.faint},     {"@accent", c.accent},
      {"@second", c.second}, {"@good", c.good},          {"@warning", c.warning}, {"@onAccent", c.onAccent},
      {"@error", c.error},   {"@selection", c.selection}};
  for (const auto& [name, colour] : names) sheet.replace(name, colour.name());
  return sheet;
}

}  // namespace

QColor Colours::of(Tone tone) const {
  return std::array{text, muted, accent, second, good, warning, error}[static_cast<size_t>(tone)];
}

const Colours& colours() {
  static const Colours kLight{.window = 0xf3f4f6,
                              .card = 0xffffff,
                              .border = 0xdcdfe5,
                              .hover = 0xeceef2,
                              .text = 0x1d2330,
                              .muted = 0x646d80,
                              .faint = 0xa2a9b8,
                              .accent = 0x2f6fde,
                              .onAccent = 0xffffff,
                              .selection = 0xdfe9fb,
                              .bar = QColor(47, 111, 222, 66),
                              .highlight = 0xffe9a3,
                              .second = 0xdd7a14,
                              .good = 0x16844f,
                              .warning = 0xa96400,
                              .error = 0xc92a35};
  static const Colours kDark{.window = 0x1b1e24,
                             .card = 0x23272f,
                             .border = 0x373d49,
                             .hover = 0x2d323c,
                             .text = 0xe6e9ef,
                             .muted = 0x9aa3b5,
                             .faint = 0x666f81,
                             .accent = 0x6ea3ff,
                             .onAccent = 0x10141c,
                             .selection = 0x2b3b5c,
                             .bar = QColor(110, 163, 255, 70),
                             .highlight = 0x5c4c16,
                             .second = 0xffa552,
                             .good = 0x56cf94,
                             .warning = 0xf2b348,
                             .error = 0xff7b81};
  return Theme::instance().isDark() ? kDark : kLight;
}

Theme& Theme::instance() {
  static auto* theme = new Theme;
  return *theme;
}

Theme::Theme() : QObject(qApp), startedDark_(QApplication::palette().window().color().lightness() < 128) {
  QApplication::setStyle("Fusion");
}

void Theme::restore() {
  appearance_ = static_cast<Appearance>(std::clamp(setting(kAppearanceKey).toInt(), 0, 2));
  apply();
}

void Theme::setAppearance(Appearance appearance) {
  appearance_ = appearance;
  setSetting(kAppearanceKey, static_cast<int>(appearance));
  apply();
}

void Theme::setDesktopPrefersDark(std::optional<bool> prefersDark) {
  const bool wasDark = isDark();
  desktopPrefersDark_ = prefersDark;
  if (isDark() != wasDark) apply();
}

bool Theme::isDark() const {
  return appearance_ == Appearance::System ? desktopPrefersDark_.value_or(startedDark_)
                                           : appearance_ == Appearance::Dark;
}

void Theme::apply() {
  QApplication::setPalette(paletteOf(colours()));
  emit changed();
}

void applyThemeTo(QWidget* window) {
  const auto apply = [window] { window->setStyleSheet(styleSheetOf(colours())); };
  QObject::connect(&Theme::instance(), &Theme::changed, window, apply);
  apply();
}

Tone toneOf(Severity severity) {
  return std::array{Tone::Error, Tone::Warning, Tone::Muted}[static_cast<size_t>(severity)];
}

QString markOf(Severity severity) {
  return std::array{"●", "▲", "○"}[static_cast<size_t>(severity)];
}

void setStyleProperty(QWidget* widget, const char* name, const QVariant& value) {
  if (widget->property(name) == value) return;
  widget->setProperty(name, value);
  if (!widget->testAttribute(Qt::WA_WState_Polished)) return;
  widget->style()->unpolish(widget);
  widget->style()->polish(widget);
  widget->update();
}

void setTone(QWidget* widget, Tone tone) {
  static constexpr std::array kNames{"normal", "muted", "accent", "second", "good", "warning", "error"};
  setStyleProperty(widget, "tone", kNames[static_cast<size_t>(tone)]);
}

}  // namespace weighbridge::ui
