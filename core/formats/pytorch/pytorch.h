#pragma once

#include "core/formats/format.h"

namespace weighbridge {

const Format& pytorchFormat();

void preparePytorch(Draft& draft, Findings& findings);
void writePytorch(const Checkpoint& checkpoint, OutputFile& file, Progress& progress);

}  // namespace weighbridge
