#include "ui/compare/overview_card.h"

#include "ui/widgets/choices.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

constexpr int kLowestView = 48;

enum OverviewTab { kMapTab, kSettingsTab };

}  // namespace

OverviewCard::OverviewCard()
    : measure_(makeChoice(tr("Colour by"), "changeMeasure",
                          {captionOf(ChangeMeasure::RelativeChange), captionOf(ChangeMeasure::CosineDistance),
                           captionOf(ChangeMeasure::ShareChanged)},
                          [this](int) { recolour(); })),
      remark_(makeCaption()),
      views_(new QStackedWidget),
      map_(new LayerMap),
      settings_(new CellListModel({{tr("In")}, {tr("Key")}, {tr("A")}, {tr("B")}}, this)) {
  remark_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  map_->setObjectName("changeMap");
  auto* table = new TableView(settings_, "settingChanges");
  table->setAccessibleName(tr("Metadata and config entries that differ"));
  table->setColumnWidths({9, 0, 0, 0});
  table->setEmptyText(tr("The metadata and the config are the same."));
  QVBoxLayout* mapColumn = makeColumn({}, 0);
  mapColumn->addWidget(map_, 1);
  mapColumn->addStretch();
  views_->addWidget(makeScrolling(mapColumn));
  views_->addWidget(table);
  QHBoxLayout* header = makeRow({}, 6);
  tabs_ = addTabs(header, {{tr("Layer map"), "changeMapTab"}, {{}, "settingsTab"}}, [this](int tab) {
    views_->setCurrentIndex(tab);
    measure_->setVisible(tab == kMapTab);
  });
  header->addWidget(remark_, 1);
  header->addWidget(measure_);
  body()->addLayout(header);
  body()->addWidget(views_, 1);
  views_->setMinimumHeight(kLowestView);
  hide();
  connect(map_, &LayerMap::activated, this, [this](int entry) {
    const int pair = compared_->pairOfEntry[entry];
    if (pair >= 0) emit pairActivated(compared_->comparison.pairs[pair]);
  });
}

void OverviewCard::setCompared(ComparedPtr compared) {
  compared_ = std::move(compared);
  colouring_.abandon();
  if (!compared_) return map_->setCells(nullptr, {});
  const bool hasMap = compared_->grid.columns.size() > 1;
  if (hasMap != tabs_->button(kMapTab)->isEnabled()) tabs_->button(hasMap ? kMapTab : kSettingsTab)->setChecked(true);
  tabs_->button(kMapTab)->setEnabled(hasMap);
  setVisible(hasMap || !compared_->settings.empty());
  remark_->setText(compared_->grid.hasSharedCells() ? tr("a cell shows its largest expert") : QString());
  showSettings();
  recolour();
}

void OverviewCard::setCurrent(int entry) {
  current_ = entry;
  map_->setCurrent(entry);
}

void OverviewCard::recolour() {
  if (!compared_) return;
  colouring_.start(
      {}, [compared = compared_, by = measure()](Progress&) { return compared->cellsBy(by); },
      [this](std::vector<MapCell> cells) {
        const int heightBefore = map_->maximumHeight();
        map_->setFormat(std::bind_front(formatMeasure, measure()));
        map_->setCells({compared_, &compared_->grid}, std::move(cells));
        map_->setCurrent(current_);
        if (map_->maximumHeight() != heightBefore)
          emit heightWanted(minimumSizeHint().height() - kLowestView + std::max(map_->maximumHeight(), 110));
      });
}

void OverviewCard::showSettings() {
  const auto valueCell = [](const std::optional<std::string>& value) {
    return value ? Cell::text(displayText(*value)) : Cell{.runs = {{tr("absent"), Tone::Muted, TextRun::Italic}}};
  };
  QList<QList<Cell>> rows;
  for (const SettingChange& change : compared_->settings) {
    rows.append({Cell::text(displayText(change.source), Tone::Muted), Cell::text(displayText(change.key)),
                 valueCell(change.a), valueCell(change.b)});
  }
  tabs_->button(kSettingsTab)->setText(tr("Metadata and config (%1)").arg(rows.size()));
  settings_->setRows(std::move(rows));
}

}  // namespace weighbridge::ui
