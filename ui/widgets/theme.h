#pragma once

#include <QColor>
#include <QObject>
#include <optional>

#include "core/tensor/finding.h"

namespace weighbridge::ui {

/// What a piece of text means. `Second` is the colour of B beside the accent colour of A.
enum class Tone { Normal, Muted, Accent, Second, Good, Warning, Error };

struct Colours {
  QColor window, card, border, hover, text, muted, faint;
  QColor accent, onAccent, selection, bar, highlight;
  QColor second, good, warning, error;

  QColor of(Tone tone) const;
};

enum class Appearance { System, Light, Dark };

/// Sets the application's palette and style sheet. Widgets that paint themselves ask it for colours each time.
class Theme : public QObject {
  Q_OBJECT
 public:
  static Theme& instance();

  /// Applies the remembered appearance.
  void restore();
  void setAppearance(Appearance appearance);
  Appearance appearance() const { return appearance_; }
  /// Without a preference, System goes by the palette that the program started with.
  void setDesktopPrefersDark(std::optional<bool> prefersDark);
  bool isDark() const;

 signals:
  void changed();

 private:
  Theme();
  void apply();

  Appearance appearance_ = Appearance::System;
  bool startedDark_;
  std::optional<bool> desktopPrefersDark_;
};

const Colours& colours();

/// Styles the window and all that it owns, from now on. With the application's own style sheet, a widget would be
/// styled again each time one of its ancestors is added to a layout, and a tab would take four times as long to build.
void applyThemeTo(QWidget* window);

Tone toneOf(Severity severity);
/// A shape for each severity, since colour is never the only signal.
QString markOf(Severity severity);

/// Sets a property that the style sheet selects on, and restyles the widget.
void setStyleProperty(QWidget* widget, const char* name, const QVariant& value);
/// Colours a label's text, or a card's border.
void setTone(QWidget* widget, Tone tone);

}  // namespace weighbridge::ui
