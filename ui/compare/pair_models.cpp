#include "ui/compare/pair_models.h"

namespace weighbridge::ui {

void RankedPairModel::setRows(PairRowsPtr pairs) {
  beginResetModel();
  pairs_ = std::move(pairs);
  endResetModel();
}

void PairTreeModel::setRows(PairRowsPtr pairs) {
  resetTo({pairs, pairs ? pairs->tree() : nullptr}, [&] { pairs_ = pairs; });
}

}  // namespace weighbridge::ui
