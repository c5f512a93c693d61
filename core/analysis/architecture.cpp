#include "core/analysis/architecture.h"

#include <cmath>
#include <map>
#include <set>

#include "core/analysis/gguf_settings.h"
#include "core/analysis/module_index.h"
#include "core/analysis/roles.h"
#include "core/analysis/signatures.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

using SizeField = Architecture::Size Architecture::*;

struct SizeNames {
  SizeField size;
  std::string label;
  /// In config.json, or after the architecture's name in GGUF metadata. The first that exists counts.
  std::vector<std::string_view> keys;
};

const std::vector<SizeNames>& allSizeNames() {
  using A = Architecture;
  static const std::vector<SizeNames> kNames{
      {&A::layers, tr("layers"), {"encoder_layers", "num_hidden_layers", "n_layer", "n_layers", "num_layers"}},
      {&A::width, tr("width"), {"hidden_size", "d_model", "n_embd", "dim"}},
      {&A::innerWidth, tr("inner width"), {"intermediate_size", "d_ff", "encoder_ffn_dim", "hidden_dim"}},
      {&A::stateSize, tr("state size"), {"state_size", "d_state", "mamba_d_state", "ssm.state_size"}},
      {&A::heads,
       tr("heads"),
       {"num_attention_heads", "n_head", "n_heads", "num_heads", "encoder_attention_heads", "attention.head_count"}},
      {&A::keyValueHeads, tr("KV heads"), {"num_key_value_heads", "n_kv_heads", "attention.head_count_kv"}},
      {&A::vocabulary, tr("vocabulary"), {"vocab_size"}},
      {&A::experts, tr("experts"), {"num_local_experts", "num_experts", "n_routed_experts", "expert_count"}},
      {&A::rank, tr("rank"), {}},
  };
  return kNames;
}

std::vector<std::string_view> modulesOfSignatures() {
  std::vector<std::string_view> modules{"conv1d", "conv1d_w", "k_proj"};
  for (const Signature& signature : allSignatures()) {
    for (const Markers& markers : signature.spellings) {
      for (const AnyModule& choices : markers) modules.insert(modules.end(), choices.begin(), choices.end());
    }
    for (const SizeRule& rule : signature.sizes) {
      for (const SizeSource& source : rule.sources) modules.push_back(source.module);
    }
  }
  return modules;
}

/// Packed and ungathered weights do not have the shape of their layer.
bool hasTrueShape(const Tensor& tensor) {
  return tensor.count() > 0 && info(tensor.dtype()).kind != DTypeKind::Integer && info(tensor.dtype()).hasValues;
}

class Recogniser {
 public:
  explicit Recogniser(const Checkpoint& checkpoint)
      : checkpoint_(checkpoint), modules_(checkpoint, modulesOfSignatures()) {}

  Architecture run() {
    for (const Signature& signature : allSignatures()) {
      if (std::ranges::none_of(signature.spellings, [&](const Markers& markers) { return meets(markers); })) continue;
      found_.family = signature.family;
      found_.title = signature.title;
      countLayers();
      for (const SizeRule& rule : signature.sizes) measure(rule);
      if (found_.family == "unet" || found_.family == "lora") break;
      measureVocabulary();
      consultConfig();
      if (found_.family == "mamba2") measureMamba2State();
      break;
    }
    return std::move(found_);
  }

 private:
  bool meets(const Markers& markers) {
    std::vector<std::string> names;
    for (const AnyModule& choices : markers) {
      const auto module = std::ranges::find_if(choices, [&](auto choice) { return modules_.find(choice); });
      if (module == choices.end()) return false;
      names.push_back(modules_.find(*module)->name);
    }
    if (const auto split = splitAtLayer(names.front())) stack_ = split->stack;
    found_.evidence.push_back(tr("Recognised by {}.", listSome(names)));
    return true;
  }

  void settle(SizeField size, int64_t value, std::string_view source) {
    found_.*size = value;
    const std::string& label = std::ranges::find(allSizeNames(), size, &SizeNames::size)->label;
    found_.evidence.push_back(tr("{} = {}, from {}.", label, value, source));
  }

