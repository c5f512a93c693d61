#include "core/edit/cast_preview.h"

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

bool castsSomething(const StepOutcome& outcome) {
  return outcome.step.op == "cast" && outcome.problem.empty() && outcome.matched > 0;
}

struct CastEntry {
  int step;
  const Entry* entry;
  std::optional<RoundingLoss> loss;
};

std::vector<CastEntry> castEntriesOf(const Evaluation& evaluation) {
  std::vector<CastEntry> casts;
  for (int step = 0; step < std::ssize(evaluation.steps); ++step) {
    if (!castsSomething(evaluation.steps[step])) continue;
    const Checkpoint& result = evaluation.steps[step].result;
    for (const int index : result.naturalOrder()) {
      const Entry& entry = result.entries()[index];
      const bool isNew = evaluation.inputOf(step).find(entry.name)->tensor != entry.tensor;
      if (isNew && !entry.isAlias) casts.push_back({step, &entry});
    }
  }
  return casts;
}

}  // namespace

std::string CastPreview::OfStep::describe() const {
  std::string text = loss.overflows == 0
                         ? tr("No overflow")
                         : tr("{} {}, first in {}", counted(loss.overflows, "value"),
                              stopsExport ? tr("out of range") : tr("clamped"), inQuotes(firstOverflowing));
  if (stopsExport) return text + tr(". Choose a wider type, or to clamp or skip.");
  if (loss.flushed > 0) text += ", " + tr("{} to zero", counted(loss.flushed, "value flushes", "values flush"));
  return text + (loss.squaredError == 0 ? tr(", exact") : tr(", error {}", formatChange(loss.relativeError())));
}

CastPreview::CastPreview(Evaluation evaluation, Progress& progress) : evaluation_(std::move(evaluation)) {
  std::vector<CastEntry> casts = castEntriesOf(evaluation_);
  for (const CastEntry& cast : casts) progress.expect(cast.entry->tensor->bytes());
  parallelFor(std::ssize(casts), [&](int64_t i) {
    try {
      casts[i].loss = roundingLoss(*casts[i].entry->tensor, progress);
    } catch (const Error&) {
      casts[i].loss.reset();
    }
  });
  for (const auto& [step, entry, loss] : casts) {
    if (!loss) continue;
    tensors_[entry->tensor] = *loss;
    OfStep& total = steps_[step];
    total.loss.merge(*loss);
    if (loss->overflows == 0 || !total.firstOverflowing.empty()) continue;
    total.firstOverflowing = entry->name;
    total.stopsExport = fieldOf(evaluation_.steps[step].step, "overflow") == "error";
  }
}

bool CastPreview::isNeededFor(const Evaluation& evaluation) {
  return std::ranges::any_of(evaluation.steps, castsSomething);
}

const CastPreview::OfStep* CastPreview::ofStep(int position) const {
  const auto found = steps_.find(position);
  return found == steps_.end() ? nullptr : &found->second;
}

std::optional<RoundingLoss> CastPreview::ofTensor(const TensorPtr& tensor) const {
  std::optional<RoundingLoss> total;
  if (const auto found = tensors_.find(tensor); found != tensors_.end()) return found->second;
  for (const TensorPtr& input : tensor->inputs()) {
    const auto loss = ofTensor(input);
    if (loss && !total) total.emplace();
    if (loss) total->merge(*loss);
  }
  return total;
}

}  // namespace weighbridge
