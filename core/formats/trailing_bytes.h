#pragma once

#include "core/base/translation.h"
#include "core/io/file.h"
#include "core/tensor/finding.h"

namespace weighbridge {

/// For a file that goes on after `what`, which finishes at `end`.
Finding trailingBytesFinding(const File& file, int64_t end, std::string_view what = tr("its last tensor"));

/// Throws if the file goes on after `end` because a download broke off and was written again after what it had, which
/// leaves wrong bytes where the tensors should be. A sound file may have up to `padding` bytes there.
void refuseRestartedDownload(const File& file, int64_t end, int64_t padding = 0);

}  // namespace weighbridge
