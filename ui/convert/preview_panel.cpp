#include "ui/convert/preview_panel.h"

#include <QScrollBar>

#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

PreviewPanel::PreviewPanel(Document& document, SelectionActions& actions)
    : document_(document),
      filter_(makeFilterField(tr("Filter"), "previewFilter", [this] { rebuild(); })),
      changesOnly_(makeToggle(tr("Changes only"), "changesOnly", [this](bool) { rebuild(); })),
      problemsOnly_(makeToggle(tr("Problems only"), "problemsOnly", [this](bool) { rebuild(); })),
      filters_(new QWidget),
      model_(new PreviewModel(this)),
      table_(new TableView(model_, "previewTable")) {
  filter_->setMinimumWidth(90);
  filter_->setMaximumWidth(200);
  filters_->setLayout(makeRow({filter_, changesOnly_, problemsOnly_}));
  body()->setContentsMargins(6, 6, 6, 6);
  table_->setAccessibleName(tr("Tensors before and after"));
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setFilterField(filter_);
  table_->setContextMenuPolicy(Qt::CustomContextMenu);
  body()->addWidget(table_, 1);
  setFocusProxy(table_);
  leadFromFilter(filter_, [this] { table_->setFocus(); });

  connect(&actions, &SelectionActions::renameRequested, this, &PreviewPanel::startRenaming);
  connect(table_, &TableView::doubleClicked, this, &PreviewPanel::startRenaming);
  connect(table_, &QWidget::customContextMenuRequested, this,
          [this, &actions](const QPoint& at) { showContextMenu(at, actions); });
  connect(model_, &PreviewModel::renamed, this, [this](const std::string& from, const std::string& to) {
    SelectionActions::rename(document_, Selection::tensor(from), to);
  });
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
    if (!index.isValid()) return;
    const Entry* entry = model_->resultAt(index.row());
    document_.select(entry ? Selection::tensor(entry->name) : Selection());
  });
}

void PreviewPanel::setHighlightedStep(int position) {
  highlightedStep_ = position;
  rebuild();
}

void PreviewPanel::setCasts(std::shared_ptr<const CastPreview> casts) {
  casts_ = std::move(casts);
  rebuild();
}

void PreviewPanel::rebuild() {
  if (!isVisible()) return job_.abandon();
  const bool hasReference = document_.referenceDocument();
  changesOnly_->setHidden(hasReference);
  const PreviewOptions options{filter_->text().toStdString(), changesOnly_->isChecked() && !hasReference,
                               problemsOnly_->isChecked(),    highlightedStep_,
                               document_.reference(),         casts_};
  job_.start(
      {},
      [evaluation = document_.evaluation(), options](Progress& progress) {
        return std::make_shared<const Preview>(evaluation, options, progress);
      },
      [this](const std::shared_ptr<const Preview>& preview) { showPreview(preview); });
}

void PreviewPanel::showPreview(const std::shared_ptr<const Preview>& preview) {
  const int scrolledTo = table_->verticalScrollBar()->value();
  model_->setPreview(preview);
  table_->setColumnWidths({0, 0, 25, 16, 15});
  table_->setColumnHidden(PreviewModel::Rounding, !CastPreview::isNeededFor(preview->evaluation));
  table_->setColumnHidden(PreviewModel::Against, !preview->fit);
  const bool isClear = preview->options.problemsOnly && preview->options.filter.empty();
  table_->setEmptyText(isClear ? tr("No problems.") : tr("No tensor matches the filters."));
  table_->doItemsLayout();
  table_->verticalScrollBar()->setValue(scrolledTo);
  showSelection();
  if (!preview->rows.empty() && preview->rows.front().failsStep >= 0) table_->scrollToTop();
  emit rebuilt(*preview);
}

void PreviewPanel::showSelection() {
  const Selection& selection = document_.selection();
  const int row = selection.isGroup ? -1 : model_->rowOf(selection.name);
  if (row >= 0) table_->setCurrentIndex(model_->index(row, PreviewModel::After));
}

void PreviewPanel::startRenaming() {
  if (!isVisible()) return;
  const Selection selection = document_.selection();
  if (selection.isGroup && !selection.name.empty()) {
    return document_.addStep({"rename", {{"from", selection.pattern()}, {"to", selection.pattern()}}});
  }
  const QModelIndex index = table_->currentIndex().siblingAtColumn(PreviewModel::After);
  if (index.flags().testFlag(Qt::ItemIsEditable)) table_->edit(index);
}

void PreviewPanel::showContextMenu(const QPoint& position, const SelectionActions& actions) {
  QMenu* menu = makeContextMenu(this);
  actions.addTo(menu);
  QMenu* groups = menu->addMenu(tr("Rename &Group"));
  const std::string name = document_.selection().name;
  for (size_t dot = name.find('.'); dot != std::string::npos; dot = name.find('.', dot + 1)) {
    const Selection group{name.substr(0, dot + 1)};
    groups->addAction(withoutMnemonics(displayText(group.pattern())), this, [this, group] {
      document_.select(group);
      startRenaming();
    });
  }
  groups->setEnabled(!groups->isEmpty());
  menu->popup(table_->viewport()->mapToGlobal(position));
}

}  // namespace weighbridge::ui
