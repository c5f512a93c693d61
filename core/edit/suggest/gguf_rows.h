#pragma once

#include "core/edit/presets/preset.h"

// Converting a model to GGUF changes values, which renaming alone would leave changed.
namespace weighbridge {

/// Whether the tensors have llama.cpp's names, and the metadata says for which architecture.
bool hasGgufLayout(const Checkpoint& checkpoint);

/// Adds the steps that reorder the rows of the attention's queries and keys, out of GGUF's order or into it.
/// `gguf` has the metadata and the shapes. Throws for an architecture whose changes are not known.
void addGgufRowOrder(Expansion& expansion, const Checkpoint& gguf, bool undo);

}  // namespace weighbridge
