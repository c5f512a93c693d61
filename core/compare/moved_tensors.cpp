#include "core/compare/moved_tensors.h"

#include <array>
#include <bit>
#include <map>
#include <unordered_map>

#include "core/analysis/statistics.h"
#include "core/analysis/tensor_difference.h"
#include "core/base/scratch.h"
#include "core/io/chunks.h"
#include "core/io/values.h"

namespace weighbridge {
namespace {

struct Candidate {
  int side;
  TensorPtr tensor;
  /// The stored name first.
  std::vector<int> names;
  uint64_t fingerprint = 0;
};

/// Tensors that may be equal.
using Lookalikes = std::vector<Candidate>;

/// A sum over elements, so that it does not depend on how the tensor is cut into chunks.
struct Fingerprint {
  uint64_t sum = 0;

  void merge(const Fingerprint& other) { sum += other.sum; }
};

Fingerprint fingerprintOf(const Tensor& tensor, const Box& box) {
  const Scratch buffer(box.count() * sizeof(double));
  readValues(tensor, box, buffer.data<double>());
  Fingerprint result;
  forEachRun(box, tensor.shape(), [&](int64_t first, int64_t position, int64_t length) {
    for (int64_t i = 0; i < length; ++i) {
      const double value = buffer.data<double>()[position + i];
      // Adding zero turns −0 into 0.
      const uint64_t bits = std::isnan(value) ? 1 : std::bit_cast<uint64_t>(value + 0.0);
      const uint64_t mixed = ((bits ^ bits >> 32) + (first + i) * 0x9E3779B97F4A7C15ULL) * 0xD6E8FEB86659FD93ULL;
      result.sum += mixed ^ mixed >> 29;
    }
  });
  return result;
}

bool hasBothSides(const Lookalikes& group) {
  return !group.empty() && group.front().side != group.back().side;
}

/// Splits the groups by a fingerprint, and keeps those that still have both sides. What cannot be read drops out.
std::vector<Lookalikes> splitBy(std::vector<Lookalikes> groups, const std::function<uint64_t(const Tensor&)>& measure) {
  std::vector<Lookalikes> parts;
  for (Lookalikes& group : groups) {
    parallelFor(std::ssize(group), [&](int64_t i) {
      try {
        group[i].fingerprint = measure(*group[i].tensor);
      } catch (const Error&) {
        group[i].tensor = nullptr;
      }
    });
    std::map<uint64_t, Lookalikes> byFingerprint;
    for (Candidate& candidate : group) {
      if (candidate.tensor) byFingerprint[candidate.fingerprint].push_back(std::move(candidate));
    }
    for (auto& [fingerprint, part] : byFingerprint) {
      if (hasBothSides(part)) parts.push_back(std::move(part));
    }
  }
  return parts;
}

void addCandidates(int side, const Checkpoint& checkpoint, const std::vector<int>& entries,
                   std::map<Shape, Lookalikes>& byShape) {
  std::unordered_map<const Tensor*, size_t> positions;
  for (const int index : entries) {
    const Entry& entry = checkpoint.entries()[index];
    if (entry.tensor->count() < 2 || !whyNoValues(*entry.tensor).empty()) continue;
    Lookalikes& group = byShape[entry.tensor->shape()];
    const auto [position, isNew] = positions.emplace(entry.tensor.get(), group.size());
    if (isNew) group.push_back({side, entry.tensor});
    std::vector<int>& names = group[position->second].names;
    names.insert(entry.isAlias ? names.end() : names.begin(), index);
  }
}

Box sampleOf(const Tensor& tensor) {
  Box box{tensor.shape(), rowMajorTile(tensor.shape(), 64)};
  for (int axis = 0; axis < tensor.rank(); ++axis) box.start[axis] = (tensor.shape()[axis] - box.extent[axis]) / 2;
  return box;
}

bool isConstant(const Tensor& tensor, Progress& progress) {
  std::array<double, 64> sample{};
  const Box box = sampleOf(tensor);
  readValues(tensor, box, sample.data());
  const auto differ = [](double x, double y) { return x < y || x > y; };
  if (std::adjacent_find(sample.begin(), sample.begin() + box.count(), differ) != sample.begin() + box.count())
    return false;
  progress.expect(tensor.bytes());
  const Moments moments = statistics(tensor, progress);
  return moments.finite() == 0 || (moments.min == moments.max && moments.finite() == moments.count);
}

bool isMoved(const TensorPtr& a, const TensorPtr& b, Progress& progress) {
  try {
    if (isConstant(*a, progress)) return false;
    progress.expect(a->bytes() + b->bytes());
    return difference(a, b, {}, progress).changed == 0;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

std::vector<std::pair<int, int>> findMovedTensors(const Checkpoint& a, const std::vector<int>& entriesA,
                                                  const Checkpoint& b, const std::vector<int>& entriesB,
                                                  Progress& progress) {
  if (entriesA.empty() || entriesB.empty()) return {};
  std::map<Shape, Lookalikes> byShape;
  addCandidates(0, a, entriesA, byShape);
  addCandidates(1, b, entriesB, byShape);
  std::vector<Lookalikes> groups;
  for (auto& [shape, group] : byShape) {
    if (hasBothSides(group)) groups.push_back(std::move(group));
  }
  // A few elements tell most tensors apart; only those that they do not are read whole.
  groups = splitBy(std::move(groups), [&](const Tensor& tensor) {
    progress.throwIfStopped();
    return fingerprintOf(tensor, sampleOf(tensor)).sum;
  });
  const auto crowded = std::ranges::partition(groups, [](const Lookalikes& group) { return group.size() == 2; });
  const std::vector<Lookalikes> refined = splitBy({crowded.begin(), crowded.end()}, [&](const Tensor& tensor) {
    progress.expect(tensor.bytes());
    return reduceChunks<Fingerprint>(ChunkPlan(tensor), progress,
                                     [&](const Box& box) { return fingerprintOf(tensor, box); })
        .sum;
  });
  groups.insert(groups.end(), refined.begin(), refined.end());
  std::erase_if(groups, [](const Lookalikes& group) { return group.size() != 2; });

  parallelFor(std::ssize(groups), [&](int64_t i) {
    if (!isMoved(groups[i][0].tensor, groups[i][1].tensor, progress)) groups[i].clear();
  });
  std::erase_if(groups, [](const Lookalikes& group) { return group.empty(); });
  std::vector<std::pair<int, int>> pairs;
  for (const Lookalikes& group : groups) {
    const std::vector<int>& namesA = group[0].names;
    const std::vector<int>& namesB = group[1].names;
    pairs.emplace_back(namesA[0], namesB[0]);
    if (namesA.size() == 2 && namesB.size() == 2) pairs.emplace_back(namesA[1], namesB[1]);
  }
  return pairs;
}

}  // namespace weighbridge
