#pragma once

#include "ui/tree/tensor_tree.h"

namespace weighbridge::ui {

/// One line for each tensor in the tree, in its order, with exact figures. Reads the values that are not known yet.
std::string treeAsCsv(const TensorTree& tree, Progress& progress);

}  // namespace weighbridge::ui
