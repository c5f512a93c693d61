#pragma once

#include "core/formats/format.h"

namespace weighbridge {

const Format& npytensFormat();

}  // namespace weighbridge
