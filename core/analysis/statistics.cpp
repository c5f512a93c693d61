#include "core/analysis/statistics.h"

#include "core/base/scratch.h"
#include "core/io/chunks.h"
#include "core/io/views.h"

namespace weighbridge {

Moments statistics(const Tensor& tensor, Progress& progress) {
  if (const auto known = tensor.memo().find<Moments>()) {
    progress.advance(tensor.bytes());
    return *known;
  }
  if (const std::string why = whyNoValues(tensor); !why.empty()) throw Error("{}", why);
  const Tensor& stored = inStoredOrder(tensor);
  const auto moments = reduceChunks<Moments>(ChunkPlan(stored), progress, [&](const Box& box) {
    const Scratch buffer(bytesOf(tensor.dtype(), box.count()));
    stored.read(box, buffer.data());
    return measureMoments(tensor.dtype(), buffer.data(), box.count());
  });
  tensor.memo().store(moments);
  return moments;
}

std::vector<std::string> measureEach(const Checkpoint& checkpoint, Progress& progress,
                                     const std::function<void(const Entry&)>& measure) {
  const std::vector<Entry>& entries = checkpoint.entries();
  std::vector<std::string> failures(entries.size());
  std::vector<int> measurable;
  for (const int index : checkpoint.naturalOrder()) {
    failures[index] = whyNoValues(*entries[index].tensor);
    if (entries[index].isAlias || !failures[index].empty()) continue;
    measurable.push_back(index);
    progress.expect(entries[index].tensor->bytes());
  }
  parallelFor(std::ssize(measurable), [&](int64_t i) {
    try {
      measure(entries[measurable[i]]);
    } catch (const Error& error) {
      failures[measurable[i]] = error.what();
    }
  });
  for (const Entry& entry : entries) {
    if (entry.isAlias) failures[checkpoint.indexOf(entry)] = failures[checkpoint.indexOf(checkpoint.stored(entry))];
  }
  return failures;
}

}  // namespace weighbridge
