#pragma once

#include <cstddef>
#include <cstdint>

/// Takes the input for a recipe if it starts with `{"version"`, for the lines "pattern", source, target and name if it
/// starts with the first of those, and otherwise for a weight file. It reads the result and plans to export it.
/// An Error is a proper answer; any other exception escapes.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size);
