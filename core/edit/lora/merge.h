#pragma once

#include "core/edit/edit.h"
#include "core/edit/lora/adapter.h"

// The two halves of a merge, in the order in which they run.
namespace weighbridge::lora {

/// Puts the adapter's whole tensors and trained token rows in the place of the base's.
void applyReplacements(Edit& edit, const Adapter& adapter);

/// Adds each module's update, and sets the step's note.
void applyFactors(Edit& edit, const Adapter& adapter);

/// Throws unless the entry is an ordinary floating tensor, which an adapter can change.
void requireChangeable(Edit& edit, int entry);
/// The values in F32, from before any rounding, as rows × columns.
TensorPtr preciseMatrix(const TensorPtr& tensor, Shape shape);
/// `matrix` in the shape and the dtype of `original`.
TensorPtr storedLike(const Tensor& original, TensorPtr matrix);

}  // namespace weighbridge::lora
