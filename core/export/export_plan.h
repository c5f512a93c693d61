#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/formats/format.h"

namespace weighbridge {

enum class TieMode { Once, Copy };

inline constexpr int64_t kDefaultShardBytes = 5'000'000'000;

/// Enough for every side file of an ordinary model.
inline constexpr size_t kMostReplacedNamed = 20;

struct ExportOptions {
  /// Its extension picks the format; any other name is a Hugging Face folder.
  Path target;
  TieMode ties = TieMode::Once;
  /// For folders only.
  std::optional<int64_t> maxShardBytes;
  bool replace = false;
};

struct PlannedWeights {
  std::string name;
  const Format* format;
  Checkpoint contents;
};

/// A config, a tokenizer or the like: a copy of `source`, or else `text`.
struct PlannedSideFile {
  std::string name;
  Path source;
  std::string text;
};

/// Everything an export will do, worked out from headers alone.
struct ExportPlan {
  Path target;
  bool isFolder = false;
  /// Whether something is at the target already.
  bool replaces = false;
  /// Whether that something is what the checkpoint was opened from.
  bool replacesSource = false;
  /// The files now in a target folder that are overwritten or removed, by their paths inside it.
  std::vector<std::string> replacedFiles;
  /// What a folder's weight files are called: "model", "adapter_model" or "diffusion_pytorch_model".
  std::string stem;
  /// One, or the shards of a folder, which then gets an index too.
  std::vector<PlannedWeights> weights;
  std::vector<PlannedSideFile> sideFiles;
  /// The subfolders of a pipeline that hold weights. The pipeline itself then has only side files.
  std::vector<ExportPlan> components;
  /// Of the tensors as they will be written.
  Totals totals;
  /// An error among them prevents the export.
  Findings findings;

  /// The paths that will exist afterwards.
  std::vector<Path> outputs() const;
  /// The messages of the errors, one to a line; empty if the export can go ahead.
  std::string refusal() const;
};

/// What would be written, and why it could not be, whatever lies at the target.
ExportPlan planContents(const Checkpoint& checkpoint, const ExportOptions& options);
ExportPlan planExport(const Checkpoint& checkpoint, const ExportOptions& options);

}  // namespace weighbridge
