#include "core/edit/presets/packed_modules.h"

#include <map>
#include <set>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/generalise.h"
#include "core/edit/pattern.h"

namespace weighbridge {
namespace {

using Modules = std::vector<std::string>;

Modules tensorNames(std::string_view stem, const Modules& modules, std::string_view leaf) {
  Modules names;
  for (const std::string& module : modules) names.push_back(fmt::format("{}{}.{}", stem, module, leaf));
  return names;
}

void addFuse(Expansion& expansion, const Modules& parts, const std::string& whole, const Modules& leaves) {
  for (const std::string& leaf : leaves) {
    for (const std::string_view stem : {"*.", ""}) {
      // The first part decides: a model may have up_proj and no gate, but not the reverse.
      const Modules from = tensorNames(stem, parts, leaf);
      if (expansion.has(from.front()))
        expansion.add({"fuse", {{"from", from}, {"to", tensorNames(stem, {whole}, leaf).front()}}});
    }
  }
}

int64_t positiveSetting(const Json& level, std::initializer_list<const char*> keys) {
  for (const char* key : keys) {
    const Json& value = member(level, key);
    if (value.is_number_integer() && value > 0 && value < (1 << 20)) return value.get<int64_t>();
  }
  return 0;
}

void expandFuseQkv(Expansion& expansion, std::string_view /*argument*/) {
  addQkvFuse(expansion, {"weight", "bias"});
  addGateUpFuse(expansion);
}

void expandUnfuseQkv(Expansion& expansion, std::string_view /*argument*/) {
  addQkvSplit(expansion, Json(expansion.result().config()), {"weight", "bias"});
  addGateUpSplit(expansion);
}

}  // namespace

std::optional<HeadCounts> headCountsFor(const Json& config, std::string_view tensorName) {
  const bool isVision =
      tensorName.find("vision") != std::string_view::npos || tensorName.find("visual") != std::string_view::npos;
  const Json& part = member(config, isVision && config.contains("vision_config") ? "vision_config" : "text_config");
  for (const Json* level : {&part, &config}) {
    const int64_t query = positiveSetting(*level, {"num_attention_heads", "num_heads", "n_heads", "n_head"});
    const int64_t keyValue = positiveSetting(*level, {"num_key_value_heads", "num_kv_heads", "n_kv_heads"});
    if (query > 0) return HeadCounts{query, keyValue > 0 ? keyValue : query, positiveSetting(*level, {"head_dim"})};
  }
  return std::nullopt;
}

Shape qkvSizes(const Entry& fusedEntry, const HeadCounts& heads) {
  const int64_t rows = fusedEntry.tensor->rank() > 0 ? fusedEntry.tensor->shape().front() : 1;
  const int64_t size = heads.size > 0 ? heads.size : rows / (heads.query + 2 * heads.keyValue);
  if (size * (heads.query + 2 * heads.keyValue) != rows) {
    throw Error("{} has {} rows, which do not make the {} query and {} key-value heads of config.json.",
                inQuotes(fusedEntry.name), rows, heads.query, heads.keyValue);
  }
  return {heads.query * size, heads.keyValue * size, heads.keyValue * size};
}

void addQkvSplit(Expansion& expansion, const Json& config, const std::vector<std::string>& leaves) {
  for (const std::string& leaf : leaves) {
    const std::string ending = "qkv_proj." + leaf;
    std::map<Shape, std::set<std::string>> stemsBySizes;
    for (const Entry& entry : expansion.result().entries()) {
      if (entry.name != ending && !entry.name.ends_with("." + ending)) continue;
      const auto heads = headCountsFor(config, entry.name);
      if (!heads) {
        throw Error(
            "The sizes of q, k and v in {} come from the head counts in config.json, and there are none. Open "
            "the model's folder, or use a split step with 'sizes'.",
            inQuotes(entry.name));
      }
      stemsBySizes[qkvSizes(entry, *heads)].insert(
          withNumbersOpen(entry.name.substr(0, entry.name.size() - ending.size())));
    }
    for (const auto& [sizes, stems] : stemsBySizes) {
      const bool isUniform = stemsBySizes.size() == 1 && !stems.contains("");
      for (const std::string& stem : isUniform ? std::set<std::string>{"*."} : stems) {
        expansion.add({"split",
                       {{"from", stem + ending},
                        {"to", tensorNames(stem, {"q_proj", "k_proj", "v_proj"}, leaf)},
                        {"sizes", sizes}}});
      }
    }
  }
}

void addQkvFuse(Expansion& expansion, const std::vector<std::string>& leaves) {
  addFuse(expansion, {"q_proj", "k_proj", "v_proj"}, "qkv_proj", leaves);
}

void addGateUpSplit(Expansion& expansion) {
  for (const std::string_view leaf : {"weight", "bias"}) {
    for (const std::string_view stem : {"*.", ""}) {
      const std::string from = tensorNames(stem, {"gate_up_proj"}, leaf).front();
      if (expansion.has(from))
        expansion.add({"split", {{"from", from}, {"to", tensorNames(stem, {"gate_proj", "up_proj"}, leaf)}}});
    }
  }
}

void addGateUpFuse(Expansion& expansion) {
  addFuse(expansion, {"gate_proj", "up_proj"}, "gate_up_proj", {"weight", "bias"});
}

const Preset& fuseQkvPreset() {
  static const Preset kPreset{
      "fuse-qkv",
      tr("Fuse q, k, v and gate, up"),
      tr("Joins q_proj, k_proj and v_proj into qkv_proj, and gate_proj and up_proj into gate_up_proj."),
      "",
      [](const Checkpoint& checkpoint) {
        return anyNameMatches(checkpoint, "*.o_proj.weight") && anyNameMatches(checkpoint, "*.q_proj.weight");
      },
      expandFuseQkv};
  return kPreset;
}

const Preset& unfuseQkvPreset() {
  static const Preset kPreset{
      "unfuse-qkv",
      tr("Split qkv and gate_up"),
      tr("Splits qkv_proj into q_proj, k_proj and v_proj, and gate_up_proj into gate_proj and up_proj."),
      "",
      [](const Checkpoint& checkpoint) { return anyNameMatches(checkpoint, R"(re:.*\.(qkv|gate_up)_proj\.weight)"); },
      expandUnfuseQkv};
  return kPreset;
}

}  // namespace weighbridge
