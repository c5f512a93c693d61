#include "ui/compare/pair_list.h"

#include <QScopedValueRollback>
#include <bitset>

#include "core/base/text.h"
#include "ui/document/name_filter.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

PairList::PairList()
    : filter_(makeFilterField(tr("Filter"), "pairFilter", [this] { refilter(); })),
      model_(new PairModel(this)),
      table_(new TableView(model_, "pairTable")) {
  QHBoxLayout* toggles = makeRow({}, 6);
  for (int i = 0; i < kStatusCount; ++i) {
    statusToggles_[i] = makeToggle({}, nameOf(static_cast<Status>(i)).data(), [this](bool) { refilter(); });
    statusToggles_[i]->setChecked(static_cast<Status>(i) != Status::Same);
    statusToggles_[i]->hide();
    toggles->addWidget(statusToggles_[i]);
  }
  toggles->addStretch();
  table_->setColumnWidths({0, 9, 7, 17});
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setAccessibleName(tr("Tensors, by change"));
  body()->setContentsMargins(8, 9, 8, 4);
  body()->addWidget(filter_);
  body()->addLayout(toggles);
  body()->addWidget(table_, 1);
  setFocusProxy(table_);

  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this, [this](const QModelIndex& index) {
    if (!index.isValid()) return;
    const ComparedPair& pair = model_->pairAt(index.row());
    emit pairShown(model_->comparison(), &pair);
    if (isSyncing_) return;
    wanted_ = model_->comparison()->nameOf(pair);
    emit pairChosen(pair);
  });
}

void PairList::setComparison(ComparisonPtr comparison) {
  comparison_ = std::move(comparison);
  const QStringList titles{tr("Changed"), tr("Unreadable"), tr("Reshaped"), tr("Only A"),
                           tr("Only B"),  tr("Retyped"),    tr("Renamed"),  tr("Same")};
  for (int i = 0; i < kStatusCount; ++i) {
    const int64_t count = comparison_ ? comparison_->countOf(static_cast<Status>(i)) : 0;
    statusToggles_[i]->setText(titles[i] + " " + displayText(formatExact(count)));
    statusToggles_[i]->setVisible(count > 0);
  }
  refilter();
}

void PairList::refilter() {
  if (!comparison_) {
    filtering_.abandon();
    model_->setRows({}, {});
    table_->setEmptyText({});
    return emit pairShown({}, nullptr);
  }
  std::bitset<kStatusCount> shown;
  for (int i = 0; i < kStatusCount; ++i) shown[i] = statusToggles_[i]->isChecked();
  filtering_.start(
      {},
      [comparison = comparison_, shown, filter = NameFilter(filter_->text().toStdString())](Progress&) {
        std::vector<int> rows;
        for (int i = 0; i < std::ssize(comparison->pairs); ++i) {
          const ComparedPair& pair = comparison->pairs[i];
          if (shown[static_cast<size_t>(pair.status)] && filter.accepts(comparison->nameOf(pair))) rows.push_back(i);
        }
        return rows;
      },
      [this](std::vector<int> rows) {
        const bool allSame = comparison_->countOf(Status::Same) == std::ssize(comparison_->pairs);
        table_->setEmptyText(allSame ? tr("Nothing differs. Choose Same to list the tensors.")
                                     : tr("Nothing matches the filters."));
        model_->setRows(comparison_, std::move(rows));
        showWanted();
      });
}

void PairList::select(const std::string& name) {
  if (std::exchange(wanted_, name) != name) showWanted();
}

void PairList::showWanted() {
  const QScopedValueRollback syncing(isSyncing_, true);
  if (model_->rowCount() == 0) return emit pairShown({}, nullptr);
  table_->selectRow(std::max(0, model_->rowOf(wanted_)));
}

}  // namespace weighbridge::ui
