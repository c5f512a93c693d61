#pragma once

#include "core/tensor/checkpoint.h"

// Keeps config.json true while steps change the tensors it describes.
namespace weighbridge {

/// After any step: the tie flag, `vocab_size` and the dtype.
void keepConfigTrue(const Draft& before, Draft& after);

/// Gives a checkpoint that has none the config, tokenizer and other side files of a model folder, and makes the config
/// true of the checkpoint's own tensors.
void adoptSideFiles(Draft& draft, const Checkpoint& model, bool isQuantized);

/// Sets the config's dtype to the one that most parameters have.
void declareDType(Draft& draft);

/// After these weights have been given their real values: takes out `quantization_config`, or, while other weights
/// are still quantized, lists their modules in it as exempt.
void declareDequantized(Json& config, const std::vector<std::string>& weights, bool othersRemain);

}  // namespace weighbridge
