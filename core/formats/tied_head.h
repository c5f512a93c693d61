#pragma once

#include <string>

#include "core/tensor/checkpoint.h"

// The one tie that config.json can express: a language model's output head and its input embedding.
namespace weighbridge {

struct HeadAndEmbedding {
  /// The name the head has or would have; empty if it is not known.
  std::string headName;
  /// Entry indices, or -1.
  int head = -1;
  int embedding = -1;
  bool tied = false;
};

HeadAndEmbedding findHeadAndEmbedding(const Draft& draft);

/// What `tie_word_embeddings` says, if anything.
std::optional<bool> tieFlag(const Json& config);
/// Returns false, and changes nothing, for models in which the flag also switches the arithmetic (T5).
bool setTieFlag(Json& config, bool tied);

/// Lists the head as an alias where the config implies one and none is stored.
void addHeadTiedByConfig(Draft& draft);

/// Keeps the flag true after an edit has tied or untied the head, or has changed only one of the two.
void updateTieFlag(const Draft& before, Draft& after);

}  // namespace weighbridge
