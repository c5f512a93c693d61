#include <unordered_set>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/config_upkeep.h"
#include "core/edit/edit.h"
#include "core/edit/rounding.h"
#include "core/edit/steps/steps.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

/// What a cast will do to the entries it matches.
class CastPlan {
 public:
  explicit CastPlan(Edit& edit)
      : edit_(edit),
        dtype_(*parseDType(edit.text("dtype"))),
        overflow_(edit.text("overflow") == "clamp" ? Overflow::Clamp : Overflow::Error) {}

  void add(int index) {
    const Entry& entry = edit_.input.entries()[index];
    const DTypeInfo& type = info(entry.tensor->dtype());
    const QuantizedWeight* weight = edit_.quantization().weightAt(index);
    if (edit_.quantization().ownerOf(index) >= 0) return;
    const bool isFloating = type.kind == DTypeKind::Float || type.kind == DTypeKind::Block;
    if ((weight && weight->scale < 0) || (isFloating && !type.hasValues)) return packed_.push_back(entry.name);
    if (!isFloating || type.dtype == dtype_) return;
    try {
      const TensorPtr values = weight ? edit_.quantization().scaledValues(index) : entry.tensor;
      TensorPtr& cast = castOf_[values];
      if (!cast) cast = castTo(values, dtype_, overflow_);
      casts_.emplace_back(index, cast);
    } catch (const Error& error) {
      throw TensorsError(fmt::format("{}: {}.", inQuotes(entry.name), error.what()), {index});
    }
  }

  void skipWhatOverflows() {
    for (const auto& [index, cast] : casts_) edit_.progress.expect(cast->bytes());
    std::vector<std::string> skipped(casts_.size());
    parallelFor(std::ssize(casts_), [&](int64_t i) {
      auto& [index, cast] = casts_[i];
      if (!cast->problem().empty() || roundingLoss(*cast, edit_.progress).overflows == 0) return;
      skipped[i] = edit_.input.entries()[index].name;
      cast = nullptr;
    });
    std::erase_if(casts_, [](const auto& pair) { return !pair.second; });
    std::erase(skipped, "");
    if (skipped.empty()) return;
    edit_.report(Severity::Warning, "cast_skipped",
                 tr("Not cast, since values are beyond the range of {}: {}.", nameOf(dtype_), listSome(skipped)),
                 skipped.front());
  }

  void carryOut() {
    std::vector<std::string> scaled;
    for (const auto& [index, cast] : casts_) {
      edit_.draft.entries[index].tensor = cast;
      const QuantizedWeight* weight = edit_.quantization().weightAt(index);
      if (!weight) continue;
      scaled.push_back(edit_.input.entries()[index].name);
      for (const Companion& companion : weight->companions) {
        if (edit_.quantization().ownerOf(companion.entry) == index) edit_.mergeInto(companion.entry, index);
      }
    }
    edit_.matched = std::ssize(casts_);
    if (!packed_.empty()) {
      edit_.report(Severity::Warning, "not_cast",
                   tr("Left as they are, with their scales, since they are packed: {}.", listSome(packed_)),
                   packed_.front());
    }
    declareDType(edit_.draft);
    if (scaled.empty()) return;
    edit_.note = tr("Applies the scales of {}", counted(std::ssize(scaled), "FP8 weight"));
    declareDequantized(edit_.draft.config, scaled, anyStaysQuantized());
  }

 private:
  bool anyStaysQuantized() const {
    for (int i = 0; i < std::ssize(edit_.input.entries()); ++i) {
      if (edit_.quantization().weightAt(i) && edit_.draft.entries[i].tensor == edit_.input.entries()[i].tensor)
        return true;
    }
    return false;
  }

  Edit& edit_;
  DType dtype_;
  Overflow overflow_;
  std::unordered_map<TensorPtr, TensorPtr> castOf_;
  std::vector<std::pair<int, TensorPtr>> casts_;
  std::vector<std::string> packed_;
};

/// Tied names that share one scale are cast together, since the first of them to be cast consumes it.
std::vector<int> withSharersOfAScale(Edit& edit, std::vector<int> entries) {
  std::unordered_set<const QuantizedWeight*> weights;
  for (const int index : entries) weights.insert(edit.quantization().weightAt(index));
  weights.erase(nullptr);
  const int64_t matched = std::ssize(entries);
  for (int i = 0; i < std::ssize(edit.input.entries()); ++i) {
    const bool isMatched = std::binary_search(entries.begin(), entries.begin() + matched, i);
    if (!isMatched && weights.contains(edit.quantization().weightAt(i))) entries.push_back(i);
  }
  return entries;
}

void applyCast(Edit& edit) {
  CastPlan plan(edit);
  for (const int index : withSharersOfAScale(edit, edit.match("match"))) plan.add(index);
  if (edit.text("overflow") == "skip") plan.skipWhatOverflows();
  plan.carryOut();
}

std::string summariseCast(const Step& step) {
  const std::string match = summariseMatch(step);
  return tr("{}to {}", match == "*" ? "" : match + " ", nameOf(*parseDType(plainText(fieldOf(step, "dtype")))));
}

}  // namespace

const StepKind& castStep() {
  static const StepKind kKind{
      "cast",
      tr("Cast"),
      tr("Rounds floating tensors to another type, and applies the scales of FP8 weights. Integers are left alone."),
      {{"dtype", tr("To"), FieldType::DType, "BF16"},
       {"match", tr("Match"), FieldType::Patterns, "*", false, "*"},
       {"overflow", tr("Overflow"), FieldType::Choice, "", false, "error", {"error", "clamp", "skip"}}},
      applyCast,
      summariseCast};
  return kKind;
}

}  // namespace weighbridge
