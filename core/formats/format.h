#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "core/io/file.h"
#include "core/tensor/checkpoint.h"

namespace weighbridge {

class OutputFile;

/// How a format says that two names share a tensor.
enum class TieSupport { None, InMetadata, Native };

/// One kind of weight file.
struct Format {
  /// As `list --json` prints it.
  std::string_view name;
  /// As menus show it.
  std::string title;
  /// In lower case, the usual one first. They choose the format of an output; an input is known by its content.
  std::vector<std::string_view> extensions;
  TieSupport ties;

  /// Given the first bytes of the file, up to a few thousand.
  bool (*recognises)(const File& file, std::string_view head);
  /// Reads headers only. Names may repeat, and ties in metadata are left there: `openCheckpoint` settles both.
  Draft (*read)(const FilePtr& file);
  /// Leaves in the draft what the format can hold. Adds a warning for what it takes out, and an error for what
  /// prevents writing.
  void (*prepare)(Draft& draft, Findings& findings);
  /// Writes a prepared checkpoint, and advances `progress` by the bytes of the stored tensors.
  void (*write)(const Checkpoint& checkpoint, OutputFile& file, Progress& progress);

  /// What it is good for and what it cannot hold, to read before choosing it.
  std::string summary;
};

std::span<const Format* const> allFormats();

/// Throws an Error that says what the file is instead.
const Format& formatOfContent(const File& file);
/// Null for any other name, which stands for a folder.
const Format* formatOfOutput(const Path& path);

}  // namespace weighbridge
