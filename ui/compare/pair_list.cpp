#include "ui/compare/pair_list.h"

#include <QApplication>
#include <QClipboard>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>

#include "core/base/text.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/flow_layout.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

PairList::PairList()
    : filter_(makeFilterField(tr("Filter"), "pairFilter", [this] { refilter(); })),
      layoutChoice_(makeChoice(tr("Layout"), "pairLayout", {tr("By change"), tr("Tree"), tr("Fold repeats")},
                               [this](int) { refilter(); })),
      rankedModel_(new RankedPairModel(this)),
      treeModel_(new PairTreeModel(this)),
      table_(new TableView(rankedModel_, "pairTable")),
      tree_(new TreeView(treeModel_, "pairTree", filter_)) {
  setUpViews();
  body()->setContentsMargins(8, 9, 8, 4);
  body()->addLayout(makeRow({filter_, layoutChoice_}));
  body()->addLayout(makeStatusToggles());
  body()->addWidget(table_, 1);
  body()->addWidget(tree_, 1);
  setFocusProxy(table_);
  leadFromFilter(filter_, [this] { tree_->isVisible() ? tree_->setFocus() : table_->setFocus(); });
}

QLayout* PairList::makeStatusToggles() {
  auto* toggles = new FlowLayout(6);
  for (int i = 0; i < kStatusCount; ++i) {
    const auto status = static_cast<Status>(i);
    statusToggles_[i] = makeToggle({}, std::string(nameOf(status)).c_str());
    statusToggles_[i]->setChecked(status != Status::Same);
    statusToggles_[i]->hide();
    connect(statusToggles_[i], &QPushButton::toggled, this, &PairList::refilter);
    toggles->addWidget(statusToggles_[i]);
  }
  return toggles;
}

void PairList::setUpViews() {
  table_->setColumnWidths({0, 8, 7, 18});
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setAccessibleName(tr("Tensors, by change"));
  table_->setFilterField(filter_);
  tree_->setAccessibleName(tr("Tensors, by name"));
  tree_->header()->setStretchLastSection(false);
  tree_->header()->setSectionResizeMode(PairRows::Name, QHeaderView::Stretch);
  for (const int column : {PairRows::Change, PairRows::Cosine, PairRows::WhatHappened}) {
    tree_->setColumnWidth(column, table_->columnWidth(column));
  }
  tree_->hide();
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& index) { arriveAt(index.row()); });
  connect(tree_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
    arriveAt(index.isValid() ? rows_->rowOfNode(treeModel_->nodeAt(index)) : -1);
  });
  for (QAbstractItemView* view : std::initializer_list<QAbstractItemView*>{table_, tree_}) {
    view->setContextMenuPolicy(Qt::CustomContextMenu);
    connect(view, &QWidget::customContextMenuRequested, this, [this, view](const QPoint& position) {
      const QModelIndex index = view->currentIndex();
      const bool isPair = index.isValid() && (view == table_ || treeModel_->nodeAt(index).entry >= 0);
      if (isPair) showContextMenu(view->viewport()->mapToGlobal(position));
    });
  }
}

void PairList::showContextMenu(const QPoint& globalPosition) {
  const ComparedPtr compared = rows_->compared();
  const ComparedPair* pair = &rows_->pairAt(current_);
  QMenu* menu = makeContextMenu(this);
  menu->addAction(tr("Copy &Name"), this, [compared, pair] {
    QApplication::clipboard()->setText(QString::fromStdString(compared->comparison.nameOf(*pair)));
  });
  for (const bool inA : {true, false}) {
    QAction* inspect = menu->addAction(inA ? tr("Inspect in &A") : tr("Inspect in &B"), this, [=, this] {
      emit pairChosen(compared->comparison, *pair);
      emit inspectionRequested(inA);
    });
    inspect->setEnabled((inA ? pair->a : pair->b) != nullptr);
  }
  menu->popup(globalPosition);
}

void PairList::setCompared(ComparedPtr compared) {
  compared_ = std::move(compared);
  for (int i = 0; i < kStatusCount; ++i) {
    const int64_t count = compared_ ? compared_->counts[i] : 0;
    statusToggles_[i]->setText(captionOf(static_cast<Status>(i)) + " " + displayText(formatExact(count)));
    statusToggles_[i]->setVisible(count > 0);
  }
  refilter();
}

