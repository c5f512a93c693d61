#include "core/analysis/tie_checks.h"

#include <map>

#include "core/analysis/tensor_difference.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/tied_head.h"
#include "core/io/values.h"
#include "core/kernels/moments.h"

namespace weighbridge {
namespace {

bool isMeasuredWeight(const Tensor& tensor) {
  return tensor.memo().find<Moments>() && info(tensor.dtype()).kind != DTypeKind::Integer && tensor.count() > 0;
}

void checkConfiguredTie(const Checkpoint& checkpoint, Progress& progress, Findings& findings) {
  const HeadAndEmbedding found = findHeadAndEmbedding(checkpoint.parts());
  if (tieFlag(checkpoint.config()) != true || found.head < 0 || found.tied) return;
  const Entry& head = checkpoint.entries()[found.head];
  const Entry& embedding = checkpoint.entries()[found.embedding];
  if (!isMeasuredWeight(*head.tensor) || !isMeasuredWeight(*embedding.tensor)) return;
  std::string how = tr("in shape");
  if (head.tensor->shape() == embedding.tensor->shape()) {
    progress.expect(head.tensor->bytes() + embedding.tensor->bytes());
    const int64_t changed = difference(embedding.tensor, head.tensor, {}, progress).changed;
    if (changed == 0) return;
    how = tr("in {}", counted(changed, "element"));
  }
  findings.push_back({Severity::Error, "tie_conflict",
                      tr("config.json ties it to {}, but the two differ {}. Some loaders will overwrite the "
                         "head. Set tie_word_embeddings to false, or drop the one that is stale.",
                         inQuotes(embedding.name), how),
                      head.name});
}

/// Tensors that agree in shape, type, range and zeros, each group in natural order.
std::vector<std::vector<const Entry*>> lookalikes(const Checkpoint& checkpoint) {
  std::map<std::tuple<long double, long double, int64_t, DType, Shape>, std::vector<const Entry*>> groups;
  for (const int index : checkpoint.naturalOrder()) {
    const Entry& entry = checkpoint.entries()[index];
    const Tensor& tensor = *entry.tensor;
    if (entry.isAlias || tensor.rank() != 2 || !isMeasuredWeight(tensor)) continue;
    const Moments moments = *tensor.memo().find<Moments>();
    if (moments.min < moments.max) {
      groups[{moments.min, moments.max, moments.zeros, tensor.dtype(), tensor.shape()}].push_back(&entry);
    }
  }
  std::vector<std::vector<const Entry*>> alike;
  for (auto& [key, group] : groups) {
    if (group.size() > 1) alike.push_back(std::move(group));
  }
  return alike;
}

/// A few values from the middle, which tell most lookalikes apart without reading them.
std::string middleValuesOf(const Tensor& matrix) {
  const Box box{{matrix.shape()[0] / 2, 0}, {1, std::min<int64_t>(matrix.shape()[1], 32)}};
  std::vector<float> values(box.count());
  readValues(matrix, box, values.data());
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(float)};
}

void checkCopies(const std::vector<const Entry*>& group, Progress& progress, Findings& findings) {
  // Bounds the work where many tensors differ in a few elements only.
  constexpr size_t kMostOriginals = 8;
  std::map<std::string, std::vector<const Entry*>> originalsLike;
  for (const Entry* entry : group) {
    progress.throwIfStopped();
    std::vector<const Entry*>& originals = originalsLike[middleValuesOf(*entry->tensor)];
    const auto original = std::ranges::find_if(originals, [&](const Entry* candidate) {
      progress.expect(2 * entry->tensor->bytes());
      return haveSameBytes(candidate->tensor, entry->tensor, progress);
    });
    if (original != originals.end()) {
      findings.push_back({Severity::Note, "could_be_tied",
                          tr("Equal to {}. Tying the two would save {}.", inQuotes((*original)->name),
                             formatBytes(entry->tensor->bytes())),
                          entry->name});
    } else if (originals.size() < kMostOriginals) {
      originals.push_back(entry);
    }
  }
}

}  // namespace

Findings checkTies(const Checkpoint& checkpoint, Progress& progress) {
  Findings findings;
  checkConfiguredTie(checkpoint, progress, findings);
  for (const auto& group : lookalikes(checkpoint)) checkCopies(group, progress, findings);
  return findings;
}

}  // namespace weighbridge
