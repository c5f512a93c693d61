#include <map>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/edit.h"
#include "core/edit/splice.h"
#include "core/edit/steps/steps.h"

namespace weighbridge {
namespace {

/// For each new name, the entry that each pattern gives it.
std::map<std::string, std::vector<int>> setsToFuse(Edit& edit) {
  const std::vector<std::string> patterns = textsOf(edit.field("from"));
  const auto nameAt = [&](int entry) { return inQuotes(edit.input.entries()[entry].name); };
  edit.refuseQuantized(edit.match("from"));
  std::map<std::string, std::vector<int>> sets;
  std::vector<char> used(edit.input.entries().size());
  for (size_t part = 0; part < patterns.size(); ++part) {
    const Pattern pattern(patterns[part]);
    const NameTemplate target(edit.text("to"), pattern);
    for (int entry = 0; entry < std::ssize(used); ++entry) {
      const auto captures = pattern.captures(edit.input.entries()[entry].name);
      if (!captures) continue;
      if (std::exchange(used[entry], 1))
        throw TensorsError(tr("{} matches two of the patterns.", nameAt(entry)), {entry});
      const auto set = sets.try_emplace(target.fill(*captures), patterns.size(), -1).first;
      if (const int other = std::exchange(set->second[part], entry); other >= 0) {
        throw TensorsError(
            tr("{} and {} would be the same part of {}.", nameAt(other), nameAt(entry), inQuotes(set->first)),
            {other, entry});
      }
    }
  }
  for (auto& [name, entries] : sets) {
    const auto gap = std::ranges::find(entries, -1) - entries.begin();
    if (name.empty()) throw Error("The result needs a name.");
    if (std::erase(entries, -1) == 0) continue;
    throw TensorsError(tr("{} has no partner that matches {}.", nameAt(entries.front()), inQuotes(patterns[gap])),
                       entries);
  }
  return sets;
}

void applyFuse(Edit& edit) {
  std::map<std::vector<TensorPtr>, TensorPtr> made;
  for (const auto& [name, entries] : setsToFuse(edit)) {
    std::vector<TensorPtr> parts;
    for (const int entry : entries) parts.push_back(edit.input.entries()[entry].tensor);
    TensorPtr& whole = made[parts];
    try {
      if (!whole) whole = fused(parts, axisOf(*parts.front(), edit.integer("axis")), edit.integer("groups"));
    } catch (const Error& error) {
      throw TensorsError(fmt::format("{}: {}.", inQuotes(name), error.what()), entries);
    }
    edit.draft.entries[entries.front()].name = name;
    edit.draft.entries[entries.front()].tensor = whole;
    for (const int entry : std::span(entries).subspan(1)) edit.mergeInto(entry, entries.front());
  }
  edit.note = tr("Makes {}", counted(std::ssize(made), "tensor"));
}

std::vector<TensorPtr> partsOf(const Edit& edit, const TensorPtr& whole, int64_t count) {
  const int axis = axisOf(*whole, edit.integer("axis"));
  const int64_t length = whole->shape()[axis];
  const Json& sizes = edit.field("sizes");
  if (sizes.is_null() && length % count != 0) {
    throw Error("{} along axis {} cannot be cut into {} equal parts; give 'sizes'", length, axis, count);
  }
  return splitInto(whole, axis, sizes.is_null() ? Shape(count, length / count) : sizes.get<Shape>(),
                   edit.integer("groups"));
}

void applySplit(Edit& edit) {
  const Pattern from(edit.text("from"));
  std::vector<NameTemplate> targets;
  for (const std::string& target : textsOf(edit.field("to"))) targets.emplace_back(target, from);
  if (targets.empty()) throw Error("'to' needs a name for each part.");
  if (const Json& sizes = edit.field("sizes"); !sizes.is_null() && sizes.size() != targets.size()) {
    throw Error("'to' has {} and 'sizes' has {}.", counted(std::ssize(targets), "name"),
                counted(std::ssize(sizes), "size"));
  }
  const std::vector<int> entries = edit.match("from");
  // Each first part takes the place of the whole.
  std::unordered_map<TensorPtr, std::vector<TensorPtr>> made;
  edit.replaceTensors(entries, [&](const Entry& entry) {
    return (made[entry.tensor] = partsOf(edit, entry.tensor, std::ssize(targets))).front();
  });
  for (const int index : entries) {
    const Entry& whole = edit.input.entries()[index];
    const auto captures = *from.captures(whole.name);
    for (size_t part = 0; part < targets.size(); ++part) {
      Entry& entry = part == 0 ? edit.draft.entries[index] : edit.draft.entries.emplace_back(whole);
      entry.name = targets[part].fill(captures);
      entry.tensor = made[whole.tensor][part];
      if (entry.name.empty()) throw Error("Each part needs a name.");
    }
  }
}

std::string summariseSplice(const Step& step) {
  const Json& groups = fieldOf(step, "groups");
  return fmt::format("{} → {}{}", fmt::join(textsOf(fieldOf(step, "from")), " + "),
                     fmt::join(textsOf(fieldOf(step, "to")), ", "),
                     groups == 1 ? "" : tr(", in {}", counted(groups.get<int64_t>(), "group")));
}

}  // namespace

const StepKind& fuseStep() {
  static const StepKind kKind{"fuse",
                              tr("Fuse"),
                              tr("Joins each set of matches along an axis. With groups, their pieces are interleaved."),
                              {{"from", tr("From"), FieldType::Patterns, "*.q.weight, *.k.weight, *.v.weight"},
                               {"to", tr("To"), FieldType::Text, "*.qkv.weight"},
                               {"axis", tr("Axis"), FieldType::Integer, "0", false, 0},
                               {"groups", tr("Groups"), FieldType::Integer, "1", false, 1}},
                              applyFuse,
                              summariseSplice};
  return kKind;
}

const StepKind& splitStep() {
  static const StepKind kKind{"split",
                              tr("Split"),
                              tr("Cuts each match into parts along an axis: the inverse of fuse."),
                              {{"from", tr("From"), FieldType::Pattern, "*.qkv.weight"},
                               {"to", tr("To"), FieldType::Texts, "*.q.weight, *.k.weight, *.v.weight"},
                               {"axis", tr("Axis"), FieldType::Integer, "0", false, 0},
                               {"sizes", tr("Sizes"), FieldType::Integers, tr("equal, or 2048, 256, 256"), false},
                               {"groups", tr("Groups"), FieldType::Integer, "1", false, 1}},
                              applySplit,
                              summariseSplice};
  return kKind;
}

}  // namespace weighbridge
