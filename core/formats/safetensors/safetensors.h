#pragma once

#include "core/formats/format.h"

namespace weighbridge {

const Format& safetensorsFormat();

}  // namespace weighbridge
