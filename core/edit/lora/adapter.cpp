#include "core/edit/lora/adapter.h"

#include <cmath>
#include <map>
#include <set>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/folder_listing.h"
#include "core/formats/open.h"
#include "core/io/file.h"
#include "core/io/staging.h"
#include "core/io/values.h"
#include "core/tensor/names.h"

namespace weighbridge::lora {
namespace {

constexpr std::string_view kConfigName = "adapter_config.json";

/// Null for the roles that belong to no module.
Part* slotFor(Module& module, KeyRole role) {
  switch (role) {
    case KeyRole::FactorA:
      return &module.a;
    case KeyRole::FactorB:
      return &module.b;
    case KeyRole::BiasOfB:
      return &module.biasOfB;
    case KeyRole::Alpha:
      return &module.alpha;
    case KeyRole::Magnitude:
      return &module.magnitude;
    default:
      return nullptr;
  }
}

class AdapterReader {
 public:
  explicit AdapterReader(const Checkpoint& checkpoint) : checkpoint_(checkpoint) {}

  Adapter read() {
    const Path& path = checkpoint_.origin().path;
    adapter_.title = hasStandardName(path) ? titleOf(folderOf(path)) : checkpoint_.origin().title;
    pairFactors();
    settleDialect();
    try {
      readConfigs();
    } catch (const Error& error) {
      objections_.insert(objections_.begin(), error.what());
    }
    checkTensors();
    if (!objections_.empty()) adapter_.problem = objections_.front();
    return std::move(adapter_);
  }

 private:
  static bool hasStandardName(const Path& file) {
    const std::string name = lowercase(file.filename().string());
    return name.starts_with("adapter_model.") || name == "adapters.safetensors";
  }

  void pairFactors() {
    std::vector<std::pair<Key, Part>> keys;
    std::map<std::string, size_t> positions;
    for (const int index : checkpoint_.naturalOrder()) {
      const Entry& entry = checkpoint_.entries()[index];
      const Key& key = keys.emplace_back(parseKey(entry.name), Part{entry.name, entry.tensor}).first;
      if (!key.adapterName.empty()) adapterNames_.insert(key.adapterName);
      const bool isFactor = key.role == KeyRole::FactorA || key.role == KeyRole::FactorB;
      if (isFactor && positions.emplace(key.path, adapter_.modules.size()).second) {
        adapter_.modules.push_back({key.path, key.dialect, key.isEmbedding});
      }
    }
    if (adapterNames_.size() > 1) {
      objections_.push_back(tr("The file holds several adapters: {}. Leave out all but one with 'skip'.",
                               listSome(std::vector(adapterNames_.begin(), adapterNames_.end()))));
    }
    for (auto& [key, part] : keys) {
      const bool isMlxMagnitude = part.name.ends_with(".m") && positions.contains(std::string(parentOf(key.path)));
      if (isMlxMagnitude) key = {KeyRole::Magnitude, std::string(parentOf(key.path))};
      const auto position = positions.find(key.path);
      Part* slot = position == positions.end() ? nullptr : slotFor(adapter_.modules[position->second], key.role);
      if (slot && *slot) {
        objections_.push_back(tr("{} and {} are the same factor.", inQuotes(slot->name), inQuotes(part.name)));
      } else if (slot) {
        *slot = std::move(part);
      } else if (key.role == KeyRole::BiasOfB || key.role == KeyRole::Magnitude) {
        objections_.push_back(tr("{} has no factors to go with it.", inQuotes(part.name)));
      } else if (key.role == KeyRole::Alpha) {
        // Without factors it is a parameter of the model that happens to have this name.
        adapter_.replacements.push_back({KeyRole::Plain, key.path + ".alpha", std::move(part)});
      } else {
        adapter_.replacements.push_back({key.role, std::move(key.path), std::move(part)});
      }
    }
  }

  void settleDialect() {
    std::vector<Module>& modules = adapter_.modules;
    const bool fromPipeline = adapterNames_.empty() &&
                              std::ranges::none_of(checkpoint_.origin().files, hasStandardName) &&
                              std::ranges::all_of(modules, [](const Module& module) {
                                return isInPipelineComponent(module.path) && !module.a.name.starts_with("base_model.");
                              });
    for (Module& module : modules) {
      if (module.dialect != Dialect::Peft) continue;
      if (fromPipeline) module.dialect = Dialect::Diffusers;
      if (module.path.starts_with("lora_")) module.dialect = Dialect::Kohya;
    }
    if (!modules.empty()) adapter_.dialect = modules.front().dialect;
  }

  void readConfigs() {
    if (const Json* text = findValue(checkpoint_.metadata(), "lora_adapter_metadata")) {
      splitByComponent(parseJson(plainText(*text), "'lora_adapter_metadata'"));
    } else if (adapter_.dialect != Dialect::Kohya && !checkpoint_.origin().files.empty()) {
      const Path folder = folderOf(checkpoint_.origin().files.front());
      if (const std::string name = findName(fileNamesIn(folder), kConfigName); !name.empty()) {
        Json settings = parseJson(readSmallFile(folder / name), inQuotes((folder / name).string()));
        adapter_.configs.emplace_back("", AdapterConfig(std::move(settings), name));
      }
    }
    for (const auto& [prefix, config] : adapter_.configs) {
      if (std::string why = config.whyNotMergeable(); !why.empty()) throw Error("{}", why);
    }
  }

