#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// What kind of model a checkpoint holds. A size is absent where neither the shapes nor a config give it.
struct Architecture {
  using Size = std::optional<int64_t>;

  /// As `list --json` prints it.
  std::string family = "unknown";
  /// Empty if the family is unknown.
  std::string title;
  /// Of the encoder, where there is a decoder too.
  Size layers;
  Size decoderLayers;
  Size width;
  Size innerWidth;
  Size stateSize;
  Size heads;
  Size keyValueHeads;
  Size vocabulary;
  Size experts;
  Size rank;
  /// One sentence for the family, and one for each size.
  std::vector<std::string> evidence;
  /// Where config.json says something else than the shapes do.
  Findings contradictions;

  /// "Llama: 22 layers, width 2048, 32 heads, 4 KV heads, vocabulary 32,000"; empty if the family is unknown.
  std::string summary() const;
};

/// From names and shapes, in any order. A config fills in what they leave open, and never overrules them.
Architecture architectureOf(const Checkpoint& checkpoint);

}  // namespace weighbridge
