#pragma once

#include <string>
#include <vector>

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// Token texts by id, spelled as the tokenizer stores them.
struct Vocabulary {
  std::vector<std::string> tokens;

  /// In curly quotes with control characters spelled out, or empty if the id has no text.
  std::string quoted(int64_t id) const;
};

/// From GGUF metadata, or else the folder's tokenizer.json, vocab.json or vocab.txt; empty if there is none.
/// Reads a file, and throws if that is damaged.
Vocabulary readVocabulary(const Checkpoint& checkpoint);

/// Whether row N of this tensor belongs to token N.
bool hasTokenRows(const Entry& entry);

}  // namespace weighbridge
