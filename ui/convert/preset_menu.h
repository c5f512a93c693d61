#pragma once

#include <QMenu>

#include "core/edit/presets/preset.h"
#include "ui/document/document.h"

namespace weighbridge::ui {

void addPresetAction(QMenu* menu, const Preset& preset, const std::function<void()>& chosen);

/// Fills a menu with the presets, those that suit the checkpoint first, and adds the steps of the one that is chosen.
class PresetMenu : public QObject {
  Q_OBJECT
 public:
  PresetMenu(Document& document, QMenu* menu);

  void refresh();
  /// Asks for its argument first, if it takes one.
  void choose(const Preset& preset);

 signals:
  /// Why a preset was not applied, or what to beware of now that it is.
  void remarked(const QString& message, Severity severity);

 private:
  void fill();
  void apply(const std::string& request, const QString& title);

  Document& document_;
  QMenu* menu_;
  std::vector<const Preset*> suitable_;
  Job sorting_;
  Job expanding_;
};

}  // namespace weighbridge::ui
