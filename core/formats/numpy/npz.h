#pragma once

#include "core/formats/format.h"

namespace weighbridge {

const Format& npzFormat();

/// The one metadata entry that an .npz carries, as a member of that name.
inline constexpr std::string_view kNpzConfig = "config";

bool isNpzArchive(const File& file, std::string_view head);
void prepareNpz(Draft& draft, Findings& findings);
void writeNpz(const Checkpoint& checkpoint, OutputFile& file, Progress& progress);

}  // namespace weighbridge
