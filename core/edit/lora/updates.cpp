#include <cmath>
#include <map>
#include <set>
#include <unordered_set>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/lora/audit.h"
#include "core/edit/lora/merge.h"
#include "core/edit/lora/merged_tensors.h"
#include "core/edit/lora/name_matcher.h"
#include "core/edit/lora/orientation.h"
#include "core/edit/lora/overview.h"
#include "core/io/stored_tensor.h"
#include "core/io/views.h"
#include "core/tensor/names.h"

namespace weighbridge::lora {
namespace {

struct Target {
  const Module* module;
  int entry;
  /// Set for one of `target_parameters`, which PEFT adapts without a module of its own.
  bool isParameter = false;
};

/// Which channels a DoRA's magnitudes are for. `weight` is the shape as stored.
Magnitudes magnitudesOf(const Module& module, const Shape& weight, bool transposed) {
  const Shape& shape = module.magnitude.tensor->shape();
  // LyCORIS can normalise input channels instead, and then stores 1 × inputs. mlx-lm always takes rows.
  const bool ofInputs = module.dialect == Dialect::Kohya && shape.size() > 1 && shape[0] == 1 && shape[1] > 1;
  const bool perRow = module.dialect == Dialect::Mlx || ofInputs == transposed;
  if (module.magnitude.tensor->count() != weight[perRow ? 0 : 1]) {
    throw Error("{} is {}, but its weight has {}.", inQuotes(module.magnitude.name), formatShape(shape),
                counted(weight[perRow ? 0 : 1], "channel"));
  }
  return {module.magnitude.name, module.magnitude.tensor, perRow};
}

std::string traitsOf(const Module& module, const FactorPair& factors, bool transposed) {
  std::vector<std::string> traits;
  if (module.isEmbedding) traits.push_back(tr("embedding"));
  if (factors.a->groups() > 1) traits.push_back(counted(factors.a->groups(), "expert"));
  if (transposed && traits.empty()) traits.push_back(tr("transposed"));
  if (module.magnitude) traits.emplace_back("DoRA");
  return fmt::format("{}", fmt::join(traits, ", "));
}

class Updater {
 public:
  Updater(Edit& edit, const Adapter& adapter)
      : edit_(edit),
        entries_(edit.draft.entries),
        adapter_(adapter),
        matcher_(entries_, adapter.dialect),
        strength_(edit.field("strength").get<double>()) {}

  void run() {
    for (const Target& target : findTargets()) {
      edit_.progress.throwIfStopped();
      merge(target);
    }
    reportDoubts();
    edit_.note = describeScales(ranks_, scales_);
  }

 private:
  std::vector<Target> findTargets() {
    std::vector<Target> targets;
    std::vector<std::string> strays;
    for (const Module& module : adapter_.modules) {
      Target target{&module, findParameter(module), true};
      if (target.entry < 0) target = {&module, matcher_.find(module.path + ".weight")};
      if (target.entry < 0) {
        refusePacked(module);
        strays.push_back(module.path);
      } else if (const auto [other, isFirst] = moduleOf_.emplace(target.entry, &module); !isFirst) {
        throw Error("The factors of both {} and {} would go to {}.", inQuotes(other->second->path),
                    inQuotes(module.path), inQuotes(entries_[target.entry].name));
      }
      targets.push_back(target);
    }
    if (strays.empty()) return targets;
    throw Error("The factors of {} match nothing in the base. {}", listSome(strays),
                strays.size() == targets.size()
                    ? tr("Was the adapter trained on this model? If only the names differ, rename the base's first.")
                    : tr("Rename or split the base's tensors first, or leave these factors out with 'skip'."));
  }

  void refusePacked(const Module& module) {
    for (const char* ending : {".qweight", ".weight_packed"}) {
      if (const int entry = matcher_.find(module.path + ending); entry >= 0) {
        throw TensorsError(tr("{} is packed. Merge into the unquantized base instead.", inQuotes(entries_[entry].name)),
                           {entry});
      }
    }
  }

  int64_t expertsOf(int entry) const {
    const Shape& shape = entries_[entry].tensor->shape();
    return shape.size() == 3 ? std::max<int64_t>(1, shape[0]) : 1;
  }

  /// The keys of `target_parameters` omit the parameter's name, so only its shape tells which one is meant.
  int findParameter(const Module& module) {
    std::string owner = module.path;
    while (endsInParts(owner, "base_layer")) owner = std::string(parentOf(owner));
    std::set<int> fitting;
    for (const std::string& parameter : adapter_.configFor(module.path).texts("target_parameters")) {
      const std::string name = owner + "." + std::string(lastPartOf(parameter));
      const int entry = endsInParts(name, parameter) ? matcher_.find(name) : -1;
      if (entry < 0) continue;
      const FactorPair factors = factorsOf(module, expertsOf(entry));
      const Shape& shape = entries_[entry].tensor->shape();
      if (factors.fits(shape, false) || factors.fits(shape, true)) fitting.insert(entry);
    }
    if (fitting.size() > 1) {
      throw Error("The factors of {} fit both {} and {}. Merge this adapter with PEFT.", inQuotes(module.path),
                  inQuotes(entries_[*fitting.begin()].name), inQuotes(entries_[*fitting.rbegin()].name));
    }
    return fitting.empty() ? -1 : *fitting.begin();
  }

