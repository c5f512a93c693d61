#include "ui/convert/preset_menu.h"

#include <QInputDialog>

#include "ui/widgets/text.h"

namespace weighbridge::ui {

void addPresetAction(QMenu* menu, const Preset& preset, const std::function<void()>& chosen) {
  QAction* action = menu->addAction(displayText(preset.title) + (preset.argument.empty() ? "" : "…"), menu, chosen);
  action->setObjectName("preset_" + displayText(preset.name));
  action->setToolTip(plainTooltip(
      PresetMenu::tr("%1\nOn the command line: --preset %2").arg(displayText(preset.help), displayText(preset.name))));
  menu->setToolTipsVisible(true);
}

PresetMenu::PresetMenu(Document& document, QMenu* menu) : QObject(menu), document_(document), menu_(menu) {
  connect(menu, &QMenu::aboutToShow, this, &PresetMenu::fill);
}

void PresetMenu::refresh() {
  sorting_.start(
      {},
      [result = document_.result()](Progress&) {
        std::vector<const Preset*> suitable;
        std::ranges::copy_if(allPresets(), std::back_inserter(suitable),
                             [&](const Preset* preset) { return preset->suits(result); });
        return suitable;
      },
      [this](std::vector<const Preset*> suitable) { suitable_ = std::move(suitable); });
}

void PresetMenu::fill() {
  menu_->clear();
  for (const bool suits : {true, false}) {
    if (!suitable_.empty()) {
      menu_->addSeparator();
      menu_->addAction(suits ? tr("For this checkpoint") : tr("Others"))->setEnabled(false);
    }
    for (const Preset* preset : allPresets()) {
      if ((std::ranges::count(suitable_, preset) > 0) != suits) continue;
      addPresetAction(menu_, *preset, [this, preset] { choose(*preset); });
    }
  }
}

void PresetMenu::choose(const Preset& preset) {
  const QString title = displayText(preset.title);
  if (preset.argument.empty()) return apply(std::string(preset.name), title);
  auto* dialog = new QInputDialog(menu_->parentWidget());
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  dialog->setLabelText(tr("Which rank, and of how many? They count from 0, so 0/2 is the first of two."));
  dialog->setTextValue("0/2");
  connect(dialog, &QInputDialog::textValueSelected, this, [this, &preset, title](QString argument) {
    apply(fmt::format("{}={}", preset.name, argument.remove(' ').toStdString()), title);
  });
  dialog->open();
}

void PresetMenu::apply(const std::string& request, const QString& title) {
  expanding_.start(
      tr("Applying the preset"),
      [previous = document_.evaluation(), recipe = document_.recipe(), request](Progress& progress) {
        const Expansion expansion = expandPreset(evaluate(previous, recipe, progress).result(), request, progress);
        return std::pair(expansion.steps, expansion.warnings);
      },
      [this, title](const std::pair<Recipe, std::vector<std::string>>& expanded) {
        document_.addSteps(expanded.first, title);
        emit remarked(displayText(fmt::to_string(fmt::join(expanded.second, " "))), Severity::Warning);
      },
      [this](const JobFailure& failure) { emit remarked(failure.message, Severity::Error); });
}

}  // namespace weighbridge::ui
