#include "core/edit/quantized.h"

#include <array>
#include <unordered_set>

#include "core/edit/scaled_tensor.h"

namespace weighbridge {
namespace {

enum class CompanionRole {
  Multiplier,
  /// Concerns the layer's input, so the weight's values do not depend on it.
  Activation,
  Packing,
  /// The weight's bytes may be stored under any dtype.
  AnyPacking,
};

struct CompanionRule {
  std::string_view weightEnding;
  std::string_view ending;
  CompanionRole role;
};

constexpr auto kCompanionRules = std::to_array<CompanionRule>({
    {"", "_scale", CompanionRole::Multiplier},
    {"", "_scale_inv", CompanionRole::Multiplier},
    {"weight", "scale", CompanionRole::Multiplier},
    {"weight", "scale_weight", CompanionRole::Multiplier},
    {"weight", "qscale_weight", CompanionRole::Multiplier},
    {"weight", "input_scale", CompanionRole::Activation},
    {"weight", "input_zero_point", CompanionRole::Activation},
    {"weight", "activation_scale", CompanionRole::Activation},
    {"weight", "scale_input", CompanionRole::Activation},
    {"weight", "qscale_act", CompanionRole::Activation},
    {"weight", "comfy_quant", CompanionRole::Activation},
    {"", "_scale_2", CompanionRole::Packing},
    {"", "_zero_point", CompanionRole::Packing},
    {"weight", "SCB", CompanionRole::Packing},
    {"weight", "weight_format", CompanionRole::Packing},
    {"weight", "scales", CompanionRole::Packing},
    {"weight", "biases", CompanionRole::Packing},
    {"weight", "qzeros", CompanionRole::Packing},
    {"weight", "g_idx", CompanionRole::Packing},
    {"qweight", "scales", CompanionRole::Packing},
    {"qweight", "qzeros", CompanionRole::Packing},
    {"qweight", "g_idx", CompanionRole::Packing},
    {"_packed", "_scale", CompanionRole::Packing},
    {"_packed", "_global_scale", CompanionRole::Packing},
    {"_packed", "_zero_point", CompanionRole::Packing},
    {"_packed", "_shape", CompanionRole::Packing},
    {"_packed", "_g_idx", CompanionRole::Packing},
    {"_blocks", "_scales", CompanionRole::Packing},
    {"", ".absmax", CompanionRole::AnyPacking},
    {"", ".quant_map", CompanionRole::AnyPacking},
    {"", ".nested_absmax", CompanionRole::AnyPacking},
    {"", ".nested_quant_map", CompanionRole::AnyPacking},
    {"", ".quant_state.bitsandbytes__nf4", CompanionRole::AnyPacking},
    {"", ".quant_state.bitsandbytes__fp4", CompanionRole::AnyPacking},
});

bool isFloat8(DType dtype) {
  return info(dtype).kind == DTypeKind::Float && bytesOf(dtype, 4) == 4 && dtype != DType::F8_E8M0;
}

bool holdsCodes(DType dtype) {
  return info(dtype).kind == DTypeKind::Integer || (info(dtype).kind == DTypeKind::Float && bytesOf(dtype, 4) <= 4);
}

const Entry* ownerByRule(const Checkpoint& checkpoint, std::string_view name, const CompanionRule& rule) {
  if (!name.ends_with(rule.ending)) return nullptr;
  const std::string_view stem = name.substr(0, name.size() - rule.ending.size());
  const Entry* owner = checkpoint.find(fmt::format("{}{}", stem, rule.weightEnding));
  // The form that `nameBeside` falls back on.
  if (!owner && stem.ends_with('_')) owner = checkpoint.find(stem.substr(0, stem.size() - 1));
  return owner && (rule.role == CompanionRole::AnyPacking || holdsCodes(owner->tensor->dtype())) ? owner : nullptr;
}

}  // namespace

std::string Companion::nameBeside(std::string_view weightName) const {
  if (weightName.ends_with(weightEnding)) {
    return fmt::format("{}{}", weightName.substr(0, weightName.size() - weightEnding.size()), ending);
  }
  return fmt::format("{}{}{}", weightName, ending.starts_with('_') ? "" : "_", ending);
}

Quantization::Quantization(const Checkpoint& checkpoint) : checkpoint_(checkpoint) {
  std::unordered_set<int> packed;
  for (const Entry& entry : checkpoint.entries()) {
    for (const CompanionRule& rule : kCompanionRules) {
      const Entry* owner = ownerByRule(checkpoint, entry.name, rule);
      if (!owner) continue;
      const int index = checkpoint.indexOf(entry);
      owners_[index] = checkpoint.indexOf(*owner);
      QuantizedWeight& weight = weights_[owners_[index]];
      weight.companions.push_back({index, rule.weightEnding, rule.ending});
      if (rule.role == CompanionRole::Multiplier && weight.scale < 0 && isFloat8(owner->tensor->dtype())) {
        weight.scale = index;
      } else if (rule.role != CompanionRole::Activation) {
        packed.insert(owners_[index]);
      }
      break;
    }
  }
  for (const int weight : packed) weights_[weight].scale = -1;
  // A weight that only has a scale for its input holds its real values.
  std::erase_if(weights_, [&](const auto& pair) { return pair.second.scale < 0 && !packed.contains(pair.first); });
  std::erase_if(owners_, [&](const auto& pair) { return !weights_.contains(pair.second); });
}

const QuantizedWeight* Quantization::weightAt(int entry) const {
  auto found = weights_.find(entry);
  if (found == weights_.end())
    found = weights_.find(checkpoint_.indexOf(checkpoint_.stored(checkpoint_.entries()[entry])));
  return found == weights_.end() ? nullptr : &found->second;
}

int Quantization::ownerOf(int entry) const {
  const auto found = owners_.find(entry);
  return found == owners_.end() ? -1 : found->second;
}

std::vector<int> Quantization::withCompanions(std::vector<int> entries) const {
  for (size_t i = entries.size(); i-- > 0;) {
    const auto found = weights_.find(entries[i]);
    if (found == weights_.end()) continue;
    std::ranges::transform(found->second.companions, std::back_inserter(entries), &Companion::entry);
  }
  std::ranges::sort(entries);
  entries.erase(std::ranges::unique(entries).begin(), entries.end());
  return entries;
}

TensorPtr Quantization::scaledValues(int entry) const {
  const std::vector<Entry>& entries = checkpoint_.entries();
  return scaledTensor(entries[entry].tensor, entries[weightAt(entry)->scale].tensor, checkpoint_.config());
}

Checkpoint withScalesApplied(const Checkpoint& checkpoint) {
  const Quantization quantization(checkpoint);
  if (quantization.empty()) return checkpoint;
  Draft draft = checkpoint.parts();
  for (int i = 0; i < std::ssize(draft.entries); ++i) {
    const QuantizedWeight* weight = quantization.weightAt(i);
    if (!weight || weight->scale < 0) continue;
    try {
      draft.entries[i].tensor = quantization.scaledValues(i);
    } catch (const Error&) {
      continue;
    }
    for (const Companion& companion : weight->companions) draft.entries[companion.entry].tensor = nullptr;
  }
  std::erase_if(draft.entries, [](const Entry& entry) { return !entry.tensor; });
  return Checkpoint(std::move(draft));
}

}  // namespace weighbridge
