#pragma once

#include <filesystem>
#include <vector>

namespace weighbridge::ui {

/// Copies the embedded example into the user's cache, since the core reads only real files, and returns its two
/// folders: before the fine-tune and after. Safe off the UI thread.
std::vector<std::filesystem::path> unpackExample();

}  // namespace weighbridge::ui
