#include "core/edit/lora/audit.h"

#include <cmath>
#include <unordered_set>

#include "core/base/scratch.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/writing.h"
#include "core/io/chunks.h"
#include "core/kernels/bits.h"
#include "core/kernels/decode.h"
#include "core/kernels/encode.h"

namespace weighbridge::lora {
namespace {

struct RememberedTally {
  DType dtype;
  UpdateTally tally;
};

/// Earlier merges come first.
void collectMerges(const TensorPtr& tensor, const Entry& entry, std::unordered_set<TensorPtr>& seen, Audit& audit) {
  const std::vector<TensorPtr> inputs = tensor->inputs();
  if (inputs.empty() || !seen.insert(tensor).second) return;
  for (const TensorPtr& input : inputs) collectMerges(input, entry, seen, audit);
  if (auto record = tensor->memo().find<MergeRecord>()) {
    audit.push_back({std::move(record), tensor, entry.name, entry.tensor->dtype()});
  }
}

/// `values` as they would be read back from `dtype`; `room` holds them if they change.
const float* roundedTo(DType dtype, const float* values, int64_t count, float* room) {
  if (info(dtype).blockBytes >= 4) return values;
  alignas(64) std::array<std::byte, 2 * kKernelSpan> stored;
  encode(dtype, values, count, stored.data());
  decode(dtype, stored.data(), count, room);
  return room;
}

UpdateTally tallyBox(const AuditRow& row, const Box& box) {
  const int64_t count = roundUpToVectorStep(box.count());
  const Scratch buffer((2 * count + 3 * kKernelSpan) * sizeof(float));
  float* before = buffer.data<float>();
  float* other = before + count;
  float* derived = other + count;
  const MergeRecord& record = *row.record;
  record.before->read(box, buffer.data());
  (record.update ? record.update : row.after)->read(box, reinterpret_cast<std::byte*>(other));
  for (float* values : {before, other}) std::fill(values + box.count(), values + count, 0.0F);

  UpdateTally tally;
  for (int64_t first = 0; first < count; first += kKernelSpan) {
    const int64_t length = std::min(kKernelSpan, count - first);
    const float* weight = before + first;
    const float* known = other + first;
    addScaled(known, weight, record.update ? 1 : -1, length, derived);
    const float* after = record.update ? derived : known;
    tally.merge(tallyUpdate(
        {weight, record.update ? known : derived, roundedTo(row.dtype, weight, length, derived + kKernelSpan),
         roundedTo(row.dtype, after, length, derived + 2 * kKernelSpan)},
        length));
  }
  return tally;
}

/// A few rows from each of a few places.
UpdateTally tallySample(const AuditRow& row) {
  constexpr int64_t kPlaces = 2;
  const Shape& shape = row.after->shape();
  const Shape extent = rowMajorTile(shape, kKernelSpan);
  UpdateTally tally;
  for (int64_t place = 0; place < kPlaces; ++place) {
    tally.merge(tallyBox(row, {{(shape[0] - extent[0]) * (2 * place + 1) / (2 * kPlaces), 0}, extent}));
  }
  return tally;
}

UpdateTally tallyWhole(const AuditRow& row, Progress& progress) {
  if (const auto known = row.after->memo().find<RememberedTally>(); known && known->dtype == row.dtype) {
    progress.advance(row.after->bytes());
    return known->tally;
  }
  const auto tally =
      reduceChunks<UpdateTally>(ChunkPlan(*row.after), progress, [&](const Box& box) { return tallyBox(row, box); });
  row.after->memo().store(RememberedTally{row.dtype, tally});
  return tally;
}

}  // namespace

double AuditRow::relativeSize() const {
  return tally->updateSquares == 0 ? 0 : std::sqrt(tally->updateSquares / tally->weightSquares);
}

double AuditRow::lostFraction() const {
  return tally->updated == 0 ? 0 : static_cast<double>(tally->lost) / tally->updated;
}

bool holdsAMerge(const TensorPtr& tensor) {
  const std::vector<TensorPtr> inputs = tensor->inputs();
  return !inputs.empty() && (tensor->memo().find<MergeRecord>() || std::ranges::any_of(inputs, holdsAMerge));
}

Audit listMerges(const Checkpoint& checkpoint) {
  Audit audit;
  std::unordered_set<TensorPtr> seen;
  for (const Entry& entry : checkpoint.entries()) {
    if (!entry.isAlias) collectMerges(entry.tensor, entry, seen, audit);
  }
  std::ranges::stable_sort(audit, naturalLess, [](const AuditRow& row) -> auto& { return row.record->target; });
  return audit;
}

void measureAudit(Audit& audit, Coverage coverage, Progress& progress) {
  const bool whole = coverage == Coverage::EveryElement;
  for (const AuditRow& row : audit) progress.expect(whole ? row.after->bytes() : 0);
  parallelFor(std::ssize(audit), [&](int64_t i) {
    progress.throwIfStopped();
    AuditRow& row = audit[i];
    aboutTensor(row.record->target, [&] { row.tally = whole ? tallyWhole(row, progress) : tallySample(row); });
  });
}

double lostFraction(const Audit& audit) {
  double lost = 0;
  double updated = 0;
  for (const AuditRow& row : audit) {
    if (!row.tally || row.tally->updated == 0) continue;
    // Weighing by size lets a sample stand for its whole matrix.
    lost += row.lostFraction() * row.after->count();
    updated += row.after->count();
  }
  return updated == 0 ? 0 : lost / updated;
}

Findings adviceOn(const Audit& audit, Coverage coverage) {
  Audit narrow;
  std::ranges::copy_if(audit, std::back_inserter(narrow), [](const AuditRow& row) {
    return row.tally && info(row.dtype).blockBytes < 4 && row.lostFraction() >= kLargeLoss;
  });
  if (narrow.empty()) return {};
  return {{Severity::Warning, "lora_rounding",
           tr("In {}, {} rounds away {}{} of the updated elements. A cast to F32 (--dtype F32) keeps them.",
              counted(std::ssize(narrow), "module"), nameOf(narrow.front().dtype),
              coverage == Coverage::SomeRows ? tr("about ") : "", formatShare(lostFraction(narrow)))}};
}

}  // namespace weighbridge::lora
