#include <charconv>
#include <map>
#include <set>

#include "core/analysis/roles.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/generalise.h"
#include "core/edit/pattern.h"
#include "core/edit/presets/packed_modules.h"

namespace weighbridge {
namespace {

/// Both capture the module, and then what follows it.
constexpr const char* kColumnParallel =
    R"(re:(?:.*\.)?((?:q|k|v|qkv|gate|up|gate_up)_proj|embed_tokens|tok_embeddings|word_embeddings|embed_in|wte|)"
    R"(lm_head|embed_out)\.((?:base_layer\.)?(?:q?weight|weight_packed|bias)|lora_B(?:\..*)?))";
constexpr const char* kRowParallel =
    R"(re:(?:.*\.)?((?:o|down)_proj)\.((?:base_layer\.)?(?:q?weight|weight_packed)|lora_A(?:\..*)?))";

struct Slice {
  int axis;
  int64_t rank;
  int64_t ranks;
  Shape parts;

  bool operator<(const Slice& other) const {
    return std::tie(axis, ranks, parts) < std::tie(other.axis, other.ranks, other.parts);
  }
};

Slice parseRank(std::string_view text) {
  Slice slice{};
  const char* end = text.data() + text.size();
  const auto first = std::from_chars(text.data(), text.data() + text.size(), slice.rank);
  const bool hasSlash = first.ec == std::errc() && first.ptr != end && *first.ptr == '/';
  if (!hasSlash || std::from_chars(first.ptr + 1, end, slice.ranks).ptr != end || slice.rank < 0 ||
      slice.rank >= slice.ranks) {
    throw Error("Write tensor-parallel=RANK/N, with RANK from 0 to N - 1, not {}.", inQuotes(text));
  }
  return slice;
}

void checkHeads(const HeadCounts& heads, int64_t ranks) {
  if (heads.query % ranks != 0) throw Error("{} attention heads cannot be divided among {} ranks.", heads.query, ranks);
  if (heads.keyValue % ranks != 0 && ranks % heads.keyValue != 0) {
    throw Error("{} key-value heads can be neither divided among {} ranks nor repeated evenly.", heads.keyValue, ranks);
  }
}

/// Without a config, o_proj still tells how many rows are the queries'.
Shape qkvSizesByOutput(const Checkpoint& checkpoint, const Entry& entry) {
  const std::string stem = entry.name.substr(0, entry.name.rfind("qkv_proj"));
  for (const char* leaf : {"o_proj.weight", "o_proj.lora_A.weight"}) {
    const Entry* output = checkpoint.find(stem + leaf);
    if (!output || output->tensor->rank() != 2) continue;
    const int64_t queries = output->tensor->shape()[1];
    const int64_t rest = entry.tensor->shape()[0] - queries;
    if (rest > 0 && rest % 2 == 0) return {queries, rest / 2, rest / 2};
  }
  throw Error("The sizes of q, k and v in {} come from the head counts in config.json, and there are none.",
              inQuotes(entry.name));
}

Slice columnSlice(Expansion& expansion, const Entry& entry, std::string_view module, Slice slice) {
  if (entry.tensor->rank() == 0) return slice;
  if (module == "gate_up_proj") slice.parts.assign(2, entry.tensor->shape()[0] / 2);
  const bool isKeyOrValue = module == "k_proj" || module == "v_proj";
  if (!isKeyOrValue && module != "q_proj" && module != "qkv_proj") return slice;
  const auto heads = headCountsFor(expansion.result().config(), entry.name);
  if (heads) {
    checkHeads(*heads, slice.ranks);
  } else {
    expansion.warnings = {
        tr("No config.json gives the head counts, so a head may be cut in two, and key-value heads are "
           "not repeated where ranks outnumber them.")};
  }
  if (module == "qkv_proj") slice.parts = heads ? qkvSizes(entry, *heads) : qkvSizesByOutput(expansion.result(), entry);
  if (heads && isKeyOrValue && slice.ranks > heads->keyValue) {
    return {0, slice.rank / (slice.ranks / heads->keyValue), heads->keyValue};
  }
  return slice;
}

/// What follows "qkv_proj." in the fused tensors whose keys and values are sliced otherwise than their queries.
std::vector<std::string> leavesToTakeApart(const Checkpoint& checkpoint, int64_t ranks) {
  const Pattern column(kColumnParallel);
  std::set<std::string> leaves;
  for (const Entry& entry : checkpoint.entries()) {
    const auto captures = column.captures(entry.name);
    if (!captures || captures->front() != "qkv_proj") continue;
    const auto heads = headCountsFor(checkpoint.config(), entry.name);
    if (heads && ranks > heads->keyValue) leaves.insert(Pattern::escape(captures->back()));
  }
  return {leaves.begin(), leaves.end()};
}

/// Norms and routers are whole on every rank, and small. Experts under other names, such as w1 to w3, are neither.
void warnOfMatricesLeftWhole(Expansion& expansion, const Checkpoint& whole, const std::vector<int>& matrices) {
  int64_t bytes = 0;
  for (const int index : matrices) bytes += whole.entries()[index].tensor->bytes();
  if (bytes * 10 <= whole.totals().bytes) return;
  const double share = static_cast<double>(bytes) / static_cast<double>(whole.totals().bytes);
  expansion.warnings.push_back(tr("Left whole, though they are {} of the bytes: {}. To slice them, add shard steps.",
                                  formatShare(share), listSome(patternsFor(whole, matrices))));
}

void expandTensorParallel(Expansion& expansion, std::string_view argument) {
  const Slice ofRank = parseRank(argument);
  // Slicing only the vocabulary of a model whose layers have other names would give no rank of anything.
  if (expansion.has("*.0.*") && !expansion.has(R"(re:(.*\.)?(q|k|v|o|qkv|gate|up|gate_up|down)_proj\..*)")) return;
  const std::vector<std::string> takenApart = leavesToTakeApart(expansion.result(), ofRank.ranks);
  addQkvSplit(expansion, Json(expansion.result().config()), takenApart);

  const Checkpoint whole = expansion.result();
  const Pattern column(kColumnParallel);
  const Pattern row(kRowParallel);
  // One step for each way of slicing, so that a tied head and embedding stay tied.
  std::map<Slice, std::vector<int>> entriesBySlice;
  std::vector<int> matricesLeftWhole;
  for (const int index : whole.naturalOrder()) {
    const Entry& entry = whole.entries()[index];
    if (const auto captures = column.captures(entry.name)) {
      entriesBySlice[columnSlice(expansion, entry, captures->front(), ofRank)].push_back(index);
    } else if (row.matches(entry.name)) {
      entriesBySlice[{1, ofRank.rank, ofRank.ranks}].push_back(index);
    } else if (entry.tensor->rank() >= 2 && !entry.isAlias && roleOf(entry.name) != Role::Adapter) {
      matricesLeftWhole.push_back(index);
    }
  }
  for (const auto& [slice, entries] : entriesBySlice) {
    Step step{"shard",
              {{"match", matchField(patternsFor(whole, entries))},
               {"axis", slice.axis},
               {"rank", slice.rank},
               {"of", slice.ranks}}};
    if (!slice.parts.empty()) step.fields["parts"] = slice.parts;
    expansion.add(std::move(step));
  }
  addQkvFuse(expansion, takenApart);
  warnOfMatricesLeftWhole(expansion, whole, matricesLeftWhole);
}

}  // namespace

const Preset& tensorParallelPreset() {
  static const Preset kPreset{
      "tensor-parallel",
      tr("One tensor-parallel rank"),
      tr("Slices q_proj, o_proj and the other projections, the embedding and the head for one rank of N."),
      "RANK/N",
      [](const Checkpoint& checkpoint) { return anyNameMatches(checkpoint, kRowParallel); },
      expandTensorParallel};
  return kPreset;
}

}  // namespace weighbridge
