#pragma once

#include <optional>

#include "core/edit/presets/preset.h"

// qkv_proj and gate_up_proj: the modules that serving runtimes pack together.
namespace weighbridge {

struct HeadCounts {
  int64_t query;
  int64_t keyValue;
  /// 0 where the config leaves it to the shapes.
  int64_t size;
};

/// From the part of the config that describes this tensor: the vision tower's, the text model's, or the whole.
std::optional<HeadCounts> headCountsFor(const Json& config, std::string_view tensorName);

/// The rows of q, k and v in a fused tensor. Throws if they cannot be those of these heads.
Shape qkvSizes(const Entry& fusedEntry, const HeadCounts& heads);

/// `leaves` are what follows the module's name: "weight", "bias".
void addQkvSplit(Expansion& expansion, const Json& config, const std::vector<std::string>& leaves);
void addQkvFuse(Expansion& expansion, const std::vector<std::string>& leaves);
void addGateUpSplit(Expansion& expansion);
void addGateUpFuse(Expansion& expansion);

}  // namespace weighbridge
