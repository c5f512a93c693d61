#pragma once

#include <string>
#include <vector>

#include "core/edit/cast_preview.h"
#include "core/edit/fit.h"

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
  /// For a name that only the reference has, its entry there; otherwise -1.
  int missing = -1;
  /// Whether it stands for all its entry's sources, which other entries share: a fused tensor that was split again.
  bool isMixed = false;
};

struct PreviewOptions {
  std::string filter;
  bool changesOnly = false;
  bool problemsOnly = false;
  /// The step whose changes to the names are to be highlighted, or -1 for those of all steps.
  int step = -1;
  std::optional<Checkpoint> reference;
  std::shared_ptr<const CastPreview> casts;
};

/// What an evaluation does to each tensor. Those that make a step fail come first and the dropped ones last; the rest
/// are in natural order, with each missing name beside the unexpected one most like it.
class Preview {
 public:
  Preview(Evaluation shown, PreviewOptions chosen, Progress& progress);

  const Entry* beforeOf(const PreviewRow& row) const;
  const Entry* afterOf(const PreviewRow& row) const;
  /// The names on either side of the highlighted step.
  std::pair<std::string_view, std::string_view> highlightedChange(const PreviewRow& row) const;
  std::optional<RoundingLoss> lossOf(const PreviewRow& row) const;

  Evaluation evaluation;
  PreviewOptions options;
  std::optional<Fit> fit;
  /// Of the tensors that fit by name and shape, those that cannot be read.
  int64_t unreadable = 0;
  std::vector<PreviewRow> rows;

 private:
  void listRows();
  void sortRows();
  void filterRows(Progress& progress);
  bool isChanged(const PreviewRow& row) const;
  bool isProblem(const PreviewRow& row) const;

  /// By the opened checkpoint's entries: what each is before and after the highlighted step, or null.
  std::vector<const Entry*> enteringStep_;
  std::vector<const Entry*> leavingStep_;
};

}  // namespace weighbridge::ui
