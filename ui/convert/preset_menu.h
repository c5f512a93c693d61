#pragma once

#include <QMenu>

#include "core/edit/presets/preset.h"
#include "ui/document/document.h"

namespace weighbridge::ui {

/// Fills a menu with the presets, those that suit the checkpoint first, and adds the steps of the one that is chosen.
class PresetMenu : public QObject {
  Q_OBJECT
 public:
  PresetMenu(Document& document, QMenu* menu);

  void refresh();

 signals:
  /// Why a preset was not applied, or what to beware of now that it is.
  void remarked(const QString& message, Severity severity);

 private:
  void fill();
  void choose(const Preset& preset);
  void apply(const std::string& request, const QString& title);

  Document& document_;
  QMenu* menu_;
  std::vector<const Preset*> suitable_;
  Job sorting_;
  Job expanding_;
};

}  // namespace weighbridge::ui
