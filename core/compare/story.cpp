#include "core/compare/story.h"

#include <array>
#include <map>
#include <set>

#include "core/analysis/roles.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

using Phrases = std::vector<std::string>;

/// "a, b and c"; past `most`, "a, b and 7 more".
std::string enumerate(Phrases phrases, size_t most = 4) {
  if (phrases.size() > most) {
    const size_t left = phrases.size() - most + 1;
    phrases.resize(most - 1);
    phrases.push_back(tr("{} more", left));
  }
  if (phrases.size() < 2) return phrases.empty() ? "" : phrases.front();
  return tr("{} and {}", fmt::join(phrases.begin(), phrases.end() - 1, ", "), phrases.back());
}

std::string joinSentences(Phrases sentences) {
  std::erase(sentences, "");
  return fmt::to_string(fmt::join(sentences, " "));
}

std::string typeChangeOf(const Comparison& comparison, const ComparedPair& pair) {
  const DType a = comparison.entryA(pair)->tensor->dtype();
  const DType b = comparison.entryB(pair)->tensor->dtype();
  return a == b || a == DType::Unknown || b == DType::Unknown ? "" : fmt::format("{} → {}", nameOf(a), nameOf(b));
}

std::string describeChange(const Comparison& comparison, const ComparedPair& pair) {
  if (!pair.difference) return tr("bytes differ");
  const Difference& difference = *pair.difference;
  if (difference.turnedNonFinite > 0) return tr("{} turned NaN or Inf", formatExact(difference.turnedNonFinite));
  if (difference.turnedFinite > 0) return tr("{} NaN or Inf in A", formatExact(difference.turnedFinite));
  if (std::isinf(difference.relativeL2())) return tr("was all zero");
  if (difference.squaresB == 0 && difference.squaresA > 0) return tr("is now all zero");
  if (std::string types = typeChangeOf(comparison, pair); !types.empty()) {
    // Quantizing changes values. A plain cast has an explanation of its own, so here something else has changed them.
    const auto isQuantized = [](const Entry* entry) { return info(entry->tensor->dtype()).kind == DTypeKind::Block; };
    if (isQuantized(comparison.entryA(pair)) || isQuantized(comparison.entryB(pair))) return types;
    return tr("changed, now {}", nameOf(comparison.entryB(pair)->tensor->dtype()));
  }
  if (difference.changed == difference.count) return tr("every element");
  const double share = static_cast<double>(difference.changed) / static_cast<double>(difference.count);
  return share < 0.001 ? counted(difference.changed, "element") : tr("{} of elements", formatShare(share));
}

std::string describeReshaping(const Comparison& comparison, const ComparedPair& pair) {
  const Shape& a = comparison.entryA(pair)->tensor->shape();
  const Shape& b = comparison.entryB(pair)->tensor->shape();
  if (!pair.difference) return formatShape(a) + " → " + formatShape(b);
  return tr("{} {}, the rest {}", counted(std::abs(b.front() - a.front()), "row"), b > a ? tr("added") : tr("removed"),
            pair.difference->changed > 0 ? tr("changed") : tr("the same"));
}

std::string describeValues(const Comparison& comparison) {
  if (comparison.countOf(Status::Same) == std::ssize(comparison.pairs)) {
    return tr("No difference in {}.", counted(std::ssize(comparison.pairs), "tensor"));
  }
  const int64_t changed = comparison.countOf(Status::Changed);
  Difference overall;
  int64_t compared = 0;
  for (const ComparedPair& pair : comparison.pairs) {
    compared += pair.status == Status::Changed || isUnchanged(pair.status);
    if (pair.difference && pair.remark.empty() && !comparison.isEcho(pair)) overall.merge(*pair.difference);
  }
  const bool allWereRead = comparison.countOf(Status::Unreadable) == 0;
  if (compared == 0) return allWereRead ? tr("No tensor has a partner of its shape.") : "";
  if (changed == 0 && !allWereRead) return tr("No change in the {} that can.", formatExact(compared));
  if (changed == 0) return tr("No change in the {} that both have.", counted(compared, "tensor"));
  const double change = overall.relativeL2();
  return tr("{} of {} changed{}.", formatExact(changed), counted(compared, "tensor"),
            std::isnormal(change) ? tr(", by {} overall", formatChange(change)) : "");
}

