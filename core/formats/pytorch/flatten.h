#pragma once

#include <functional>
#include <optional>
#include <set>

#include "core/formats/pytorch/tensor_builder.h"
#include "core/tensor/checkpoint.h"

namespace weighbridge {

/// The attributes that a TorchScript class declares as parameters and buffers; null if it does not say.
using ScriptClassLookup = std::function<const std::set<std::string, std::less<>>*(std::string_view)>;

/// Names every tensor and plain value in a pickle by its dotted path. A module gives what its state_dict() would.
/// A root that is no container is called `stem`.
Draft flattenPickle(const pickle::Pickle& pickle, TensorBuilder& tensors, const std::string& stem,
                    const ScriptClassLookup& scriptClass = {});

}  // namespace weighbridge
