#include "core/edit/edit.h"

#include <atomic>
#include <unordered_map>
#include <unordered_set>

#include "core/base/position_index.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/config_upkeep.h"
#include "core/edit/growth_limits.h"
#include "core/edit/recipe.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

void forEachIndexInParallel(int64_t count, Progress& progress, const std::function<void(int64_t)>& visit) {
  constexpr int64_t kNamesPerTask = 8192;
  parallelFor((count + kNamesPerTask - 1) / kNamesPerTask, [&](int64_t task) {
    progress.throwIfStopped();
    for (int64_t i = task * kNamesPerTask; i < std::min(count, (task + 1) * kNamesPerTask); ++i) visit(i);
  });
}

/// Marks the entries that the pattern matches, and says whether there were any.
bool markMatches(const Checkpoint& checkpoint, const Pattern& pattern, std::vector<char>& marks, Progress& progress) {
  if (const auto name = pattern.literal()) {
    const Entry* entry = checkpoint.find(*name);
    if (entry) marks[checkpoint.indexOf(*entry)] = 1;
    return entry != nullptr;
  }
  std::atomic<bool> any = false;
  forEachIndexInParallel(std::ssize(marks), progress, [&](int64_t i) {
    if (!pattern.matches(checkpoint.entries()[i].name)) return;
    marks[i] = 1;
    if (!any) any = true;
  });
  return any;
}

NothingMatched nothingMatches(const Checkpoint& checkpoint, const std::vector<std::string>& patterns) {
  const std::string example =
      checkpoint.entries().empty() ? "" : tr(", such as {}", inQuotes(checkpoint.entries().back().name));
  return NothingMatched("Nothing matches {}. A pattern must cover a whole name{}.", listSome(patterns), example);
}

}  // namespace

Edit::Edit(const Checkpoint& checkpoint, const Step& fields, int position, Progress& jobProgress)
    : input(checkpoint), step(fields), progress(jobProgress), draft(checkpoint.parts()), position_(position) {}

std::vector<int> Edit::matchIn(const Checkpoint& checkpoint, std::string_view fieldName) {
  std::vector<char> marks(checkpoint.entries().size());
  std::vector<std::string> unmatched;
  for (const std::string& pattern : textsOf(field(fieldName))) {
    if (!markMatches(checkpoint, Pattern(pattern), marks, progress)) unmatched.push_back(pattern);
  }
  std::vector<int> entries;
  for (int i = 0; i < std::ssize(marks); ++i) {
    if (marks[i]) entries.push_back(i);
  }
  if (entries.empty()) throw nothingMatches(checkpoint, unmatched);
  if (!unmatched.empty() && !flag("optional")) {
    report(Severity::Warning, "unmatched_pattern", tr("Nothing matches {}.", listSome(unmatched)));
  }
  matched = std::ssize(entries);
  return entries;
}

std::vector<std::pair<int, std::string>> Edit::matchAndName(const Pattern& pattern, const NameTemplate& target) {
  std::vector<std::pair<int, std::string>> named(input.entries().size(), {-1, {}});
  forEachIndexInParallel(std::ssize(named), progress, [&](int64_t i) {
    if (const auto captures = pattern.captures(input.entries()[i].name)) named[i] = {i, target.fill(*captures)};
  });
  std::erase_if(named, [](const auto& pair) { return pair.first < 0; });
  if (named.empty()) throw nothingMatches(input, {pattern.text()});
  for (const auto& [entry, name] : named) {
    if (name.empty())
      throw TensorsError(tr("{} would get an empty name.", inQuotes(input.entries()[entry].name)), {entry});
  }
  matched = std::ssize(named);
  return named;
}

void Edit::replaceTensors(const std::vector<int>& entries, const std::function<TensorPtr(const Entry&)>& change) {
  refuseQuantized(entries);
  std::unordered_map<TensorPtr, TensorPtr> changed;
  for (const int index : entries) {
    Entry& entry = draft.entries[index];
    TensorPtr& replacement = changed[entry.tensor];
    try {
      if (!replacement) replacement = change(entry);
    } catch (const Error& error) {
      throw TensorsError(fmt::format("{}: {}.", inQuotes(entry.name), error.what()), {index});
    }
    entry.tensor = replacement;
  }
}

