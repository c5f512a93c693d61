#include "ui/tree/tensor_filter.h"

#include <ranges>
#include <unordered_set>

#include "core/base/text.h"
#include "core/kernels/moments.h"

namespace weighbridge::ui {

TensorFilter::TensorFilter(std::string_view text, const Findings& findings) {
  std::string nameWords;
  for (const auto part : std::views::split(text, ' ')) {
    const std::string word(part.begin(), part.end());
    const std::string lower = lowercase(word);
    if (lower.starts_with("dtype:")) {
      addDTypes(lower.substr(6));
    } else if (lower.starts_with("has:")) {
      addProperty(lower.substr(4), findings);
    } else {
      nameWords += word + " ";
    }
  }
  names_ = NameFilter(nameWords);
}

void TensorFilter::addDTypes(std::string_view spellings) {
  std::unordered_set<DType> wanted;
  for (const auto part : std::views::split(spellings, ',')) {
    const std::string spelling(part.begin(), part.end());
    const std::optional<DType> exact = parseDType(spelling);
    for (const DTypeInfo& type : allDTypes()) {
      if (exact ? type.dtype == exact : lowercase(type.name).starts_with(spelling)) wanted.insert(type.dtype);
    }
  }
  if (spellings.empty()) return;
  if (wanted.empty())
    problem_ = tr("There is no type %1.").arg(QString::fromStdString(inQuotes(spellings))).toStdString();
  conditions_.emplace_back([wanted](const Entry& entry) { return wanted.contains(entry.tensor->dtype()); });
}

void TensorFilter::addProperty(std::string_view name, const Findings& findings) {
  const auto isMeant = [name](std::string_view property) { return property.starts_with(name); };
  const auto addCount = [this](int64_t Moments::* count) {
    conditions_.emplace_back([count](const Entry& entry) {
      const auto moments = entry.tensor->memo().find<Moments>();
      return moments && (*moments).*count > 0;
    });
  };
  if (name.empty()) return;
  needsValues_ = true;
  if (isMeant("nans")) {
    addCount(&Moments::nans);
  } else if (isMeant("infinity")) {
    addCount(&Moments::infinities);
  } else if (isMeant("zeros")) {
    addCount(&Moments::zeros);
  } else if (isMeant("tied")) {
    conditions_.emplace_back(&Entry::isAlias);
  } else if (isMeant("findings")) {
    std::unordered_set<std::string_view> named;
    for (const Finding& finding : findings) named.insert(finding.tensor);
    conditions_.emplace_back([named = std::move(named)](const Entry& entry) { return named.contains(entry.name); });
  } else {
    problem_ = tr("After has: comes nan, inf, zeros, tie or finding.").toStdString();
  }
}

bool TensorFilter::accepts(const Entry& entry) const {
  return problem_.empty() && std::ranges::all_of(conditions_, [&](const auto& holds) { return holds(entry); }) &&
         names_.accepts(entry.name);
}

}  // namespace weighbridge::ui