  void countLayers() {
    std::map<std::string_view, std::set<int64_t>> stacks;
    for (const Entry& entry : checkpoint_.entries()) {
      if (const auto split = splitAtLayer(entry.name)) stacks[split->stack].insert(split->layer);
    }
    if (stack_.empty() && !stacks.contains(stack_)) return;
    if (found_.family == "unet") return;
    if (found_.family == "resnet") return countResidualBlocks();
    const size_t coder = std::min(stack_.rfind("encoder."), stack_.rfind("decoder."));
    if (coder != std::string::npos) {
      const std::string encoder = std::string(stack_).replace(coder, 2, "en");
      const std::string decoder = std::string(stack_).replace(coder, 2, "de");
      if (stacks.contains(encoder) && stacks.contains(decoder)) {
        found_.decoderLayers = std::ssize(stacks[decoder]);
        stack_ = encoder;
      }
    }
    settle(&Architecture::layers, std::ssize(stacks[stack_]), tr("the numbers after {}", inQuotes(stack_)));
  }

  void countResidualBlocks() {
    const auto startsBlock = [](const Entry& entry) {
      return (entry.name.ends_with(".conv1.weight") && splitAtLayer(entry.name)) ||
             entry.name.ends_with(".layer.0.convolution.weight");
    };
    settle(&Architecture::layers, std::ranges::count_if(checkpoint_.entries(), startsBlock), tr("its residual blocks"));
  }

  void measure(const SizeRule& rule) {
    for (const std::string_view prefix : {std::string_view(stack_), std::string_view()}) {
      for (const auto& [module, axis, factor] : rule.sources) {
        const Entry* entry = modules_.find(module, prefix);
        if (!entry || !hasTrueShape(*entry->tensor)) continue;
        const Shape& shape = entry->tensor->shape();
        const int64_t place = axis < 0 ? axis + std::ssize(shape) : axis;
        if (place < 0 || place >= std::ssize(shape)) continue;
        return settle(rule.size, shape[place] * factor,
                      fmt::format("{} {}{}", inQuotes(entry->name), formatIndex(shape),
                                  factor == 2 ? tr(", which holds one of each conjugate pair") : ""));
      }
    }
  }

  void measureVocabulary() {
    const Entry* table = nullptr;
    for (const Entry& entry : checkpoint_.entries()) {
      if (entry.tensor->rank() != 2 || !hasTrueShape(*entry.tensor) || !isTokenEmbedding(entry.name)) continue;
      if (found_.width && entry.tensor->shape()[1] != *found_.width) continue;
      if (!table || std::tie(entry.tensor->shape(), entry.name) > std::tie(table->tensor->shape(), table->name)) {
        table = &entry;
      }
    }
    if (!table) return;
    settle(&Architecture::vocabulary, table->tensor->shape()[0], inQuotes(table->name));
    if (!found_.width) settle(&Architecture::width, table->tensor->shape()[1], inQuotes(table->name));
  }

  /// The shapes give only the product of groups and state size.
  void measureMamba2State() {
    const Entry* convolution = modules_.find("conv1d") ? modules_.find("conv1d") : modules_.find("conv1d_w");
    const Architecture::Size groups = configured("n_groups");
    if (found_.stateSize || !groups || !found_.innerWidth || !convolution || convolution->tensor->rank() == 0) return;
    const int64_t extraChannels = convolution->tensor->shape()[0] - *found_.innerWidth;
    if (extraChannels > 0) settle(&Architecture::stateSize, extraChannels / 2 / *groups, inQuotes(convolution->name));
  }

  Architecture::Size configured(std::string_view key) const {
    const Json& config = checkpoint_.config();
    const Json* value = nullptr;
    for (const Json* level : {&member(config, "text_config"), &config, &member(config, "ssm_cfg")}) {
      if (!value && member(*level, key).is_number()) value = &member(*level, key);
    }
    if (!value) value = ggufSetting(checkpoint_, key);
    if (const Json* embedded = findValue(checkpoint_.metadata(), "config"); embedded && !value) {
      const Json parsed = embedded->is_string() ? parseLeniently(plainText(*embedded)) : *embedded;
      return sizeIn(member(parsed, key));
    }
    return value ? sizeIn(*value) : std::nullopt;
  }

  static Json parseLeniently(const std::string& text) {
    try {
      return parseJson(text, "config");
    } catch (const Error&) {
      return {};
    }
  }

