#include "core/edit/lora/overview.h"

#include <set>

#include "core/base/scratch.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/lora/merged_tensors.h"
#include "core/io/chunks.h"
#include "core/io/values.h"

namespace weighbridge::lora {
namespace {

template <class Number>
std::string describeRange(std::string_view one, std::string_view many, const std::vector<Number>& values) {
  const auto [least, most] = std::ranges::minmax(values);
  const auto text = [](double value) { return fmt::format("{:.4g}", value); };
  return least == most ? fmt::format("{} {}", one, text(least)) : tr("{} {} to {}", many, text(least), text(most));
}

ModuleOverview overviewOfModule(const Adapter& adapter, const Module& module) {
  try {
    const AdapterConfig& config = adapter.configFor(module.path);
    const ModulePaths paths = adapter.pathsOf(module);
    FactorPair factors = factorsOf(module);
    // Only the config tells that the experts of a stacked parameter have been folded into the rank.
    const int64_t rank = config.rankOf(paths).value_or(0);
    if (!config.setting("target_parameters").empty() && rank > 0 && factors.rank() % rank == 0) {
      factors = factorsOf(module, factors.rank() / rank);
    }
    const std::optional<Scale> scale = adapter.scaleOf(module, paths, factors.rank(), std::nullopt);
    return {module, "", factors, scale,
            withUpdate(nullptr, factors.update(scale ? scale->value : 1, module.isEmbedding))};
  } catch (const Error& error) {
    return {module, error.what()};
  }
}

}  // namespace

Overview overviewOf(const Checkpoint& adapter) {
  const Adapter read = readAdapter(adapter);
  Overview overview{.title = read.title, .dialect = read.dialect, .problem = read.problem};
  const Json& base = read.configFor("").setting("base_model_name_or_path");
  if (base.is_string()) overview.baseModel = plainText(base);
  std::set<std::string> saved;
  for (const Replacement& replacement : read.replacements) {
    overview.otherTensors.push_back(replacement.path);
    saved.insert(replacement.path);
  }
  overview.holdsItsBase =
      std::ranges::all_of(read.modules, [&](const Module& module) { return saved.contains(module.path + ".weight"); });
  std::vector<int64_t> ranks;
  std::vector<Scale> scales;
  for (const Module& module : read.modules) {
    const ModuleOverview& added = overview.modules.emplace_back(overviewOfModule(read, module));
    if (overview.problem.empty()) overview.problem = added.problem;
    if (!added.update) continue;
    ranks.push_back(added.factors.rank());
    if (added.scale) scales.push_back(*added.scale);
    if (!added.scale && overview.rankNeedingAlpha == 0) overview.rankNeedingAlpha = ranks.back();
  }
  overview.summary = describeScales(ranks, scales);
  return overview;
}

bool isUntrained(const Module& module, Progress& progress) {
  constexpr int64_t kFirstLook = 1024;
  const Tensor& factor = *(module.isEmbedding ? module.a : module.b).tensor;
  bool allZero = true;
  for (int64_t first = 0, count = kFirstLook; allZero && first < factor.count(); first += count, count = kChunkBytes) {
    progress.throwIfStopped();
    for (const Box& box : boxesOfRange(factor.shape(), first, std::min(count, factor.count() - first))) {
      const Scratch buffer(box.count() * sizeof(float));
      readValues(factor, box, buffer.data<float>());
      allZero &= std::count(buffer.data<float>(), buffer.data<float>() + box.count(), 0.0F) == box.count();
    }
  }
  return allZero;
}

std::string describeScales(const std::vector<int64_t>& ranks, const std::vector<Scale>& scales) {
  if (ranks.empty()) return {};
  if (scales.size() < ranks.size()) return tr("{} · scale unknown", describeRange(tr("rank"), tr("ranks"), ranks));
  std::vector<double> values;
  std::set<std::string> sources;
  for (const Scale& scale : scales) {
    values.push_back(scale.value);
    sources.insert(scale.source);
  }
  return fmt::format("{} · {} ({})", describeRange(tr("rank"), tr("ranks"), ranks),
                     describeRange(tr("scale"), tr("scales"), values), fmt::join(sources, "; "));
}

}  // namespace weighbridge::lora
