#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/edit/lora/adapter_config.h"
#include "core/kernels/low_rank.h"
#include "core/tensor/checkpoint.h"

namespace weighbridge::lora {

/// From this share of lost updates on, the audit advises a wider type.
inline constexpr double kLargeLoss = 0.25;

/// One module of one adapter. A merge leaves it in the memo of the F32 matrix it makes, so that it follows the values
/// through later steps and goes when they are dropped.
struct MergeRecord {
  /// The weight's name when it was merged.
  std::string target;
  std::string adapter;
  int64_t rank = 0;
  /// The step's strength included.
  Scale scale;
  /// "transposed", "DoRA"; empty for a plain linear layer.
  std::string kind;
  TensorPtr before;
  /// Null where the update is only known as the difference, as with DoRA.
  TensorPtr update;
};

struct AuditRow {
  std::shared_ptr<const MergeRecord> record;
  TensorPtr after;
  /// The first tensor of the audited checkpoint that holds the merged values, and its type.
  std::string writtenAs;
  DType dtype;
  /// Empty until measured.
  std::optional<UpdateTally> tally;

  /// ‖Δ‖ / ‖W‖.
  double relativeSize() const;
  /// Of the elements with a non-zero update, the share that rounding leaves unchanged.
  double lostFraction() const;
};

using Audit = std::vector<AuditRow>;

/// Whether an adapter has been added to the tensor's values.
bool holdsAMerge(const TensorPtr& tensor);

/// The merges that reach the checkpoint's tensors, in natural order. Reads no values.
Audit listMerges(const Checkpoint& checkpoint);

enum class Coverage { EveryElement, SomeRows };
/// Fills in the tallies. Those over every element are remembered.
void measureAudit(Audit& audit, Coverage coverage, Progress& progress);

/// The lost fraction over all measured rows.
double lostFraction(const Audit& audit);
/// A warning that advises a wider type, if rounding loses much of the update.
Findings adviceOn(const Audit& audit, Coverage coverage);

}  // namespace weighbridge::lora