void PairList::refilter() {
  filtering_.abandon();
  if (!compared_) return showRows(nullptr);
  PairFilter filter{.text = filter_->text().toStdString(),
                    .layout = static_cast<PairLayout>(layoutChoice_->currentIndex())};
  for (int i = 0; i < kStatusCount; ++i) filter.statuses[i] = statusToggles_[i]->isChecked();
  filtering_.start(
      {},
      [compared = compared_, filter](Progress& progress) {
        return std::make_shared<const PairRows>(compared, filter, progress);
      },
      [this](PairRowsPtr rows) { showRows(std::move(rows)); });
}

void PairList::showRows(PairRowsPtr rows) {
  const bool asTree = rows && rows->tree() && rows->count() > 0;
  const int scrolledTo = table_->verticalScrollBar()->value();
  rankedModel_->setRows(asTree ? nullptr : rows);
  treeModel_->setRows(asTree ? rows : nullptr);
  rows_ = std::move(rows);
  table_->setHidden(asTree);
  tree_->setVisible(asTree);
  setFocusProxy(asTree ? static_cast<QWidget*>(tree_) : table_);
  const Comparison* comparison = rows_ ? &rows_->compared()->comparison : nullptr;
  const bool allSame =
      comparison && rows_->compared()->counts[static_cast<size_t>(Status::Same)] == std::ssize(comparison->pairs);
  table_->setEmptyText(!comparison || comparison->pending > 0 ? QString()
                       : allSame                              ? tr("Nothing differs. Choose Same to list the tensors.")
                                                              : tr("Nothing matches the filters."));
  if (asTree) tree_->expand(treeModel_->index(0, 0));
  table_->doItemsLayout();
  table_->verticalScrollBar()->setValue(scrolledTo);
  showPreferred();
}

void PairList::prefer(const std::string& name) {
  preferred_ = name;
  showPreferred();
}

void PairList::showPreferred() {
  const QScopedValueRollback syncing(isSyncing_, true);
  const int preferred = rows_ ? rows_->rowOf(preferred_) : -1;
  // The top of the list keeps changing while it fills, and reading for each would slow the comparison.
  const bool hasTop = rows_ && rows_->count() > 0 && rows_->compared()->comparison.pending == 0;
  if (preferred >= 0 || hasTop) return moveTo(std::max(0, preferred));
  current_ = -1;
  emit pairShown(nullptr, nullptr);
}

void PairList::reveal(const ComparedPair& pair) {
  preferred_ = compared_->comparison.nameOf(pair);
  emit pairChosen(compared_->comparison, pair);
  if (rows_ && rows_->rowOf(preferred_) >= 0) return showPreferred();
  filter_->clear();
  statusToggles_[static_cast<size_t>(pair.status)]->setChecked(true);
}

void PairList::stepToChange(int direction) {
  if (!rows_) return;
  const TensorTree* tree = rows_->tree();
  const int end = tree ? static_cast<int>(tree->nodes().size()) : rows_->count();
  const int start = tree && current_ >= 0 ? rows_->nodeOfRow(current_) : current_;
  for (int position = start + direction; position >= 0 && position < end; position += direction) {
    const int row = tree ? rows_->rowOfNode(tree->nodes()[position]) : position;
    if (row >= 0 && !isUnchanged(rows_->pairAt(row).status)) return moveTo(row);
  }
}

void PairList::moveTo(int row) {
  if (rows_->tree()) {
    tree_->reveal(treeModel_->indexOfNode(rows_->nodeOfRow(row)));
  } else {
    table_->selectRow(row);
  }
  arriveAt(row);
}

void PairList::arriveAt(int row) {
  if (row < 0) return;
  current_ = row;
  const ComparedPair& pair = rows_->pairAt(row);
  emit pairShown(rows_->compared(), &pair);
  if (isSyncing_) return;
  preferred_ = rows_->compared()->comparison.nameOf(pair);
  emit pairChosen(rows_->compared()->comparison, pair);
}

}  // namespace weighbridge::ui