  static Architecture::Size sizeIn(const Json& value) {
    const double number = value.is_number() ? value.get<double>() : 0;
    const bool isSize = number > 0 && number < (1 << 30) && number == std::floor(number);
    return isSize ? Architecture::Size(static_cast<int64_t>(number)) : std::nullopt;
  }

  /// Whether the config's key and the tensors must agree. Hybrids, towers and padding give keys other meanings.
  bool isComparable(SizeField size) const {
    const Json& config = checkpoint_.config();
    if (!config.is_object() || config.contains("text_config") || config.contains("vision_config")) return false;
    if (size == &Architecture::layers) return found_.family != "resnet" && !configured("num_nextn_predict_layers");
    if (size == &Architecture::vocabulary) return !configured("pad_vocab_size_multiple");
    if (size == &Architecture::innerWidth) return found_.family == "llama" || found_.family.ends_with("bert");
    return size == &Architecture::width;
  }

  void contradict(std::string_view key, int64_t claimed, std::string_view actual) {
    found_.contradictions.push_back(
        {Severity::Warning, "config_mismatch",
         tr("config.json sets {} to {}, but the tensors have {}. A loader will fail, or leave weights out. "
            "Correct the config, or use the one saved with these weights.",
            key, claimed, actual),
         "", (checkpoint_.origin().folder / "config.json").string()});
  }

  void consultConfig() {
    for (const auto& [size, label, keys] : allSizeNames()) {
      const auto key = std::ranges::find_if(keys, [&](auto candidate) { return configured(candidate).has_value(); });
      if (key == keys.end()) continue;
      const int64_t claimed = *configured(*key);
      if (!(found_.*size)) {
        settle(size, claimed, tr("{} in the config", *key));
      } else if (found_.*size != claimed && isComparable(size)) {
        contradict(*key, claimed, fmt::format("{} = {}", label, *(found_.*size)));
      }
    }
    checkKeyValueHeads();
    const std::string ggufName = ggufArchitectureOf(checkpoint_);
    const std::string type = ggufName.empty() ? plainText(member(checkpoint_.config(), "model_type")) : ggufName;
    if (found_.family == "llama" && type == "llama") found_.title = "Llama";
  }

  void checkKeyValueHeads() {
    if (found_.family != "llama" || !isComparable(&Architecture::width) || !found_.contradictions.empty()) return;
    const Entry* keys = modules_.find("k_proj", stack_);
    if (!keys || keys->tensor->rank() != 2 || !hasTrueShape(*keys->tensor)) return;
    if (!found_.heads || !found_.keyValueHeads || !found_.width) return;
    const int64_t headSize = configured("head_dim").value_or(*found_.width / *found_.heads);
    if (const int64_t rows = keys->tensor->shape()[0]; rows != *found_.keyValueHeads * headSize) {
      contradict("num_key_value_heads", *found_.keyValueHeads,
                 tr("{} rows in {}, with heads of {}", rows, inQuotes(keys->name), headSize));
      found_.contradictions.back().tensor = keys->name;
    }
  }

  const Checkpoint& checkpoint_;
  ModuleIndex modules_;
  /// What the names of the layers start with.
  std::string stack_;
  Architecture found_;
};

}  // namespace

std::string Architecture::summary() const {
  std::vector<std::string> sizes;
  if (layers && decoderLayers) {
    sizes.push_back(tr("{} + {} layers", *layers, *decoderLayers));
  } else if (layers) {
    sizes.push_back(family == "resnet" ? counted(*layers, "block") : counted(*layers, "layer"));
  }
  if (width) sizes.push_back(tr("width {}", *width));
  if (stateSize && innerWidth) sizes.push_back(tr("inner width {}", *innerWidth));
  if (stateSize) sizes.push_back(tr("state size {}", *stateSize));
  if (heads) sizes.push_back(counted(*heads, "head"));
  if (keyValueHeads && keyValueHeads != heads) sizes.push_back(counted(*keyValueHeads, "KV head"));
  if (experts) sizes.push_back(counted(*experts, "expert"));
  if (rank) sizes.push_back(tr("rank {}", *rank));
  if (vocabulary) sizes.push_back(tr("vocabulary {}", formatExact(*vocabulary)));
  return sizes.empty() ? title : fmt::format("{}: {}", title, fmt::join(sizes, ", "));
}

Architecture architectureOf(const Checkpoint& checkpoint) {
  return Recogniser(checkpoint).run();
}

}  // namespace weighbridge
