#include "core/edit/lora/adapter_config.h"

#include <re2/re2.h>

#include <array>
#include <cmath>

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/edit/lora/keys.h"
#include "core/tensor/names.h"

namespace weighbridge::lora {
namespace {

bool isSet(const Json& value) {
  return !value.empty() && value != false;
}

bool anyMatches(const ModulePaths& paths, const RE2& expression) {
  return std::ranges::any_of(paths, [&](const std::string& path) { return RE2::FullMatch(path, expression); });
}

}  // namespace

AdapterConfig::AdapterConfig(Json settings, std::string source)
    : settings_(std::move(settings)), source_(std::move(source)) {
  if (!exists()) throw Error("{} is not a JSON object.", source_);
  for (const std::string_view name : {"r", "lora_alpha"}) {
    if (!setting(name).is_null() && !setting(name).is_number()) throw Error("'{}' in {} is no number.", name, source_);
  }
  for (const std::string_view name : {"use_rslora", "use_dora"}) {
    if (!setting(name).is_null() && !setting(name).is_boolean()) {
      throw Error("'{}' in {} is neither true nor false.", name, source_);
    }
  }
  alphas_ = overridesIn("alpha_pattern");
  ranks_ = overridesIn("rank_pattern");
  targets_ = choiceIn("target_modules");
  exclusions_ = choiceIn("exclude_modules");
}

std::vector<AdapterConfig::Override> AdapterConfig::overridesIn(std::string_view name) const {
  if (!setting(name).is_null() && !setting(name).is_object()) throw Error("'{}' in {} is no object.", name, source_);
  std::vector<Override> overrides;
  for (const auto& [key, value] : setting(name).items()) {
    const auto expression = std::make_shared<const RE2>(fmt::format(R"((.*\.)?({}))", key), RE2::Quiet);
    if (!value.is_number() || !expression->ok()) {
      throw Error("The entry {} of '{}' in {} is not understood: {}.", inQuotes(key), name, source_,
                  expression->ok() ? tr("its value is no number") : expression->error());
    }
    overrides.push_back({key, expression, value.get<double>()});
  }
  return overrides;
}

std::vector<std::string> AdapterConfig::texts(std::string_view name) const {
  std::vector<std::string> all;
  for (const Json& item : setting(name)) all.push_back(plainText(item));
  return all;
}

bool AdapterConfig::isFromNewerPeft() const {
  static const RE2 kVersion(R"((\d+)\.(\d+).*)");
  std::pair<int, int> version;
  return RE2::FullMatch(plainText(setting("peft_version")), kVersion, &version.first, &version.second) &&
         version >= std::pair(0, 19);
}

std::string AdapterConfig::whyNotMergeable() const {
  if (const Json& kind = setting("peft_type"); !kind.is_null() && lowercase(plainText(kind)) != "lora") {
    return tr("{} describes an adapter of the kind {}. Only LoRA and DoRA can be merged.", source_,
              inQuotes(plainText(kind)));
  }
  static const RE2 kKeepsTheBase("null|true|false|gaussian|eva|orthogonal");
  if (const std::string start = plainText(setting("init_lora_weights"));
      !RE2::FullMatch(lowercase(start), kKeepsTheBase)) {
    return tr(
        "The adapter was initialised with {}, and so trained on a base that PEFT had rewritten. Convert it with "
        "save_pretrained(path_initial_model_for_weight_conversion=…), or merge it with PEFT.",
        inQuotes(start));
  }
  for (const std::string_view name :
       {"alora_invocation_tokens", "arrow_config", "use_qalora", "layer_replication", "use_bdlora", "kasa_config"}) {
    if (isSet(setting(name))) {
      return tr("{} sets '{}'. Such an adapter is not a plain addition to the base's weights.", source_, name);
    }
  }
  return {};
}

Scale AdapterConfig::scaleWith(double alpha, std::string_view alphaSource, int64_t rank) const {
  const bool stabilised = setting("use_rslora") == true;
  return {alpha / (stabilised ? std::sqrt(rank) : rank),
          tr("alpha {:g} ({}) / {} {}{}", alpha, alphaSource, stabilised ? tr("√ of rank") : tr("rank"), rank,
             stabilised ? " (rsLoRA)" : ""),
          std::string(alphaSource)};
}

const AdapterConfig::Override* AdapterConfig::findOverride(const std::vector<Override>& overrides,
                                                           const ModulePaths& paths) const {
  const auto found =
      std::ranges::find_if(overrides, [&](const Override& entry) { return anyMatches(paths, *entry.expression); });
  return found == overrides.end() ? nullptr : &*found;
}

std::optional<Scale> AdapterConfig::scaleOf(const ModulePaths& paths, int64_t rank) const {
  if (const Override* alpha = findOverride(alphas_, paths)) {
    Scale scale = scaleWith(alpha->value, tr("alpha_pattern {} in {}", inQuotes(alpha->key), source_), rank);
    scale.source = source_;
    return scale;
  }
  if (setting("lora_alpha").is_number()) return scaleWith(setting("lora_alpha").get<double>(), source_, rank);
  if (const Json& scale = member(setting("lora_parameters"), "scale"); scale.is_number()) {
    return Scale{scale.get<double>(), tr("lora_parameters.scale ({})", source_), source_};
  }
  return std::nullopt;
}

std::optional<int64_t> AdapterConfig::rankOf(const ModulePaths& paths) const {
  if (const Override* rank = findOverride(ranks_, paths)) return std::llround(rank->value);
  return setting("r").is_number() ? std::optional(std::llround(setting("r").get<double>())) : std::nullopt;
}

AdapterConfig::ModuleChoice AdapterConfig::choiceIn(std::string_view name) const {
  const std::vector<std::string> listed = texts(name);
  if (!setting(name).is_string()) return {nullptr, {listed.begin(), listed.end()}};
  return {std::make_shared<const RE2>(listed.front() == "all-linear" ? ".*" : listed.front(), RE2::Quiet)};
}

bool AdapterConfig::ModuleChoice::includes(const ModulePaths& paths) const {
  if (expression) return anyMatches(paths, *expression);
  return std::ranges::any_of(paths, [this](const std::string& path) {
    return std::ranges::any_of(tailsOf(path), [this](std::string_view tail) { return tails.contains(tail); });
  });
}

bool AdapterConfig::isInChosenLayer(const ModulePaths& paths) const {
  const std::vector<std::string> layers = texts("layers_to_transform");
  if (layers.empty() || targets_.tails.contains(paths.front())) return true;
  return std::ranges::any_of(
      layers, [&](const std::string& layer) { return paths.front().find("." + layer + ".") != std::string::npos; });
}

std::string_view AdapterConfig::settingThatExcludes(const ModulePaths& paths) const {
  if (!canCheckTargets()) return {};
  if (exclusions_.includes(paths)) return "exclude_modules";
  if (!setting("target_modules").empty() && !targets_.includes(paths)) return "target_modules";
  return isInChosenLayer(paths) ? "" : "layers_to_transform";
}

bool AdapterConfig::canCheckTargets() const {
  return std::ranges::all_of(std::array{targets_.expression, exclusions_.expression},
                             [](const Expression& one) { return !one || one->ok(); });
}

bool AdapterConfig::savesWhole(std::string_view tensorName) const {
  // PEFT compares the ends of module names without regard to dots: "classifier" saves "pre_classifier" too.
  return std::ranges::any_of(texts("modules_to_save"), [&](const std::string& module) {
    return tensorName.find(module + ".") != std::string_view::npos;
  });
}

}  // namespace weighbridge::lora
