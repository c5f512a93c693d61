#include "ui/inspect/tree_panel.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>

#include "core/io/staging.h"
#include "ui/inspect/sparkline_delegate.h"
#include "ui/inspect/tree_columns.h"
#include "ui/inspect/tree_csv.h"
#include "ui/widgets/save_dialog.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

TreePanel::TreePanel(Document& document, ValueScan& scan, SelectionActions& actions)
    : document_(document),
      scan_(scan),
      filter_(makeFilterField(tr("Filter: text, *.mlp.*, dtype:f32, has:nan"), "treeFilter", [this] { rebuild(); })),
      fold_(makeToggle(tr("Fold repeats"), "foldRepeats", [this](bool) { rebuild(); })),
      model_(new TreeModel(this)),
      view_(new QTreeView),
      noMatch_(new Label) {
  setUpView();
  noMatch_->setAlignment(Qt::AlignCenter);
  noMatch_->hide();
  body()->setContentsMargins(8, 9, 8, 4);
  fold_->setToolTip(tr("One row for all layers or experts of a kind"));
  body()->addLayout(makeRow({filter_, fold_, makeViewButton()}, 6));
  body()->addWidget(view_, 1);
  body()->addWidget(noMatch_, 3);
  setFocusProxy(view_);

  connect(&document, &Document::shownChanged, this, &TreePanel::rebuild);
  connect(&document, &Document::shownChanged, this, [this] {
    sizing_.start(
        {}, [checkpoint = document_.shown()](Progress&) { return ColumnContents(checkpoint); },
        [this](const ColumnContents& contents) { contents.fit(view_->header()); });
  });
  connect(&document, &Document::selectionChanged, this, [this] {
    if (document_.selection() != Selection()) foldedScope_.reset();
    showSelection();
  });
  connect(&scan, &ValueScan::advanced, this, &TreePanel::recount);
  connect(&scan, &ValueScan::findingsChanged, this, &TreePanel::recount);
  connect(&scan, &ValueScan::finished, this, [this] {
    if (building_.isRunning() || (model_->tree() && model_->tree()->dependsOnValues())) rebuild();
  });
  connect(&actions, &SelectionActions::renameRequested, this, &TreePanel::startRenaming);
  connect(model_, &TreeModel::renamed, this, [this](const Selection& selection, const std::string& name) {
    SelectionActions::rename(document_, selection, name);
  });
  connect(filter_, &QLineEdit::returnPressed, view_, qOverload<>(&QWidget::setFocus));
  connect(view_, &QWidget::customContextMenuRequested, this, [this, &actions](const QPoint& position) {
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    actions.addTo(menu);
    menu->popup(view_->viewport()->mapToGlobal(position));
  });
}

void TreePanel::setUpView() {
  view_->setObjectName("tensorTree");
  view_->setAccessibleName(tr("Tensors"));
  view_->setModel(model_);
  view_->setItemDelegate(new CellDelegate(view_));
  view_->setItemDelegateForColumn(static_cast<int>(TreeColumn::Values), new SparklineDelegate(view_, scan_));
  view_->setUniformRowHeights(true);
  view_->setIndentation(14);
  view_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  view_->setContextMenuPolicy(Qt::CustomContextMenu);
  QHeaderView* header = view_->header();
  header->setSectionsClickable(true);
  header->setSortIndicator(0, Qt::AscendingOrder);
  connect(header, &QHeaderView::sortIndicatorChanged, this, [this, header] {
    header->setSortIndicatorShown(true);
    rebuild();
  });
  connect(view_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
    if (index.isValid() && !isSyncing_) selectRow(index);
  });
  connect(view_, &QTreeView::expanded, this, [this](const QModelIndex& index) {
    if (!isFiltered_) expanded_.emplace(model_->nodeAt(index).path);
  });
  connect(view_, &QTreeView::collapsed, this, [this](const QModelIndex& index) {
    if (!isFiltered_ && index.parent().isValid()) expanded_.erase(std::string(model_->nodeAt(index).path));
  });
}

QPushButton* TreePanel::makeViewButton() {
  QPushButton* button = makeMenuButton(tr("View"), "treeView");
  flat_ = button->menu()->addAction(tr("&Flat List"), this, &TreePanel::rebuild);
  flat_->setObjectName("flatList");
  flat_->setCheckable(true);
  button->menu()->addMenu(tr("&Columns"))->addActions(setUpColumns(view_->header()));
  button->menu()->addSeparator();
  button->menu()->addAction(tr("&Save Table as CSV…"), this, &TreePanel::saveAsCsv)->setObjectName("saveCsv");
  return button;
}

void TreePanel::selectRow(const QModelIndex& index) {
  const TreeNode& node = model_->nodeAt(index);
  const bool isFolded = model_->tree()->isFolded(node);
  const auto before =
      std::exchange(foldedScope_, isFolded ? std::optional(SummaryScope{std::string(node.path), true}) : std::nullopt);
  document_.select(isFolded ? Selection() : TensorTree::selectionOf(node));
  if (foldedScope_ != before) emit foldedScopeChanged();
}

