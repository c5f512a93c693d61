#pragma once

#include <string>

#include "core/tensor/checkpoint.h"

// Helpers for tests of damaged, vast and interrupted files.
namespace weighbridge::test {

/// A file under tests/data/formats.
Path formatFixture(const Path& name);
/// A copy of that file, in the current folder, with the first `from` in it replaced by `to`.
Path alteredFixture(const Path& name, std::string_view from, std::string_view to);

/// A safetensors file with one BF16 matrix of zeros, which takes no room on disk.
Path writeHollowSafetensors(const Path& path, int64_t rows, int64_t columns);

/// Runs each tensor's `verify`.
void verifyAll(const Checkpoint& checkpoint);

/// The path of weighbridge-cli, for tests that must signal it.
const char* cliProgram();

}  // namespace weighbridge::test
