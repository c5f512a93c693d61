#pragma once

#include "ui/compare/compared.h"

namespace weighbridge::ui {

/// One page that needs no other file and runs no script: the story, the layer map and every pair.
std::string reportAsHtml(const Compared& compared, ChangeMeasure measure);
std::string reportAsCsv(const Comparison& comparison);

}  // namespace weighbridge::ui
