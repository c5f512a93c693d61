#include <map>
#include <set>
#include <unordered_map>

#include "core/analysis/architecture.h"
#include "core/analysis/checks.h"
#include "core/analysis/roles.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/tied_head.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

void checkEmptyTensors(const Checkpoint& checkpoint, Findings& findings) {
  for (const int index : checkpoint.naturalOrder()) {
    const Entry& entry = checkpoint.entries()[index];
    if (entry.isAlias || entry.tensor->count() > 0 || !entry.tensor->problem().empty()) continue;
    if (entry.name.ends_with("_extra_state")) continue;
    findings.push_back({Severity::Warning, "empty",
                        tr("No elements: its shape is {}. ZeRO-3 and FSDP leave such placeholders when a "
                           "model is saved without gathering it. Save it again with its weights gathered.",
                           formatIndex(entry.tensor->shape())),
                        entry.name});
  }
}

/// A plain sequence of modules skips the numbers of its activations, so only blocks of several modules count.
bool isPartOfABlock(const LayerName& name) {
  static const std::set<std::string_view> kStacks{"layers.", "layer.", "h.",     "blocks.",
                                                  "block.",  "blk.",   "layer_", "layers_"};
  const size_t dot = name.stack.size() < 2 ? std::string_view::npos : name.stack.rfind('.', name.stack.size() - 2);
  return kStacks.contains(name.stack.substr(dot + 1)) && name.part != "weight" && name.part != "bias" &&
         !name.part.starts_with("running_") && name.part != "num_batches_tracked";
}

struct LayerStack {
  /// One name from each layer.
  std::map<int64_t, std::string_view> layers;
  std::unordered_map<std::string_view, std::vector<int64_t>> layersWithPart;
};

void checkLayerNumbers(std::string_view name, const LayerStack& stack, const std::set<int64_t>& plainLayers,
                       Findings& findings) {
  std::vector<std::string> gaps;
  std::string_view afterGap;
  int64_t expected = stack.layers.begin()->first;
  for (const auto& [layer, example] : stack.layers) {
    const auto plain = plainLayers.lower_bound(expected);
    if (layer > expected && (plain == plainLayers.end() || *plain >= layer)) {
      gaps.push_back(layer == expected + 1 ? std::to_string(expected) : fmt::format("{}–{}", expected, layer - 1));
      if (afterGap.empty()) afterGap = example;
    }
    expected = layer + 1;
  }
  if (gaps.empty()) return;
  findings.push_back({Severity::Warning, "layer_gap",
                      tr("The numbers after {} skip {}. A loader will start those layers from random values. "
                         "Restore them, or renumber the rest.",
                         inQuotes(name), listSome(gaps, 6)),
                      std::string(afterGap)});
}

/// A layer of another kind has parts of its own, and the first and last often differ; any other should be complete.
void checkLayerParts(std::string_view name, const LayerStack& stack, Findings& findings) {
  if (stack.layers.size() < 4) return;
  std::map<int64_t, std::vector<std::string>> lacking;
  std::set<int64_t> unusual;
  for (const auto& [part, layers] : stack.layersWithPart) {
    if (layers.size() + 1 < stack.layers.size()) unusual.insert(layers.begin(), layers.end());
    if (layers.size() + 1 != stack.layers.size()) continue;
    const std::set<int64_t> having(layers.begin(), layers.end());
    const auto odd =
        std::ranges::find_if(stack.layers, [&](const auto& layer) { return !having.contains(layer.first); });
    lacking[odd->first].emplace_back(part);
  }
  for (auto& [layer, parts] : lacking) {
    if (unusual.contains(layer) || layer == stack.layers.begin()->first || layer == stack.layers.rbegin()->first) {
      continue;
    }
    std::ranges::sort(parts, naturalLess);
    findings.push_back({Severity::Warning, "incomplete_layer",
                        tr("{} lacks {}, which every other layer has. Graft what is missing from a complete "
                           "checkpoint.",
                           inQuotes(fmt::format("{}{}", name, layer)), listSome(parts)),
                        std::string(stack.layers.at(layer))});
  }
}

void checkLayers(const Checkpoint& checkpoint, Findings& findings) {
  std::map<std::string_view, LayerStack> stacks;
  std::map<std::string_view, std::set<int64_t>> plainLayers;
  for (const int index : checkpoint.naturalOrder()) {
    const std::string& name = checkpoint.entries()[index].name;
    const auto split = splitAtLayer(name);
    if (!split) continue;
    if (!isPartOfABlock(*split)) {
      plainLayers[split->stack].insert(split->layer);
      continue;
    }
    LayerStack& stack = stacks[split->stack];
    stack.layers.try_emplace(split->layer, name);
    stack.layersWithPart[split->part].push_back(split->layer);
  }
  for (const auto& [name, stack] : stacks) {
    checkLayerNumbers(name, stack, plainLayers[name], findings);
    checkLayerParts(name, stack, findings);
  }
}

void checkHead(const Checkpoint& checkpoint, Findings& findings) {
  const HeadAndEmbedding found = findHeadAndEmbedding(checkpoint.parts());
  if (found.headName.empty()) return;
  const std::string& embedding = checkpoint.entries()[found.embedding].name;
  const std::optional<bool> flag = tieFlag(checkpoint.config());
  if (found.tied && flag != false) {
    findings.push_back({Severity::Note, "tied_head",
                        flag ? tr("Tied to {}, as config.json says.", inQuotes(embedding))
                             : tr("Tied to {}, as config.json implies.", inQuotes(embedding)),
                        found.headName});
  }
  const std::string_view module = withoutWeight(found.headName);
  const auto isOfHead = [&](const Entry& entry) { return entry.name.find(module) != std::string::npos; };
  if (flag == false && checkpoint.config().contains("architectures") &&
      std::ranges::none_of(checkpoint.entries(), isOfHead)) {
    findings.push_back({Severity::Warning, "config_mismatch",
                        tr("config.json turns tie_word_embeddings off, but there is no {}, so the head will "
                           "load with random values. Tie it to the embedding, or restore it.",
                           inQuotes(found.headName)),
                        embedding});
  }
}

}  // namespace

Findings checkStructure(const Checkpoint& checkpoint) {
  Findings findings = checkpoint.findings();
  checkEmptyTensors(checkpoint, findings);
  // A missing shard explains any gap, and has a finding of its own. An adapter may cover some layers only.
  if (const Architecture architecture = architectureOf(checkpoint);
      checkpoint.origin().incomplete.empty() && architecture.family != "lora") {
    checkLayers(checkpoint, findings);
    checkHead(checkpoint, findings);
    findings.insert(findings.end(), architecture.contradictions.begin(), architecture.contradictions.end());
  }
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

}  // namespace weighbridge