std::string headlineOf(const Comparison& comparison) {
  const int64_t unread = comparison.countOf(Status::Unreadable);
  return joinSentences(
      {unread > 0 ? tr("{} cannot be compared.", counted(unread, "tensor")) : "", describeValues(comparison)});
}

/// "0–3, 7".
std::string formatRanges(const std::vector<int64_t>& numbers) {
  Phrases ranges;
  for (size_t first = 0, last = 0; first < numbers.size(); first = ++last) {
    while (last + 1 < numbers.size() && numbers[last + 1] == numbers[last] + 1) ++last;
    ranges.push_back(first == last ? fmt::to_string(numbers[first])
                                   : fmt::format("{}–{}", numbers[first], numbers[last]));
  }
  if (ranges.size() > 6) ranges = {ranges[0], ranges[1], ranges[2], "…", ranges.back()};
  return fmt::to_string(fmt::join(ranges, ", "));
}

/// Names the whole layers, and beyond them the whole roles, in which nothing changed.
std::string describeFrozen(const Comparison& comparison) {
  static const std::map<Role, std::string> kRoleWords{
      {Role::Embedding, tr("the embeddings")},     {Role::Norm, tr("the norms")},
      {Role::Attention, tr("the attention")},      {Role::Mlp, tr("the MLPs")},
      {Role::Experts, tr("the experts")},          {Role::Head, tr("the head")},
      {Role::Convolution, tr("the convolutions")}, {Role::StateSpace, tr("the state-space layers")}};
  std::map<std::string_view, std::map<int64_t, bool>> layerChanged;
  for (const ComparedPair& pair : comparison.pairs) {
    const auto layer = pair.a && pair.b ? splitAtLayer(comparison.nameOf(pair)) : std::nullopt;
    if (layer) layerChanged[layer->stack][layer->layer] |= !isUnchanged(pair.status);
  }
  std::map<Role, bool> roleChanged;
  for (const ComparedPair& pair : comparison.pairs) {
    const auto layer = splitAtLayer(comparison.nameOf(pair));
    if (!pair.a || !pair.b || comparison.isEcho(pair) || (layer && !layerChanged[layer->stack][layer->layer])) continue;
    roleChanged[roleOf(comparison.nameOf(pair))] |= !isUnchanged(pair.status);
  }
  Phrases frozen;
  for (const auto& [stack, layers] : layerChanged) {
    std::vector<int64_t> numbers;
    for (const auto& [layer, changed] : layers) {
      if (!changed) numbers.push_back(layer);
    }
    if (numbers.empty()) continue;
    frozen.push_back(fmt::format("{} {}{}", numbers.size() > 1 ? tr("layers") : tr("layer"), formatRanges(numbers),
                                 layerChanged.size() > 1 ? tr(" of {}", stack.substr(0, stack.size() - 1)) : ""));
  }
  for (const auto& [role, changed] : roleChanged) {
    if (!changed && kRoleWords.contains(role)) frozen.emplace_back(kRoleWords.at(role));
  }
  return frozen.empty() ? "" : tr("Unchanged: {}.", enumerate(frozen));
}

std::string describeTypes(const Comparison& comparison) {
  std::map<DType, int64_t> counts;
  for (const ComparedPair& pair : comparison.pairs) {
    if (pair.a && pair.b && !typeChangeOf(comparison, pair).empty()) ++counts[comparison.entryB(pair)->tensor->dtype()];
  }
  std::vector<std::pair<DType, int64_t>> ordered(counts.begin(), counts.end());
  std::ranges::stable_sort(ordered, std::greater(), &std::pair<DType, int64_t>::second);
  Phrases phrases;
  for (const auto& [dtype, count] : ordered) phrases.push_back(tr("{} to {}", formatExact(count), nameOf(dtype)));
  return phrases.empty() ? "" : tr("Converted {}.", enumerate(phrases, 5));
}

