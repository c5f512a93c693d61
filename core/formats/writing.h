#pragma once

#include <functional>
#include <string_view>

#include "core/tensor/checkpoint.h"

// What the writers of all formats have in common.
namespace weighbridge {

/// Adds an error, with the way out, for each dtype among the entries that the format does not hold.
void refuseDTypes(const Draft& draft, std::string_view formatTitle, bool (*holds)(DType), Findings& findings);

/// Runs `work`, and puts the tensor's name in front of an Error from it.
void aboutTensor(std::string_view name, const std::function<void()>& work);

}  // namespace weighbridge