  Scale scaleFor(const Module& module, const ModulePaths& paths, int64_t rank) {
    const Json& alpha = edit_.field("alpha");
    const auto scale =
        adapter_.scaleOf(module, paths, rank, alpha.is_null() ? std::nullopt : std::optional(alpha.get<double>()));
    if (!scale) {
      throw Error(
          "The adapter's scale is unknown, since {}. Set 'alpha' in this step. The rank is {}, and the usual choices "
          "are alpha = {} (scale 1) and alpha = {} (scale {:.4g}).",
          adapter_.configFor(module.path).exists() ? tr("its config has no lora_alpha")
                                                   : tr("it has no adapter_config.json"),
          rank, rank, kUsualAlpha, static_cast<double>(kUsualAlpha) / rank);
    }
    ranks_.push_back(rank);
    scales_.push_back(*scale);
    return *scale;
  }

  void checkAgainstConfig(const Target& target, const ModulePaths& paths, int64_t rank) {
    const Module& module = *target.module;
    const AdapterConfig& config = adapter_.configFor(module.path);
    if (const auto setting = config.settingThatExcludes(paths); !setting.empty() && !target.isParameter) {
      throw Error("{} has factors, but '{}' in {} leaves it out, so PEFT would ignore them.", inQuotes(module.path),
                  setting, config.source());
    }
    if (const Json& usesDora = config.setting("use_dora"); !usesDora.is_null() && usesDora != bool(module.magnitude)) {
      throw Error("{} has {} DoRA magnitudes, but 'use_dora' in {} is {}.", inQuotes(module.path),
                  module.magnitude ? tr("its own") : "no", config.source(), plainText(usesDora));
    }
    if (config.rankOf(paths).value_or(rank) != rank) otherRanks_.push_back(module.path);
    adaptedPaths_.insert(adaptedPaths_.end(), paths.begin(), paths.end());
  }

  BaseFacts baseFacts() const {
    const Json& modelType = member(edit_.draft.config, "model_type");
    return {modelType.is_string() ? plainText(modelType) : "", [this](std::string_view name) {
              const int entry = matcher_.findExactly(name);
              return entry < 0 ? Shape() : entries_[entry].tensor->shape();
            }};
  }

  void merge(const Target& target) {
    const Module& module = *target.module;
    const AdapterConfig& config = adapter_.configFor(module.path);
    requireChangeable(edit_, target.entry);
    const Entry weight = entries_[target.entry];
    const FactorPair factors = factorsOf(module, target.isParameter ? expertsOf(target.entry) : 1);
    const Orientation orientation = orientationOf(module, factors, config, weight, baseFacts());
    const ModulePaths paths =
        target.isParameter ? ModulePaths{weight.name} : adapter_.pathsOf(module, parentOf(weight.name));
    checkAgainstConfig(target, paths, factors.rank());
    const Scale own = scaleFor(module, paths, factors.rank());
    if (orientation.isAssumed) assumedTransposed_.push_back(weight.name);
    if (isUntrained(module, edit_.progress)) untrained_.push_back(module.path);

    Scale scale{own.value * strength_, own.from, own.source};
    if (strength_ != 1) scale.from += tr(" × strength {:g}", strength_);
    if (!std::isfinite(static_cast<float>(scale.value))) throw Error("The scale is too large: {}.", scale.from);
    const Update update = factors.update(module.magnitude ? own.value : scale.value, orientation.transposed);
    const TensorPtr before = preciseMatrix(weight.tensor, update.shape());
    TensorPtr after = withUpdate(before, update);
    if (module.magnitude) {
      const Magnitudes magnitudes = magnitudesOf(module, weight.tensor->shape(), orientation.transposed);
      after = withMagnitudes(before, after, magnitudes, static_cast<float>(strength_));
    }
    after->memo().store(MergeRecord{weight.name, adapter_.title, factors.rank(), scale,
                                    traitsOf(module, factors, orientation.transposed), before,
                                    module.magnitude ? nullptr : withUpdate(nullptr, update)});
    place(target.entry, storedLike(*weight.tensor, after), config);
    if (lacksTrainedBias(config, weight.name)) unsavedBiases_.push_back(module.path);
    if (module.biasOfB) addBias(module, weight.name, scale.value);
  }

