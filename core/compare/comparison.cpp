#include "core/compare/comparison.h"

#include <array>

#include "core/analysis/tensor_difference.h"
#include "core/base/text.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

Status statusFromHeaders(const Entry* a, const Entry* b) {
  if (!a || !b) return a ? Status::OnlyA : Status::OnlyB;
  if (a->tensor->dtype() == DType::Unknown || b->tensor->dtype() == DType::Unknown) return Status::Unreadable;
  if (a->tensor->shape() != b->tensor->shape()) return Status::Reshaped;
  if (a->tensor->dtype() != b->tensor->dtype()) return Status::Retyped;
  return a->name == b->name ? Status::Same : Status::Renamed;
}

bool dependsOnValues(Status status) {
  return status >= Status::Retyped;
}

void compareValues(const TensorPtr& a, const TensorPtr& b, Tolerance tolerance, ComparedPair& pair,
                   Progress& progress) {
  try {
    if (a->dtype() == b->dtype() && !info(a->dtype()).hasValues) {
      if (!haveSameBytes(a, b, progress)) pair.status = Status::Changed;
      return;
    }
    pair.difference = difference(a, b, tolerance, progress);
    if (pair.difference->changed > 0) pair.status = Status::Changed;
  } catch (const Error& error) {
    pair.status = Status::Unreadable;
    pair.problem = error.what();
  }
}

auto rankOf(const ComparedPair& pair) {
  const bool measured = pair.status == Status::Changed && pair.difference;
  return std::tuple(pair.status, !measured || pair.difference->turnedNonFinite == 0,
                    measured ? -pair.difference->relativeL2() : 0.0);
}

std::string describeChange(const Difference& difference) {
  if (difference.turnedNonFinite > 0) return formatExact(difference.turnedNonFinite) + " turned NaN or infinite";
  if (std::isinf(difference.relativeL2())) return "was all zero";
  if (difference.changed == difference.count) return "every element";
  const double share = static_cast<double>(difference.changed) / static_cast<double>(difference.count);
  return share < 0.001 ? counted(difference.changed, "element") : formatShare(share) + " of elements";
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

std::string Comparison::describe(const ComparedPair& pair) const {
  const Entry* first = entryA(pair);
  const Entry* second = entryB(pair);
  switch (pair.status) {
    case Status::Changed:
      return pair.difference ? describeChange(*pair.difference) : "bytes differ";
    case Status::Unreadable:
      return "cannot be compared: " + pair.problem;
    case Status::Reshaped:
      return formatShape(first->tensor->shape()) + " → " + formatShape(second->tensor->shape());
    case Status::OnlyA:
      return "only in A";
    case Status::OnlyB:
      return "only in B";
    case Status::Retyped:
      return fmt::format("{} → {}", info(first->tensor->dtype()).name, info(second->tensor->dtype()).name);
    case Status::Renamed:
      return "renamed to " + second->name;
    case Status::Same:
      break;
  }
  return pair.difference && pair.difference->maxAbs > 0 ? "within tolerance" : "same";
}

std::string Comparison::headline() const {
  const int64_t changed = countOf(Status::Changed);
  if (countOf(Status::Same) == std::ssize(pairs))
    return fmt::format("No difference in {}.", counted(std::ssize(pairs), "tensor"));
  Difference overall;
  int64_t compared = 0;
  for (const ComparedPair& pair : pairs) {
    compared += pair.status == Status::Changed || dependsOnValues(pair.status);
    if (pair.difference && !(entryA(pair)->isAlias && entryB(pair)->isAlias)) overall.merge(*pair.difference);
  }
  if (compared == 0) return "No tensors can be compared by value.";
  if (changed == 0) return fmt::format("No change in the {} that both have.", counted(compared, "tensor"));
  const double change = overall.relativeL2();
  return fmt::format("{} of {} changed{}.", formatExact(changed), counted(compared, "tensor"),
                     std::isnormal(change) ? fmt::format(", by {} overall", formatChange(change)) : "");
}

std::string Comparison::details() const {
  static constexpr std::array<std::pair<Status, std::string_view>, 6> kWords{{{Status::Unreadable, "not readable"},
                                                                              {Status::Reshaped, "reshaped"},
                                                                              {Status::OnlyA, "only in A"},
                                                                              {Status::OnlyB, "only in B"},
                                                                              {Status::Retyped, "retyped"},
                                                                              {Status::Renamed, "renamed"}}};
  std::vector<std::string> counts;
  for (const auto& [status, words] : kWords) {
    if (const int64_t count = countOf(status)) counts.push_back(fmt::format("{} {}", formatExact(count), words));
  }
  std::vector<std::string> sentences;
  if (!counts.empty()) sentences.push_back(fmt::format("{}.", fmt::join(counts, ", ")));
  if (!ignoredInA.empty()) sentences.push_back(fmt::format("Ignored {} in A.", inQuotes(ignoredInA)));
  if (!ignoredInB.empty()) sentences.push_back(fmt::format("Ignored {} in B.", inQuotes(ignoredInB)));
  return fmt::to_string(fmt::join(sentences, " "));
}

Comparison compare(const Checkpoint& a, const Checkpoint& b, const CompareOptions& options, Progress& progress) {
  Pairing pairing = pairByName(a, b);
  Comparison result{a, b, std::move(pairing.ignoredInA), std::move(pairing.ignoredInB)};
  for (const EntryPair entries : pairing.pairs) {
    ComparedPair& pair = result.pairs.emplace_back(ComparedPair{entries});
    const Entry* first = result.entryA(pair);
    const Entry* second = result.entryB(pair);
    pair.status = statusFromHeaders(first, second);
    if (pair.status == Status::Unreadable) {
      pair.problem = (first->tensor->dtype() == DType::Unknown ? first : second)->tensor->problem();
    }
    if (dependsOnValues(pair.status) && !options.structureOnly) {
      progress.expect(first->tensor->bytes() + second->tensor->bytes());
    }
  }
  // Aliases go second, when the pair they stand for has been measured and remembered.
  for (const bool aliases : {false, true}) {
    parallelFor(options.structureOnly ? 0 : std::ssize(result.pairs), [&](int64_t index) {
      ComparedPair& pair = result.pairs[index];
      if (pair.entries.a < 0 || result.entryA(pair)->isAlias != aliases || !dependsOnValues(pair.status)) return;
      compareValues(result.entryA(pair)->tensor, result.entryB(pair)->tensor, options.tolerance, pair, progress);
    });
  }
  std::ranges::stable_sort(result.pairs, {}, rankOf);
  return result;
}

}  // namespace weighbridge
