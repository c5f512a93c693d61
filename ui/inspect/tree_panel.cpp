#include "ui/inspect/tree_panel.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>

#include "core/io/staging.h"
#include "ui/inspect/sparkline_delegate.h"
#include "ui/inspect/tree_columns.h"
#include "ui/inspect/tree_csv.h"
#include "ui/jobs/save_dialog.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

struct TreePanel::BuiltTree {
  std::shared_ptr<const TensorTree> tree;
  TreeValues values;
  std::vector<int> openAtFirst;
};

TreePanel::TreePanel(Document& document, ValueScan& scan, SelectionActions& actions)
    : document_(document),
      scan_(scan),
      filter_(makeFilterField(tr("Filter: text, *.mlp.*, dtype:f32, has:nan"), "treeFilter", [this] { rebuild(); })),
      fold_(makeToggle(tr("Fold repeats"), "foldRepeats", [this](bool) { rebuild(); })),
      model_(new TreeModel(this)),
      view_(new TreeView(model_, "tensorTree", filter_)),
      expansion_(new TreeExpansion(view_, model_)),
      noMatch_(new Label) {
  setUpView();
  QPushButton* viewButton = makeViewButton();
  addCommands(*viewButton->menu());
  noMatch_->setAlignment(Qt::AlignCenter);
  noMatch_->hide();
  body()->setContentsMargins(8, 9, 8, 4);
  fold_->setToolTip(tr("One row for all layers or experts of a kind"));
  body()->addLayout(makeRow({filter_, fold_, viewButton}, 6));
  body()->addWidget(view_, 1);
  body()->addWidget(noMatch_, 3);
  setFocusProxy(view_);

  connect(&scan, &ValueScan::checkpointChanged, this, &TreePanel::showCheckpoint);
  connect(&document, &Document::selectionChanged, this, [this] {
    if (document_.selection() != Selection()) foldedScope_.reset();
    showSelection();
  });
  connect(&scan, &ValueScan::advanced, this, &TreePanel::recount);
  connect(&scan, &ValueScan::findingsChanged, this, &TreePanel::recount);
  connect(&scan, &ValueScan::finished, this, [this] {
    if (TensorTree::dependsOnValues(options())) rebuild();
  });
  connect(&actions, &SelectionActions::renameRequested, this, &TreePanel::startRenaming);
  connect(model_, &TreeModel::renamed, this, [this](const Selection& selection, const std::string& name) {
    SelectionActions::rename(document_, selection, name);
  });
  leadFromFilter(filter_, [this] {
    view_->setFocus();
    goToFirstMatch();
  });
  connect(view_, &QWidget::customContextMenuRequested, this, [this, &actions](const QPoint& position) {
    QMenu* menu = makeContextMenu(this);
    actions.addTo(menu);
    menu->popup(view_->viewport()->mapToGlobal(position));
  });
  if (document.state() == Document::State::Ready) showCheckpoint();
}

void TreePanel::showCheckpoint() {
  rebuild();
  sizing_.start(
      {}, [checkpoint = document_.shown()](Progress&) { return ColumnContents(checkpoint); },
      [this](const ColumnContents& contents) { contents.fit(view_->header()); });
}

void TreePanel::setUpView() {
  view_->setAccessibleName(tr("Tensors"));
  view_->setItemDelegateForColumn(static_cast<int>(TreeColumn::Values), new SparklineDelegate(view_, scan_));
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
}

QPushButton* TreePanel::makeViewButton() {
  QPushButton* button = makeMenuButton(tr("View"), "treeView");
  QMenu* menu = button->menu();
  flat_ = menu->addAction(tr("&Flat List"), this, &TreePanel::rebuild);
  flat_->setObjectName("flatList");
  flat_->setCheckable(true);
  menu->addMenu(tr("&Columns"))->addActions(setUpColumns(view_->header()));
  menu->addSeparator();
  menu->addAction(tr("&Save Table as CSV…"), this, &TreePanel::saveAsCsv)->setObjectName("saveCsv");
  return button;
}