  /// A tied name keeps the old values, as in the model that PEFT runs, unless PEFT ties the adapter too.
  void place(int entry, const TensorPtr& merged, const AdapterConfig& config) {
    const TensorPtr old = std::exchange(entries_[entry].tensor, merged);
    if (config.setting("ensure_weight_tying") != true || !config.isFromNewerPeft()) return;
    for (int other = 0; other < std::ssize(entries_); ++other) {
      if (entries_[other].tensor == old && !moduleOf_.contains(other)) entries_[other].tensor = merged;
    }
  }

  /// Some versions of PEFT train the biases under "lora_only" and then do not save them.
  bool lacksTrainedBias(const AdapterConfig& config, const std::string& weightName) const {
    const auto isBias = [](const Replacement& saved) { return endsInParts(saved.path, "bias"); };
    return (config.setting("bias") == "all" || config.setting("bias") == "lora_only") &&
           matcher_.findExactly(std::string(parentOf(weightName)) + ".bias") >= 0 &&
           std::ranges::none_of(adapter_.replacements, isBias);
  }

  /// bias + scale · b is an update of rank one whose left factor is the number 1.
  void addBias(const Module& module, const std::string& weightName, double scale) {
    const Part& added = module.biasOfB;
    const std::string name = std::string(parentOf(weightName)) + ".bias";
    const int entry = matcher_.findExactly(name);
    if (entry < 0 || entries_[entry].tensor->shape() != added.tensor->shape() || added.tensor->count() == 0) {
      throw Error("{} needs a bias {} of {} in the base.", inQuotes(added.name), inQuotes(name),
                  formatShape(added.tensor->shape()));
    }
    requireChangeable(edit_, entry);
    const TensorPtr one = storedTensor(DType::U8, {1, 1, 1}, bytesInMemory("\1"), 0);
    const Update update{std::make_shared<Factor>("", one),
                        std::make_shared<Factor>(added.name, reshaped(added.tensor, {1, 1, added.tensor->count()})),
                        static_cast<float>(scale)};
    TensorPtr& bias = entries_[entry].tensor;
    bias = storedLike(*bias, withUpdate(preciseMatrix(bias, update.shape()), update));
  }

  void warnOfNames(std::string code, const std::vector<std::string>& names,
                   fmt::format_string<std::string> message) const {
    if (!names.empty()) edit_.report(Severity::Warning, std::move(code), tr(message, listSome(names)));
  }

  void reportDoubts() const {
    std::unordered_set<std::string_view> covered;
    for (const std::string& path : adaptedPaths_)
      std::ranges::copy(tailsOf(path), std::inserter(covered, covered.end()));
    std::vector<std::string> uncovered;
    for (const auto& [prefix, config] : adapter_.configs) {
      if (!config.canCheckTargets()) {
        edit_.report(Severity::Note, "lora_targets_unchecked",
                     tr("The config chooses modules by an expression that needs Python, so all factors are merged."));
      }
      if (!config.setting("target_modules").is_array()) continue;
      std::ranges::copy_if(config.texts("target_modules"), std::back_inserter(uncovered),
                           [&](const auto& wanted) { return !covered.contains(wanted); });
    }
    warnOfNames("lora_uncovered_target", uncovered, "'target_modules' lists {}, for which the adapter has no factors.");
    warnOfNames("lora_untrained", untrained_,
                "The adapter looks untrained: in {} a factor is all zero, so the product adds nothing.");
    warnOfNames("lora_biases_missing", unsavedBiases_,
                "The config says that the biases of {} were trained, but the adapter was saved without them.");
    warnOfNames("lora_rank_differs", otherRanks_,
                "The config gives another rank than the factors of {} have. The scale uses the factors' rank.");
    warnOfNames(
        "lora_assumed_transposed", assumedTransposed_,
        "Taken for square Conv1D weights, as in GPT-2, which get the transposed update: {}. Open the base's folder, "
        "with its config.json, to be sure.");
    if (std::ranges::count(scales_, noAlphaSource(), &Scale::source) > 0) {
      edit_.report(Severity::Note, "lora_no_alpha", tr("The file gives no alpha, so the scale is 1."));
    }
  }

  Edit& edit_;
  std::vector<Entry>& entries_;
  const Adapter& adapter_;
  NameMatcher matcher_;
  double strength_;
  std::map<int, const Module*> moduleOf_;
  std::vector<int64_t> ranks_;
  std::vector<Scale> scales_;
  std::vector<std::string> adaptedPaths_;
  std::vector<std::string> untrained_;
  std::vector<std::string> unsavedBiases_;
  std::vector<std::string> otherRanks_;
  std::vector<std::string> assumedTransposed_;
};

}  // namespace

void applyFactors(Edit& edit, const Adapter& adapter) {
  Updater(edit, adapter).run();
}

}  // namespace weighbridge::lora
