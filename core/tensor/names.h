#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Taking dotted names such as "model.layers.7.mlp.weight" apart.
namespace weighbridge {

std::vector<std::string_view> partsOfName(std::string_view name);
std::string_view lastPartOf(std::string_view name);
/// All but the last part; empty if there is only one.
std::string_view parentOf(std::string_view name);
/// Without a final ".weight".
std::string_view withoutWeight(std::string_view name);

/// Whether the name is `parts`, or ends in them after a dot.
bool endsInParts(std::string_view name, std::string_view parts);
/// Every ending for which `endsInParts` holds, the longest first.
std::vector<std::string_view> tailsOf(std::string_view name);

/// Runs of digits and runs of anything else, in turn.
std::vector<std::string> runsOfDigits(std::string_view text);
bool isNumber(std::string_view text);

/// "model.layers.7.mlp.up_proj.weight" is layer 7 of the stack "model.layers.", and its part is "mlp.up_proj.weight".
struct LayerName {
  std::string_view stack;
  int64_t layer;
  std::string_view part;
};

/// Splits at the first number that is a dotted part of its own, or ends one such as "layer_7".
std::optional<LayerName> splitAtLayer(std::string_view name);
/// With "*" for each such number, which makes the repeats of one kind of tensor equal.
std::string withoutNumbers(std::string_view name);

}  // namespace weighbridge