/// By module, so that a weight and its bias are one mention, and so are its repeats in other layers.
std::string describeGroup(const Comparison& comparison, std::string_view title,
                          const std::function<bool(const ComparedPair&)>& belongs) {
  Phrases modules;
  std::vector<const ComparedPair*> members;
  std::map<std::string, size_t> positions;
  for (const ComparedPair& pair : comparison.pairs) {
    if (!belongs(pair)) continue;
    const std::string& name = comparison.nameOf(pair);
    const bool isParameter = name.ends_with(".weight") || name.ends_with(".bias");
    const std::string module = fmt::format("{:.100}", isParameter ? name.substr(0, name.rfind('.')) : name);
    const auto [known, isNew] = positions.emplace(withoutNumbers(module), modules.size());
    if (isNew) modules.push_back(module);
    if (modules[known->second] != module) modules[known->second] = known->first;
    members.push_back(&pair);
  }
  if (members.size() == 1 && members[0]->status == Status::Reshaped)
    modules[0] += " (" + describePair(comparison, *members[0]) + ")";
  return modules.empty() ? "" : fmt::format("{}: {}.", title, enumerate(modules));
}

/// The tensors that have several names, of which at least one has a partner.
std::set<const Tensor*> tiedAndPaired(const Comparison& comparison) {
  std::set<const Tensor*> tied;
  for (const Checkpoint* side : {&comparison.a, &comparison.b}) {
    for (const Entry& entry : side->entries()) {
      if (entry.isAlias) tied.insert(entry.tensor.get());
    }
  }
  std::set<const Tensor*> paired;
  for (const ComparedPair& pair : comparison.pairs) {
    if (tied.empty() || pair.status == Status::OnlyA || pair.status == Status::OnlyB) continue;
    for (const Entry* entry : {comparison.entryA(pair), comparison.entryB(pair)}) {
      if (entry && tied.contains(entry->tensor.get())) paired.insert(entry->tensor.get());
    }
  }
  return paired;
}

/// A second name that the other side lacks is no loss of weights, so those are told apart.
std::string describeUnpaired(const Comparison& comparison) {
  const std::set<const Tensor*> held = tiedAndPaired(comparison);
  const auto group = [&](std::string_view title, Status status, bool isSecondName) {
    return describeGroup(comparison, title, [&](const ComparedPair& pair) {
      if (pair.status != status) return false;
      const Entry* entry = status == Status::OnlyA ? comparison.entryA(pair) : comparison.entryB(pair);
      return held.contains(entry->tensor.get()) == isSecondName;
    });
  };
  return joinSentences({group(tr("Only in A"), Status::OnlyA, false), group(tr("Only in B"), Status::OnlyB, false),
                        group(tr("Tied names only in A"), Status::OnlyA, true),
                        group(tr("Tied names only in B"), Status::OnlyB, true)});
}

std::string describePairing(const Comparison& comparison) {
  std::map<PairedBy, int64_t> counts;
  for (const ComparedPair& pair : comparison.pairs) ++counts[pair.entries.by];
  Phrases ways;
  if (counts[PairedBy::Rule] > 0) ways.push_back(tr("{} by your rules", formatExact(counts[PairedBy::Rule])));
  if (counts[PairedBy::Prefix] > 0)
    ways.push_back(tr("{} without {}", formatExact(counts[PairedBy::Prefix]), listSome(comparison.ignored)));
  if (counts[PairedBy::GgufName] > 0) ways.push_back(tr("{} by GGUF's names", formatExact(counts[PairedBy::GgufName])));
  if (counts[PairedBy::Values] > 0) ways.push_back(tr("{} by equal values", formatExact(counts[PairedBy::Values])));
  return ways.empty() ? "" : tr("Paired {}.", enumerate(ways));
}

