#include "ui/inspect/tree_panel.h"

#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace weighbridge::ui {

TreePanel::TreePanel(Document& document, ValueScan& scan, SelectionActions& actions)
    : document_(document),
      filter_(makeFilterField(tr("Filter: text, or a pattern such as *.mlp.*"), "treeFilter", [this] { rebuild(); })),
      model_(new TreeModel(this)),
      view_(new QTreeView),
      noMatch_(new Label) {
  setUpView();
  noMatch_->setAlignment(Qt::AlignCenter);
  noMatch_->hide();
  body()->setContentsMargins(8, 9, 8, 4);
  body()->addWidget(filter_);
  body()->addWidget(view_, 1);
  body()->addWidget(noMatch_, 3);
  setFocusProxy(view_);

  connect(&document, &Document::shownChanged, this, &TreePanel::rebuild);
  connect(&document, &Document::selectionChanged, this, &TreePanel::showSelection);
  connect(&scan, &ValueScan::advanced, this, &TreePanel::recount);
  connect(&scan, &ValueScan::finished, this, [this] {
    if (view_->header()->sortIndicatorSection() == static_cast<int>(TreeColumn::Zeros)) rebuild();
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
  view_->setUniformRowHeights(true);
  view_->setIndentation(14);
  view_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  view_->setContextMenuPolicy(Qt::CustomContextMenu);
  QHeaderView* header = view_->header();
  header->setStretchLastSection(false);
  header->setSectionResizeMode(0, QHeaderView::Stretch);
  for (int column = 1; const char* widest : {"50257 × 16384", "Q4_K_M", "Params 0", "<0.1% 0"}) {
    header->resizeSection(column++, fontMetrics().horizontalAdvance(widest) + 12);
  }
  header->setSectionsClickable(true);
  header->setSortIndicator(0, Qt::AscendingOrder);
  connect(header, &QHeaderView::sortIndicatorChanged, this, [this, header] {
    header->setSortIndicatorShown(true);
    rebuild();
  });
  connect(view_->selectionModel(), &QItemSelectionModel::currentChanged, this, [this](const QModelIndex& index) {
    if (index.isValid() && !isSyncing_) document_.select(TensorTree::selectionOf(model_->nodeAt(index)));
  });
  connect(view_, &QTreeView::expanded, this, [this](const QModelIndex& index) {
    if (!isFiltered_) expanded_.emplace(model_->nodeAt(index).path);
  });
  connect(view_, &QTreeView::collapsed, this, [this](const QModelIndex& index) {
    if (!isFiltered_ && index.parent().isValid()) expanded_.erase(std::string(model_->nodeAt(index).path));
  });
}

void TreePanel::rebuild() {
  const TreeOptions options{filter_->text().trimmed().toStdString(),
                            static_cast<TreeColumn>(view_->header()->sortIndicatorSection()),
                            view_->header()->sortIndicatorOrder() == Qt::DescendingOrder};
  building_.start(
      {},
      [checkpoint = document_.shown(), options](Progress& progress) {
        auto tree = std::make_shared<const TensorTree>(checkpoint, options, progress);
        return std::pair(tree, tree->countZeros());
      },
      [this, filtered = !options.filter.empty()](auto built) {
        const QScopedValueRollback syncing(isSyncing_, true);
        const int scrolledTo = view_->verticalScrollBar()->value();
        const bool isEmpty = built.first->nodes().size() == 1;
        counting_.abandon();
        isFiltered_ = filtered;
        model_->setTree(std::move(built.first), std::move(built.second));
        noMatch_->showText(!isEmpty   ? ""
                           : filtered ? tr("No name matches the filter.")
                                      : tr("There are no tensors."),
                           Tone::Muted);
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
      {}, [tree = model_->tree()](Progress&) { return tree->countZeros(); },
      [this](std::vector<ZeroCount> zeros) {
        model_->setZeros(std::move(zeros));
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
    const bool isLayer = !label.empty() && std::isdigit(static_cast<unsigned char>(label.front()));
    const bool fits = rows <= rowsLeft && (isFiltered_ || (isFirst && !isLayer && rows > 2));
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
  const QModelIndex index = model_->indexOf(document_.selection());
  if (index == view_->currentIndex().siblingAtColumn(0)) return;
  view_->setCurrentIndex(index);
  view_->scrollTo(index);
}

void TreePanel::startRenaming() {
  const QModelIndex index = view_->currentIndex().siblingAtColumn(0);
  if (isVisible() && index.flags().testFlag(Qt::ItemIsEditable)) view_->edit(index);
}

}  // namespace weighbridge::ui