  /// diffusers writes "unet.lora_alpha" beside "text_encoder.lora_alpha".
  void splitByComponent(const Json& settings) {
    std::map<std::string, Json, std::greater<>> byPrefix;
    for (const auto& [key, value] : settings.items()) {
      const size_t length = key.find('.') + 1;
      byPrefix[key.substr(0, length)][key.substr(length)] = value;
    }
    for (auto& [prefix, own] : byPrefix) {
      adapter_.configs.emplace_back(prefix, AdapterConfig(std::move(own), tr("the file's metadata")));
    }
  }

  void checkTensors() {
    for (const Finding& finding : checkpoint_.origin().findings) {
      if (finding.severity == Severity::Error) objections_.insert(objections_.begin(), finding.message);
    }
    for (const Entry& entry : checkpoint_.entries()) {
      if (const std::string_view kind = otherAdapterKind(entry.name); !kind.empty()) {
        objections_.push_back(tr("{} belongs to an adapter of the kind {}. Only LoRA and DoRA can be merged.",
                                 inQuotes(entry.name), kind));
      }
    }
    for (const Module& module : adapter_.modules) {
      if (!module.a || !module.b) {
        objections_.push_back(tr("{} has no factor {} to go with it.",
                                 inQuotes(module.a ? module.a.name : module.b.name), module.a ? "B" : "A"));
      }
    }
    const bool trainsTokens = std::ranges::count(adapter_.replacements, KeyRole::TokenRows, &Replacement::role) > 0;
    if (adapter_.modules.empty() && !trainsTokens) {
      objections_.push_back(tr("{} is no LoRA adapter: it has no names like 'q_proj.lora_A.weight'.",
                               inQuotes(checkpoint_.origin().path.string())));
    }
  }

  const Checkpoint& checkpoint_;
  Adapter adapter_;
  std::set<std::string> adapterNames_;
  /// The most telling first.
  std::vector<std::string> objections_;
};

const std::pair<std::string, AdapterConfig>& prefixAndConfig(const Adapter& adapter, std::string_view path) {
  static const std::pair<std::string, AdapterConfig> kNone;
  const auto found =
      std::ranges::find_if(adapter.configs, [&](const auto& own) { return path.starts_with(own.first); });
  return found == adapter.configs.end() ? kNone : *found;
}

double storedAlpha(const Part& alpha) {
  double value = NAN;
  if (alpha.tensor->count() == 1) readValues(*alpha.tensor, Box::whole(alpha.tensor->shape()), &value);
  if (!std::isfinite(value)) throw Error("{} is not one finite number.", inQuotes(alpha.name));
  return value;
}

}  // namespace

const AdapterConfig& Adapter::configFor(std::string_view path) const {
  return prefixAndConfig(*this, path).second;
}

ModulePaths Adapter::pathsOf(const Module& module, std::string_view target) const {
  ModulePaths paths{module.path.substr(prefixAndConfig(*this, module.path).first.size())};
  // Under PEFT's own prefix the path is the live model's, and no other may match a pattern.
  const bool isExact = module.a.name.starts_with("base_model.model.");
  if (!isExact && paths[0].starts_with("model.")) paths.push_back(paths[0].substr(paths[0].find('.') + 1));
  if (!isExact && !target.empty()) paths.emplace_back(target);
  return paths;
}

std::optional<Scale> Adapter::scaleOf(const Module& module, const ModulePaths& paths, int64_t rank,
                                      std::optional<double> alpha) const {
  const AdapterConfig& config = configFor(module.path);
  if (alpha) return config.scaleWith(*alpha, tr("set in the step"), rank);
  // kohya's trainer reads an alpha of 0 as the rank.
  if (const double stored = module.alpha ? storedAlpha(module.alpha) : 0; stored != 0) {
    return config.scaleWith(stored, tr("stored in the file"), rank);
  }
  if (auto scale = config.scaleOf(paths, rank)) return scale;
  if (module.dialect == Dialect::Peft || module.dialect == Dialect::Mlx) return std::nullopt;
  return Scale{1, tr("no alpha in the file, which in {} means scale 1", nameOf(module.dialect)), noAlphaSource()};
}

bool holdsFactors(const Checkpoint& checkpoint) {
  return std::ranges::any_of(checkpoint.entries(), isFactorName, &Entry::name);
}

Adapter readAdapter(const Checkpoint& checkpoint) {
  return AdapterReader(checkpoint).read();
}

Checkpoint openAdapterFile(const Path& path) {
  std::error_code ignored;
  const Path named = lowercase(path.filename().string()) == kConfigName ? folderOf(path) : path;
  if (!std::filesystem::is_directory(named, ignored)) return openCheckpoint(named);
  const std::vector<std::string> names = fileNamesIn(named);
  for (const std::string_view wanted :
       {"adapter_model.safetensors", "adapter_model.bin", "adapters.safetensors", "pytorch_lora_weights.safetensors"}) {
    if (const std::string name = findName(names, wanted); !name.empty()) return openCheckpoint(named / name);
  }
  return openCheckpoint(named);
}

}  // namespace weighbridge::lora
