#pragma once

#include <string>
#include <vector>

#include "core/edit/evaluation.h"

namespace weighbridge::ui {

/// One line of the before → after table.
struct PreviewRow {
  /// Entry of the opened checkpoint, or -1 for a tensor that a step added.
  int before = -1;
  /// Entry of the result, or -1 for one that was dropped.
  int after = -1;
  /// The step that dropped it, or -1.
  int droppedBy = -1;
  /// The step that fails because of it, or -1.
  int failsStep = -1;
};

struct PreviewFilter {
  std::string text;
  bool changesOnly = false;
};

/// What an evaluation does to each tensor: those that make a step fail first, and the rest in natural order.
struct Preview {
  Preview(Evaluation shown, const PreviewFilter& filter);

  const Entry* beforeOf(const PreviewRow& row) const;
  const Entry* afterOf(const PreviewRow& row) const;
  bool isChanged(const PreviewRow& row) const;

  Evaluation evaluation;
  std::vector<PreviewRow> rows;
};

}  // namespace weighbridge::ui
