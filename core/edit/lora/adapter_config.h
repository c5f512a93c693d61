#pragma once

#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "core/base/json.h"

namespace re2 {
class RE2;
}

namespace weighbridge::lora {

/// What the product of a module's factors is multiplied by.
struct Scale {
  double value = 1;
  /// In words: "alpha 32 (adapter_config.json) / rank 16".
  std::string from;
  /// Only where it was found: "adapter_config.json".
  std::string source;
};

/// The paths one module goes by. A config names modules as the live model does, and files add or omit prefixes.
using ModulePaths = std::vector<std::string>;

/// The settings of PEFT's LoraConfig, or mlx-lm's. An empty one stands for a missing config.
class AdapterConfig {
 public:
  AdapterConfig() = default;
  /// `source` says where the settings were found. Throws if they are malformed.
  AdapterConfig(Json settings, std::string source);

  bool exists() const { return settings_.is_object(); }
  const std::string& source() const { return source_; }
  const Json& setting(std::string_view name) const { return member(settings_, name); }
  /// A setting that is one text or a list of them.
  std::vector<std::string> texts(std::string_view name) const;
  /// Whether PEFT 0.19 or later saved it.
  bool isFromNewerPeft() const;

  /// Why adding these factors to the original base would be wrong; empty if it would not.
  std::string whyNotMergeable() const;

  /// `alpha` takes the place of the config's, and `alphaSource` says where it is from.
  Scale scaleWith(double alpha, std::string_view alphaSource, int64_t rank) const;
  /// Nothing if the config does not say.
  std::optional<Scale> scaleOf(const ModulePaths& paths, int64_t rank) const;
  std::optional<int64_t> rankOf(const ModulePaths& paths) const;

  /// The setting that keeps PEFT from adapting this module; empty if none does.
  std::string_view settingThatExcludes(const ModulePaths& paths) const;
  /// False where `target_modules` or `exclude_modules` is an expression that only Python understands.
  bool canCheckTargets() const;
  /// Whether `modules_to_save` covers the tensor.
  bool savesWhole(std::string_view tensorName) const;

 private:
  using Expression = std::shared_ptr<const re2::RE2>;
  struct Override {
    std::string key;
    Expression expression;
    double value;
  };

  /// Modules chosen by one expression, or by a list of the ends of their paths.
  struct ModuleChoice {
    Expression expression;
    std::set<std::string, std::less<>> tails;

    bool includes(const ModulePaths& paths) const;
  };

  ModuleChoice choiceIn(std::string_view name) const;
  std::vector<Override> overridesIn(std::string_view name) const;
  const Override* findOverride(const std::vector<Override>& overrides, const ModulePaths& paths) const;
  bool isInChosenLayer(const ModulePaths& paths) const;

  Json settings_;
  std::string source_;
  std::vector<Override> alphas_;
  std::vector<Override> ranks_;
  ModuleChoice targets_;
  ModuleChoice exclusions_;
};

}  // namespace weighbridge::lora
