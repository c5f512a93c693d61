#include "core/compare/comparison.h"

#include <array>
#include <chrono>
#include <mutex>

#include "core/analysis/gguf_settings.h"
#include "core/analysis/tensor_difference.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/compare/gguf_names.h"
#include "core/edit/quantized.h"
#include "core/io/parallel.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

/// The explanation holds if the values then turn out equal.
void undoConversion(const Comparison& comparison, ComparedPair& pair) {
  const bool isA = !ggufArchitectureOf(comparison.a).empty() &&
                   (ggufArchitectureOf(comparison.b).empty() || comparison.entryA(pair)->name.starts_with("blk."));
  const Checkpoint& gguf = isA ? comparison.a : comparison.b;
  const UndoneConversion undone = undoGgufConversion(gguf, isA ? *comparison.entryA(pair) : *comparison.entryB(pair),
                                                     ggufArchitectureOf(gguf), (isA ? pair.b : pair.a)->shape());
  (isA ? pair.a : pair.b) = undone.tensor;
  pair.remark = undone.remaining;
  if (undone.wasRopePermuted) pair.explanation = {"rope_permuted", tr("rows reordered by GGUF")};
  if (undone.wasTransposed) pair.explanation = {"transposed", tr("transposed by GGUF")};
}

/// All that headers can say. An unchanged status is provisional until the values are read.
ComparedPair pairFromHeaders(const Comparison& comparison, EntryPair entries) {
  ComparedPair pair{entries};
  const Entry* a = comparison.entryA(pair);
  const Entry* b = comparison.entryB(pair);
  if (a) pair.a = a->tensor;
  if (b) pair.b = b->tensor;
  if (entries.by == PairedBy::GgufName) undoConversion(comparison, pair);
  if (!a || !b) {
    pair.status = a ? Status::OnlyA : Status::OnlyB;
  } else if (pair.a->dtype() == DType::Unknown || pair.b->dtype() == DType::Unknown) {
    pair.status = Status::Unreadable;
    pair.remark = (pair.a->dtype() == DType::Unknown ? pair.a : pair.b)->problem();
  } else if (pair.a->shape() != pair.b->shape()) {
    pair.status = Status::Reshaped;
  } else if (a->tensor->dtype() != b->tensor->dtype()) {
    pair.status = Status::Retyped;
  } else {
    pair.status = a->name == b->name ? Status::Same : Status::Renamed;
  }
  return pair;
}

void compareSameShape(ComparedPair& pair, Tolerance tolerance, Progress& progress) {
  if (pair.a->dtype() == pair.b->dtype() && !info(pair.a->dtype()).hasValues) {
    if (!haveSameBytes(pair.a, pair.b, progress)) pair.status = Status::Changed;
    return;
  }
  pair.difference = difference(pair.a, pair.b, tolerance, progress);
  if (pair.difference->maxAbs > 0 || pair.difference->changed > 0) pair.explanation.reset();
  if (pair.difference->changed == 0) return;
  pair.status = Status::Changed;
  if (pair.remark.empty()) pair.explanation = explainChange(pair.a, pair.b, *pair.difference, progress);
}

void compareOtherShapes(ComparedPair& pair, Tolerance tolerance, Progress& progress) {
  pair.explanation.reset();
  if (!whyNoValues(*pair.a).empty() || !whyNoValues(*pair.b).empty()) return;
  if (isTransposed(pair.a, pair.b, progress)) pair.explanation = {"transposed", tr("transposed")};
  const Shape shapeA = pair.a->shape();
  const Shape shapeB = pair.b->shape();
  if (shapeA.empty() || shapeA.size() != shapeB.size() ||
      !std::equal(shapeA.begin() + 1, shapeA.end(), shapeB.begin() + 1)) {
    return;
  }
  const Box shared = Box::whole(std::min(shapeA, shapeB));
  if (shared.count() == 0) return;
  pair.a = sliced(pair.a, shared);
  pair.b = sliced(pair.b, shared);
  progress.expect(pair.a->bytes() + pair.b->bytes());
  pair.difference = difference(pair.a, pair.b, tolerance, progress);
  if (shapeB > shapeA && pair.difference->changed == 0 && pair.difference->maxAbs == 0) {
    pair.explanation = {"rows_added", tr("{} added", counted(shapeB.front() - shapeA.front(), "row"))};
  }
}

void compareValues(ComparedPair& pair, Tolerance tolerance, Progress& progress) {
  try {
    if (isUnchanged(pair.status)) compareSameShape(pair, tolerance, progress);
    if (pair.status == Status::Reshaped) compareOtherShapes(pair, tolerance, progress);
  } catch (const Error& error) {
    pair.explanation.reset();
    pair.remark = error.what();
    if (pair.status != Status::Reshaped) pair.status = Status::Unreadable;
  }
}