const Quantization& Edit::quantization() {
  if (!quantization_) quantization_.emplace(input);
  return *quantization_;
}

void Edit::refuseQuantized(const std::vector<int>& entries) {
  for (const int entry : entries) {
    if (entry >= std::ssize(input.entries())) continue;
    const int owner = quantization().ownerOf(entry) < 0 ? entry : quantization().ownerOf(entry);
    const QuantizedWeight* weight = quantization().weightAt(owner);
    if (!weight) continue;
    throw TensorsError(
        tr("{} is quantized, and means something only together with {}. {}", inQuotes(input.entries()[owner].name),
           inQuotes(input.entries()[weight->companions.front().entry].name),
           weight->scale >= 0 ? tr("Cast it first (--dtype BF16), which applies the scales.")
                              : tr("Its values cannot be unpacked, so it can only be kept, dropped or renamed.")),
        {entry});
  }
}

void Edit::mergeInto(int entry, int heir) {
  std::vector<int>& sources = draft.entries[heir].sources;
  // The pieces of a split may be fused again.
  const std::unordered_set<int> known(sources.begin(), sources.end());
  std::ranges::copy_if(input.entries()[entry].sources, std::back_inserter(sources),
                       [&](int source) { return !known.contains(source); });
  consume(entry);
}

void Edit::drop(int entry) {
  draft.dropped.push_back({draft.entries[entry].name, draft.entries[entry].sources, position_});
  consume(entry);
}

void Edit::report(Severity severity, std::string code, std::string_view message, std::string tensor) {
  if (severity == Severity::Warning) warnings.emplace_back(message);
  draft.findings.push_back({severity, std::move(code), aboutStep(position_, step, message), std::move(tensor)});
}

void Edit::refuseCollisions() const {
  const auto nameAt = [&](int index) -> std::string_view { return draft.entries[index].name; };
  const auto describe = [&](int index) {
    return index < std::ssize(input.entries()) ? inQuotes(input.entries()[index].name) : tr("a new tensor");
  };
  PositionIndex<std::string_view> firstWithName(draft.entries.size());
  std::string message;
  std::vector<int> culprits;
  int64_t collisions = 0;
  for (int i = 0; i < std::ssize(draft.entries); ++i) {
    const int first = draft.entries[i].tensor ? firstWithName.insert(i, nameAt) : i;
    if (first == i) continue;
    if (collisions++ == 0) {
      message = tr("{} and {} would both be named {}.", describe(first), describe(i), inQuotes(nameAt(i)));
    }
    for (const int index : {first, i}) {
      if (index < std::ssize(input.entries())) culprits.push_back(index);
    }
  }
  if (collisions > 1) message += tr(" There are {} collisions in all.", formatExact(collisions));
  if (collisions > 0) throw TensorsError(message, std::move(culprits));
}

void Edit::warnOfLostScales() {
  if (!quantization_) return;
  std::vector<std::string> bare;
  for (int i = 0; i < std::ssize(input.entries()); ++i) {
    const QuantizedWeight* weight = quantization_->weightAt(i);
    if (!weight || weight->scale < 0 || draft.entries[i].tensor != input.entries()[i].tensor) continue;
    if (!draft.entries[weight->scale].tensor) bare.push_back(draft.entries[i].name);
  }
  if (bare.empty()) return;
  report(Severity::Warning, "scale_dropped",
         tr("Kept without their scales, so their values are no longer the weights': {}.", listSome(bare)),
         bare.front());
}

Checkpoint Edit::finish() {
  checkGrowth(input, draft);
  warnOfLostScales();
  refuseCollisions();
  std::erase_if(draft.entries, [](const Entry& entry) { return !entry.tensor; });
  keepConfigTrue(input.parts(), draft);
  return Checkpoint(std::move(draft));
}

}  // namespace weighbridge
