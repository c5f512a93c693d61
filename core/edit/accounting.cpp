#include "core/edit/accounting.h"

#include "core/analysis/tensor_difference.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/open.h"
#include "core/io/parallel.h"

namespace weighbridge {

Accounting::Accounting(const Checkpoint& source, const Checkpoint& result, const Totals& planned)
    : opened(source.totals().tensors),
      written(planned.tensors - planned.aliases),
      tied(result.totals().tensors - written),
      dropped(std::ssize(result.parts().dropped)) {
  // An entry continues the first of its sources, unless another already does.
  std::vector<char> continued(source.entries().size());
  const auto account = [&](const std::vector<int>& sources) {
    if (sources.empty() || std::exchange(continued[sources.front()], 1)) ++added;
  };
  for (const Entry& entry : result.entries()) account(entry.sources);
  for (const DroppedEntry& entry : result.parts().dropped) {
    account(entry.sources);
    droppedNames[entry.step].push_back(entry.name);
  }
  merged = std::ranges::count(continued, 0);
}

std::string Accounting::headline() const {
  std::string text = tr("{} in", counted(opened, "tensor"));
  if (added > 0) text += tr(", {} added", formatExact(added));
  text += tr(" → {} written", formatExact(written));
  if (tied > 0) text += tr(", {} tied", formatExact(tied));
  if (merged > 0) text += tr(", {} merged", formatExact(merged));
  if (dropped > 0) text += tr(", {} dropped", formatExact(dropped));
  return text;
}

std::vector<std::string> Accounting::drops() const {
  std::vector<std::string> lines;
  lines.reserve(lines.size() + droppedNames.size());
  for (const auto& [step, names] : droppedNames) {
    lines.push_back(tr("Step {} dropped {}: {}.", step + 1, formatExact(std::ssize(names)), listSome(names)));
  }
  return lines;
}

void verifyWritten(const Checkpoint& expected, const Path& written, Progress& progress) {
  const Checkpoint found = openCheckpoint(written);
  const auto fail = [](const Entry& entry, std::string_view what) {
    throw Error("Verification failed: {} {}. Nothing was written.", inQuotes(entry.name), what);
  };
  // A file of one bare array has no place for its name.
  const bool isBare = lowercase(written.extension().string()) == ".npy" && found.entries().size() == 1;
  for (const Entry& entry : found.entries()) {
    // A folder's config may imply a head that the preview does not list.
    if (!isBare && !entry.isAlias && !expected.find(entry.name))
      fail(entry, tr("is in the output and not in the preview"));
  }
  for (const Entry& entry : expected.entries()) progress.expect(2 * entry.tensor->bytes());
  parallelFor(std::ssize(expected.entries()), [&](int64_t i) {
    const Entry& entry = expected.entries()[i];
    const Entry* copy = isBare ? &found.entries().front() : found.find(entry.name);
    if (!copy) fail(entry, tr("is missing from the output"));
    if (!haveSameBytes(entry.tensor, copy->tensor, progress)) fail(entry, tr("differs from the preview"));
  });
}

}  // namespace weighbridge
