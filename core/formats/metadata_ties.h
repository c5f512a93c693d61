#pragma once

#include "core/tensor/checkpoint.h"

// A metadata entry whose key names no stored tensor, and whose value names one, is a tie.
namespace weighbridge {

/// Moves such entries out of the metadata and makes them aliases.
void restoreTiesFromMetadata(Draft& draft);

/// The reverse. Also takes out, with a warning, ordinary entries that would be read back as ties.
/// An alias whose name the metadata already uses becomes a copy.
void recordTiesInMetadata(Draft& draft, Findings& findings);

}  // namespace weighbridge