void rank(std::vector<ComparedPair>& pairs) {
  std::vector<std::tuple<Status, bool, double, size_t>> keys;
  for (const ComparedPair& pair : pairs) {
    const bool measured = pair.status == Status::Changed && pair.difference;
    keys.emplace_back(pair.status, !measured || !pair.difference->isFiniteOnOneSide(),
                      measured ? -pair.difference->relativeL2() : 0.0, keys.size());
  }
  std::ranges::sort(keys);
  // In place, cycle by cycle: a second list would be the largest thing in memory.
  for (size_t start = 0; start < pairs.size(); ++start) {
    for (size_t at = start;;) {
      const size_t from = std::exchange(std::get<size_t>(keys[at]), at);
      if (from == start) break;
      std::swap(pairs[at], pairs[from]);
      at = from;
    }
  }
}

/// Hands out the finished pairs now and then, and less often the longer that takes.
class PartialReporter {
 public:
  PartialReporter(const Comparison& comparison, const PartialComparison& report)
      : comparison_(comparison), report_(report) {}

  void finished(int64_t index) {
    if (!report_) return;
    std::unique_lock lock(mutex_);
    done_.push_back(index);
    const auto start = Clock::now();
    if (start < next_) return;
    // The other workers go on meanwhile, and none of them reports.
    next_ = Clock::time_point::max();
    const std::vector<int64_t> done = done_;
    lock.unlock();
    Comparison partial{comparison_.a, comparison_.b, comparison_.ignored};
    partial.pending = std::ssize(comparison_.pairs) - std::ssize(done);
    partial.pairs.reserve(done.size());
    for (const int64_t i : done) partial.pairs.push_back(comparison_.pairs[i]);
    rank(partial.pairs);
    report_(std::move(partial));
    lock.lock();
    next_ = Clock::now() + kInterval + 20 * (Clock::now() - start);
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr std::chrono::milliseconds kInterval{200};

  const Comparison& comparison_;
  const PartialComparison& report_;
  std::mutex mutex_;
  std::vector<int64_t> done_;
  Clock::time_point next_ = Clock::now() + kInterval;
};

void measurePairs(Comparison& comparison, Tolerance tolerance, Progress& progress, const PartialComparison& partial) {
  for (const ComparedPair& pair : comparison.pairs) {
    if (isUnchanged(pair.status)) progress.expect(pair.a->bytes() + pair.b->bytes());
  }
  comparison.tolerance = tolerance;
  PartialReporter reporter(comparison, partial);
  // Aliases go second, when the pair they stand for has been measured and remembered.
  for (const bool echoes : {false, true}) {
    parallelFor(std::ssize(comparison.pairs), [&](int64_t index) {
      if (comparison.isEcho(comparison.pairs[index]) != echoes) return;
      compareValues(comparison.pairs[index], tolerance, progress);
      reporter.finished(index);
    });
  }
}

}  // namespace

std::string_view nameOf(Status status) {
  static constexpr std::array<std::string_view, kStatusCount> kNames{"changed", "unreadable", "reshaped", "only_a",
                                                                     "only_b",  "retyped",    "renamed",  "same"};
  return kNames[static_cast<size_t>(status)];
}

const Entry* Comparison::entryA(const ComparedPair& pair) const {
  return pair.entries.a < 0 ? nullptr : &a.entries()[pair.entries.a];
}

const Entry* Comparison::entryB(const ComparedPair& pair) const {
  return pair.entries.b < 0 ? nullptr : &b.entries()[pair.entries.b];
}

const std::string& Comparison::nameOf(const ComparedPair& pair) const {
  return (pair.entries.a < 0 ? entryB(pair) : entryA(pair))->name;
}

int64_t Comparison::countOf(Status status) const {
  return std::ranges::count(pairs, status, &ComparedPair::status);
}

bool Comparison::isEcho(const ComparedPair& pair) const {
  if (!entryA(pair) || !entryB(pair)) return false;
  const int aliases = entryA(pair)->isAlias + entryB(pair)->isAlias;
  return aliases == 2 || (aliases == 1 && pair.entries.by == PairedBy::GgufName);
}

Comparison compare(const Checkpoint& a, const Checkpoint& b, const CompareOptions& options, Progress& progress,
                   const PartialComparison& partial) {
  Comparison result{options.structureOnly ? a : withScalesApplied(a), options.structureOnly ? b : withScalesApplied(b)};
  PairingRules rules = options.rules;
  rules.usesValues = rules.usesValues && !options.structureOnly;
  Pairing pairing = pairEntries(result.a, result.b, rules, progress);
  result.ignored = std::move(pairing.ignored);
  result.pairs.reserve(pairing.pairs.size());
  for (const EntryPair entries : pairing.pairs) result.pairs.push_back(pairFromHeaders(result, entries));
  if (options.structureOnly) {
    for (ComparedPair& pair : result.pairs) pair.explanation.reset();
  } else {
    measurePairs(result, options.tolerance, progress, partial);
  }
  rank(result.pairs);
  return result;
}

Comparison compareTwo(const Checkpoint& a, const Checkpoint& b, EntryPair entries, Tolerance tolerance,
                      Progress& progress) {
  Comparison result{a, b};
  result.pairs = {pairFromHeaders(result, entries)};
  measurePairs(result, tolerance, progress, {});
  return result;
}

}  // namespace weighbridge
