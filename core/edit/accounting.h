#pragma once

#include <map>

#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// What became of every tensor of the opened checkpoint.
/// `opened + added` is always `written + tied + merged + dropped`.
struct Accounting {
  /// `planned` is of the export, in which a tied name may have become a copy.
  Accounting(const Checkpoint& source, const Checkpoint& result, const Totals& planned);

  /// "805 tensors in → 201 written, 1 tied, 603 dropped"
  std::string headline() const;
  /// "Step 1 dropped 603: 'a', 'b', 'c' and 600 more.", one for each such step.
  std::vector<std::string> drops() const;

  int64_t opened = 0;
  /// By a graft, a split or a tie.
  int64_t added = 0;
  int64_t written = 0;
  int64_t tied = 0;
  /// Into another tensor: the parts of a fused one, and the scales of one that was cast.
  int64_t merged = 0;
  int64_t dropped = 0;
  /// By position in the recipe; as they were called at that step.
  std::map<int, std::vector<std::string>> droppedNames;
};

/// Opens what an export has written, and throws unless it has exactly the names, types, shapes and bytes of `expected`.
void verifyWritten(const Checkpoint& expected, const Path& written, Progress& progress);

}  // namespace weighbridge