using Settings = std::map<std::string, const Json*>;

void flattenSettings(const std::string& key, const Json& value, Settings& settings) {
  if (!value.is_object() || value.empty()) return void(settings.emplace(key, &value));
  for (const auto& [name, inner] : value.items())
    flattenSettings(key.empty() ? name : fmt::format("{}.{}", key, name), inner, settings);
}

void addSettingChanges(const char* source, const Settings& a, const Settings& b, std::vector<SettingChange>& changes) {
  for (const auto& [key, value] : a) {
    const auto other = b.find(key);
    if (other == b.end()) {
      changes.push_back({source, key, abbreviate(*value)});
    } else if (*value != *other->second && plainText(*value) != plainText(*other->second)) {
      changes.push_back({source, key, abbreviate(*value), abbreviate(*other->second)});
    }
  }
  for (const auto& [key, value] : b) {
    if (!a.contains(key)) changes.push_back({source, key, std::nullopt, abbreviate(*value)});
  }
}

}  // namespace

std::string describePair(const Comparison& comparison, const ComparedPair& pair) {
  if (pair.explanation) return pair.explanation->text;
  switch (pair.status) {
    case Status::Changed:
      return pair.remark.empty() ? describeChange(comparison, pair) : pair.remark;
    case Status::Unreadable:
      return tr("cannot be compared: {}", pair.remark);
    case Status::Reshaped:
      return describeReshaping(comparison, pair);
    case Status::OnlyA:
      return tr("only in A");
    case Status::OnlyB:
      return tr("only in B");
    default:
      break;
  }
  const std::string values = pair.difference && pair.difference->maxAbs > 0 ? tr("within tolerance") : tr("same");
  if (pair.status == Status::Retyped) return fmt::format("{}, {}", values, typeChangeOf(comparison, pair));
  return pair.status == Status::Renamed ? tr("{}, as {}", values, comparison.entryB(pair)->name) : values;
}

std::string Story::text() const {
  return joinSentences({headline, details, pairing});
}

Story storyOf(const Comparison& comparison) {
  const auto withStatus = [&](std::string_view title, Status status) {
    return describeGroup(comparison, title, [status](const ComparedPair& pair) { return pair.status == status; });
  };
  const auto turnedNonFinite = [](const ComparedPair& pair) {
    return pair.difference && pair.difference->turnedNonFinite > 0;
  };
  const auto turnedFinite = [](const ComparedPair& pair) {
    return pair.difference && pair.difference->turnedFinite > 0;
  };
  return {headlineOf(comparison),
          joinSentences({describeGroup(comparison, tr("Turned NaN or infinite"), turnedNonFinite),
                         describeGroup(comparison, tr("NaN or infinite only in A"), turnedFinite),
                         comparison.countOf(Status::Changed) > 0 ? describeFrozen(comparison) : "",
                         describeTypes(comparison), withStatus(tr("Not readable"), Status::Unreadable),
                         withStatus(tr("Reshaped"), Status::Reshaped), describeUnpaired(comparison)}),
          describePairing(comparison)};
}

std::vector<SettingChange> settingChanges(const Checkpoint& a, const Checkpoint& b) {
  std::array<Settings, 2> configs;
  std::array<Settings, 2> metadata;
  for (const int side : {0, 1}) {
    const Checkpoint& checkpoint = side == 0 ? a : b;
    if (!checkpoint.config().empty()) flattenSettings("", checkpoint.config(), configs[side]);
    for (const MetadataEntry& entry : checkpoint.metadata()) flattenSettings(entry.key, *entry.value, metadata[side]);
  }
  std::vector<SettingChange> changes;
  addSettingChanges("config", configs[0], configs[1], changes);
  addSettingChanges("metadata", metadata[0], metadata[1], changes);
  return changes;
}

}  // namespace weighbridge
