#include "core/edit/fit.h"

#include <unordered_map>

#include "core/base/text.h"
#include "core/base/translation.h"

namespace weighbridge {
namespace {

/// For each tensor of the reference, the entry that loads into it: the one named as it is stored, if that fits.
std::unordered_map<TensorPtr, int> suppliersOf(const Fit& fit) {
  std::unordered_map<TensorPtr, int> suppliers;
  for (const bool aliases : {false, true}) {
    for (const Entry& wanted : fit.reference.entries()) {
      const Entry* entry = wanted.isAlias == aliases ? fit.checkpoint.find(wanted.name) : nullptr;
      if (entry && entry->tensor->shape() == wanted.tensor->shape()) {
        suppliers.try_emplace(wanted.tensor, fit.checkpoint.indexOf(*entry));
      }
    }
  }
  return suppliers;
}

}  // namespace

Fit::Fit(Checkpoint candidate, Checkpoint model) : checkpoint(std::move(candidate)), reference(std::move(model)) {
  for (const Entry& entry : checkpoint.entries()) {
    const Entry* wanted = reference.find(entry.name);
    statuses.push_back(!wanted                                            ? FitStatus::Unexpected
                       : wanted->tensor->shape() == entry.tensor->shape() ? FitStatus::Fits
                                                                          : FitStatus::Mismatched);
  }
  const auto suppliers = suppliersOf(*this);
  for (const int index : reference.naturalOrder()) {
    const Entry& wanted = reference.entries()[index];
    if (checkpoint.find(wanted.name)) continue;
    const auto supplier = suppliers.find(wanted.tensor);
    supplier == suppliers.end() ? missing.push_back(index) : restored.push_back({index, supplier->second});
  }
}

int64_t Fit::countOf(FitStatus status) const {
  if (status == FitStatus::Missing) return std::ssize(missing);
  return std::ranges::count(statuses, status) + (status == FitStatus::Fits ? std::ssize(restored) : 0);
}

std::vector<std::string> Fit::namesOf(FitStatus status) const {
  std::vector<std::string> names;
  if (status == FitStatus::Missing) {
    for (const int index : missing) names.push_back(reference.entries()[index].name);
  }
  for (const int index : checkpoint.naturalOrder()) {
    if (statuses[index] == status) names.push_back(checkpoint.entries()[index].name);
  }
  return names;
}

std::string Fit::describeMismatch(const Entry& entry) const {
  return tr("{} is {}, where the reference has {}", inQuotes(entry.name), formatShape(entry.tensor->shape()),
            formatShape(reference.find(entry.name)->tensor->shape()));
}

Findings Fit::findings() const {
  Findings all;
  for (const std::string& name : namesOf(FitStatus::Missing)) {
    all.push_back({Severity::Error, "missing", tr("{} is in the reference, and missing here.", inQuotes(name)), name});
  }
  for (const std::string& name : namesOf(FitStatus::Mismatched)) {
    all.push_back({Severity::Error, "mismatched", describeMismatch(*checkpoint.find(name)) + ".", name});
  }
  for (const std::string& name : namesOf(FitStatus::Unexpected)) {
    all.push_back({Severity::Warning, "unexpected", tr("{} has no place in the reference.", inQuotes(name)), name});
  }
  return all;
}

std::vector<std::pair<int, int>> pairsTiedByReference(const Fit& fit) {
  std::vector<std::pair<int, int>> pairs;
  if (fit.reference.totals().aliases == 0) return pairs;
  const auto suppliers = suppliersOf(fit);
  for (int i = 0; i < std::ssize(fit.statuses); ++i) {
    if (fit.statuses[i] != FitStatus::Fits) continue;
    const int supplier = suppliers.at(fit.reference.find(fit.checkpoint.entries()[i].name)->tensor);
    if (supplier != i) pairs.emplace_back(i, supplier);
  }
  return pairs;
}

}  // namespace weighbridge
