#include "core/analysis/statistics.h"

#include "core/io/stored_chunks.h"

namespace weighbridge {

Moments statistics(const Tensor& tensor, Progress& progress) {
  if (const auto known = tensor.memo().find<Moments>()) {
    progress.advance(tensor.bytes());
    return *known;
  }
  if (const std::string why = whyNoValues(tensor); !why.empty()) throw Error("{}", why);
  const auto moments = reduceChunks<Moments>(StoredChunks(tensor), progress, [&](const StoredChunk& chunk) {
    return measureMoments(tensor.dtype(), chunk.a, chunk.count);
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
