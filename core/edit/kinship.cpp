#include "core/edit/kinship.h"

#include "core/analysis/tensor_difference.h"
#include "core/base/text.h"
#include "core/base/translation.h"

namespace weighbridge {
namespace {

std::string howValuesDiffer(const TensorPtr& a, const TensorPtr& b, Progress& progress) {
  if (!a->problem().empty() || !b->problem().empty()) return tr("one cannot be read");
  progress.expect(a->bytes() + b->bytes());
  if (!info(a->dtype()).hasValues || !info(b->dtype()).hasValues) {
    return haveSameBytes(a, b, progress) ? "" : tr("their bytes differ");
  }
  const Difference found = difference(a, b, {}, progress);
  if (found.changed == 0) return {};
  return tr("{} of {} differ, by up to {} ({} overall)", formatExact(found.changed), counted(found.count, "element"),
            formatValue(static_cast<double>(found.maxAbs)), formatChange(found.relativeL2()));
}

/// The tensor that this one rearranges, as far back as it has a single input and no place of its own in a file.
const Tensor& storageOf(const Tensor& tensor) {
  const std::vector<TensorPtr> inputs = tensor.inputs();
  return tensor.fileRange() || inputs.size() != 1 ? tensor : storageOf(*inputs.front());
}

bool overlapInAFile(const Tensor& a, const Tensor& b) {
  const auto first = a.fileRange();
  const auto second = b.fileRange();
  return first && second && first->file == second->file && first->offset < second->offset + b.bytes() &&
         second->offset < first->offset + a.bytes();
}

}  // namespace

std::string Kinship::describe() const {
  if (tied) return tr("one tensor");
  if (difference.empty()) return shareStorage ? tr("equal views of one storage") : tr("equal copies");
  return (shareStorage ? tr("different views of one storage: ") : tr("not equal: ")) + difference;
}

Kinship kinshipOf(const TensorPtr& a, const TensorPtr& b, Progress& progress) {
  if (a == b) return {.tied = true};
  return {false, overlapInAFile(storageOf(*a), storageOf(*b)), howValuesDiffer(a, b, progress)};
}

}  // namespace weighbridge
