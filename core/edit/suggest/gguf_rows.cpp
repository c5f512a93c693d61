#include "core/edit/suggest/gguf_rows.h"

#include <array>

#include "core/analysis/gguf_settings.h"
#include "core/base/text.h"

namespace weighbridge {
namespace {

constexpr auto kUnchangedArchitectures = std::to_array<std::string_view>({"qwen2", "qwen3", "phi3"});

}  // namespace

bool hasGgufLayout(const Checkpoint& checkpoint) {
  return !ggufArchitectureOf(checkpoint).empty() && anyNameMatches(checkpoint, "blk.*");
}

void addGgufRowOrder(Expansion& expansion, const Checkpoint& gguf, bool undo) {
  const std::string architecture = ggufArchitectureOf(gguf);
  if (std::ranges::count(kUnchangedArchitectures, architecture) > 0) return;
  if (architecture != "llama") {
    throw Error(
        "Converting a {} model to GGUF may change values in ways that no step reproduces, so renaming would give "
        "a model that loads and is wrong.",
        inQuotes(architecture));
  }
  for (const std::string_view leaf : {"attn_q.weight", "attn_q.bias", "attn_k.weight", "attn_k.bias"}) {
    const std::string pattern = fmt::format("blk.{{n}}.{}", leaf);
    const auto example =
        std::ranges::find_if(gguf.entries(), [&](const Entry& entry) { return entry.name.ends_with(leaf); });
    if (example == gguf.entries().end() || example->tensor->rank() == 0 || !expansion.has(pattern)) continue;
    // GGUF alternates between the two halves of a head, where transformers has one after the other.
    const int64_t pairs = example->tensor->shape().front() / 2;
    const int64_t heads = ggufHeadCount(gguf, leaf.starts_with("attn_k"));
    if (heads < 1) {
      throw Error(
          "GGUF reorders the rows of attn_q and attn_k within each head, and the metadata gives no "
          "'llama.attention.head_count' to follow that with.");
    }
    const Json halves = Json::array({pattern + ".first", pattern + ".second"});
    expansion.add({"split", {{"from", pattern}, {"to", halves}, {"groups", undo ? pairs : heads}}});
    expansion.add({"fuse", {{"from", halves}, {"to", pattern}, {"groups", undo ? heads : pairs}}});
  }
}

}  // namespace weighbridge
