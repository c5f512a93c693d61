#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/tensor/finding.h"
#include "core/tensor/metadata.h"
#include "core/tensor/tensor.h"
#include "core/tensor/totals.h"

namespace weighbridge {

using Path = std::filesystem::path;

/// A name for a tensor. Entries that hold the same tensor are tied: one is stored, the others are its aliases.
struct Entry {
  std::string name;
  TensorPtr tensor;
  bool isAlias = false;
  /// Index into Origin::files, or -1.
  int file = -1;
  /// Indices of the opened checkpoint's entries that this one came from. Empty if a step brought it in.
  std::vector<int> sources;
};

/// The files a checkpoint was opened from.
struct Origin {
  Path path;
  /// What to call it in a tab or a message.
  std::string title;
  std::string format;
  /// Empty for a single file.
  Path folder;
  std::vector<Path> files;
  /// Config, tokenizer and the like, relative to `folder`.
  std::vector<Path> sideFiles;
  /// config.json as it was read, or null.
  Json config;
  Findings findings;
  /// Why tensors are missing whose names are not even known. Such a checkpoint cannot be exported.
  std::string incomplete;
  /// What the files hold that an export would not, so that it must not replace them.
  std::string lostOnRewrite;
};

struct DroppedEntry {
  std::string name;
  std::vector<int> sources;
  /// Position in the recipe, from 0.
  int step;
};

/// The parts of a checkpoint, while a reader or a step is putting them together.
struct Draft {
  std::vector<Entry> entries;
  Metadata metadata;
  /// config.json as an export would write it, or null.
  Json config;
  Origin origin;
  /// What steps have to say; Origin::findings are about the files.
  Findings findings;
  std::vector<DroppedEntry> dropped;
};

/// An immutable value that is cheap to copy and safe to share between threads.
class Checkpoint {
 public:
  Checkpoint() : Checkpoint(Draft()) {}
  /// Names must be unique. Of tied entries, the first that is not marked as an alias is stored, or else the first.
  explicit Checkpoint(Draft draft);

  /// Copy this to make an edited checkpoint.
  const Draft& parts() const;
  const std::vector<Entry>& entries() const { return parts().entries; }
  const Metadata& metadata() const { return parts().metadata; }
  const Json& config() const { return parts().config; }
  const Origin& origin() const { return parts().origin; }
  /// About the files and from the steps, most severe first.
  Findings findings() const;
  const Totals& totals() const;

  /// Null if there is no such name.
  const Entry* find(std::string_view name) const;
  int indexOf(const Entry& entry) const { return static_cast<int>(&entry - entries().data()); }
  /// The entry that holds an alias's data; any other entry itself.
  const Entry& stored(const Entry& entry) const;
  /// Entry indices, ordered by name as people count. Sorted on first use.
  const std::vector<int>& naturalOrder() const;

  /// Identity, not content.
  bool operator==(const Checkpoint& other) const = default;

 private:
  struct State;
  std::shared_ptr<const State> state_;
};

}  // namespace weighbridge