void TreePanel::saveAsCsv() {
  if (!model_->tree()) return;
  askToSave(this, document_.title(), {{tr("CSV table"), "csv"}},
            [tree = model_->tree()](const Path& path, const QString& /*extension*/, Progress& progress) {
              saveSmallFile(path, treeAsCsv(*tree, progress));
            });
}

void TreePanel::rebuild() {
  const TreeOptions options{filter_->text().trimmed().toStdString(), flat_->isChecked(), fold_->isChecked(),
                            static_cast<TreeColumn>(view_->header()->sortIndicatorSection()),
                            view_->header()->sortIndicatorOrder() == Qt::DescendingOrder};
  building_.start(
      {},
      [checkpoint = document_.shown(), options, findings = scan_.findings()](Progress& progress) {
        auto tree = std::make_shared<const TensorTree>(checkpoint, options, *findings, progress);
        return std::pair(tree, tree->gatherValues(*findings));
      },
      [this, filtered = !options.filter.empty()](auto built) {
        const QScopedValueRollback syncing(isSyncing_, true);
        const int scrolledTo = view_->verticalScrollBar()->value();
        const bool isEmpty = built.first->nodes().size() == 1;
        counting_.abandon();
        isFiltered_ = filtered;
        const TensorTree& tree = *built.first;
        const QString whyEmpty = !tree.filterProblem().empty() ? displayText(tree.filterProblem())
                                 : !filtered                   ? tr("There are no tensors.")
                                 : tree.dependsOnValues() && !scan_.isChecked()
                                     ? tr("No match among the values read so far.")
                                     : tr("Nothing matches the filter.");
        if (!model_->tree() || model_->tree()->options().foldsRepeats != tree.options().foldsRepeats ||
            model_->tree()->options().isFlat != tree.options().isFlat) {
          expanded_.clear();
        }
        if (foldedScope_ && tree.find({foldedScope_->path}) < 0) {
          foldedScope_.reset();
          emit foldedScopeChanged();
        }
        model_->setTree(std::move(built.first), std::move(built.second));
        noMatch_->showText(isEmpty ? whyEmpty : QString(), Tone::Muted);
        restoreExpansion();
        view_->doItemsLayout();
        view_->verticalScrollBar()->setValue(scrolledTo);
        showSelection();
        recount();
      });
}

void TreePanel::recount() {
  recountIsDue_ = counting_.isRunning();
  if (!model_->tree() || recountIsDue_) return;
  counting_.start(
      {}, [tree = model_->tree(), findings = scan_.findings()](Progress&) { return tree->gatherValues(*findings); },
      [this](TreeValues values) {
        model_->setValues(std::move(values));
        view_->viewport()->update();
        if (recountIsDue_) recount();
      });
}

void TreePanel::restoreExpansion() {
  // Matches are opened up as far as is quick; a new tree down to its layers.
  const bool isFirst = expanded_.empty();
  int rowsLeft = isFiltered_ ? 2000 : 60;
  QList<QModelIndex> queue{model_->index(0, 0)};
  for (qsizetype i = 0; i < queue.size(); ++i) {
    const QModelIndex index = queue[i];
    const TreeNode& node = model_->nodeAt(index);
    const int rows = static_cast<int>(node.children.size());
    const std::string_view label = model_->tree()->labelOf(node);
    const bool isLayer = node.isKind || (!label.empty() && std::isdigit(static_cast<unsigned char>(label.front())));
    const bool fits =
        rows <= rowsLeft && !node.isKind && (isFiltered_ || (isFirst && !isLayer && (rows > 2 || fold_->isChecked())));
    const bool holdsMost = isFirst && !isLayer && node.totals.tensors * 3 > model_->tree()->nodes()[0].totals.tensors;
    if (i > 0 && !fits && !holdsMost && (isFiltered_ || !expanded_.contains(node.path))) continue;
    rowsLeft -= rows;
    view_->expand(index);
    if (!isFiltered_) expanded_.emplace(node.path);
    for (int row = 0; row < rows; ++row) {
      if (model_->tree()->nodes()[node.children[row]].entry < 0) queue << model_->index(row, 0, index);
    }
  }
}

void TreePanel::showSelection() {
  const QScopedValueRollback syncing(isSyncing_, true);
  const QModelIndex index = model_->indexOf(foldedScope_ ? Selection{foldedScope_->path} : document_.selection());
  if (index == view_->currentIndex().siblingAtColumn(0)) return;
  view_->setCurrentIndex(index);
  view_->scrollTo(index);
}

void TreePanel::startRenaming() {
  const QModelIndex index = view_->currentIndex().siblingAtColumn(0);
  if (isVisible() && index.flags().testFlag(Qt::ItemIsEditable)) view_->edit(index);
}

}  // namespace weighbridge::ui