void TreePanel::addCommands(const QMenu& viewMenu) {
  QAction* fold = addAction(tr("Fold &Repeats"), fold_, &QPushButton::setChecked);
  fold->setCheckable(true);
  connect(fold_, &QPushButton::toggled, fold, &QAction::setChecked);
  addActions(viewMenu.actions());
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

TreeOptions TreePanel::options() const {
  return {filter_->text().trimmed().toStdString(), flat_->isChecked(), fold_->isChecked(),
          static_cast<TreeColumn>(view_->header()->sortIndicatorSection()),
          view_->header()->sortIndicatorOrder() == Qt::DescendingOrder};
}

void TreePanel::rebuild() {
  counting_.abandon();
  recountIsDue_ = false;
  building_.start(
      {},
      [checkpoint = document_.shown(), chosen = options(), findings = scan_.findings()](Progress& progress) {
        const auto tree = std::make_shared<const TensorTree>(checkpoint, chosen, *findings, progress);
        progress.throwIfStopped();
        return BuiltTree{freedInBackground(tree), tree->gatherValues(*findings), groupsToOpen(*tree)};
      },
      [this](BuiltTree built) {
        showTree(std::move(built));
        if (firstMatchIsDue_) goToFirstMatch();
      });
}

void TreePanel::showTree(BuiltTree built) {
  const QScopedValueRollback syncing(isSyncing_, true);
  const int scrolledTo = view_->verticalScrollBar()->value();
  const TensorTree& tree = *built.tree;
  if (foldedScope_ && tree.find({foldedScope_->path}) < 0) {
    foldedScope_.reset();
    emit foldedScopeChanged();
  }
  model_->setTree(std::move(built.tree), std::move(built.values));
  noMatch_->showText(tree.nodes().size() == 1 ? whyEmpty(tree) : QString(), Tone::Muted);
  expansion_->restore(built.openAtFirst);
  view_->doItemsLayout();
  view_->verticalScrollBar()->setValue(scrolledTo);
  showSelection();
  if (recountIsDue_) recount();
}

void TreePanel::goToFirstMatch() {
  firstMatchIsDue_ = building_.isRunning();
  if (firstMatchIsDue_ || options().filter.empty() || !model_->tree()) return;
  const std::vector<TreeNode>& nodes = model_->tree()->nodes();
  const bool isOnAMatch = view_->currentIndex().isValid() && model_->nodeAt(view_->currentIndex()).entry >= 0;
  if (isOnAMatch) return;
  int node = 0;
  while (!nodes[node].children.empty()) node = nodes[node].children.front();
  view_->reveal(model_->indexOfNode(node));
}

QString TreePanel::whyEmpty(const TensorTree& tree) const {
  if (!tree.filterProblem().empty()) return displayText(tree.filterProblem());
  if (tree.options().filter.empty()) return tr("There are no tensors.");
  return TensorTree::dependsOnValues(tree.options()) && !scan_.isChecked()
             ? tr("No match among the values read so far.")
             : tr("Nothing matches the filter.");
}

void TreePanel::recount() {
  recountIsDue_ = building_.isRunning() || counting_.isRunning();
  if (!model_->tree() || recountIsDue_) return;
  counting_.start(
      {}, [tree = model_->tree(), findings = scan_.findings()](Progress&) { return tree->gatherValues(*findings); },
      [this](TreeValues values) {
        model_->setValues(std::move(values));
        view_->viewport()->update();
        if (recountIsDue_) recount();
      });
}

void TreePanel::showSelection() {
  // A screen reader would read out the row of a tree that is not showing.
  if (!isVisible()) return;
  const QScopedValueRollback syncing(isSyncing_, true);
  const QModelIndex index = model_->indexOf(foldedScope_ ? Selection{foldedScope_->path} : document_.selection());
  if (index != view_->currentIndex().siblingAtColumn(0)) view_->reveal(index);
}

void TreePanel::startRenaming() {
  const QModelIndex index = view_->currentIndex().siblingAtColumn(0);
  if (isVisible() && index.flags().testFlag(Qt::ItemIsEditable)) view_->edit(index);
}

}  // namespace weighbridge::ui
