#include "core/edit/lora/factor.h"

#include <algorithm>
#include <cmath>
#include <deque>

#include "core/base/scratch.h"
#include "core/base/text.h"
#include "core/io/values.h"
#include "core/kernels/low_rank.h"

namespace weighbridge::lora {
namespace {

/// Keeps the newest panels alive; factors themselves hold them only weakly.
void keepForAWhile(Factor::Panel panel, int64_t bytes) {
  constexpr int64_t kBudgetBytes = 48 << 20;
  static std::mutex mutex;
  static std::deque<std::pair<Factor::Panel, int64_t>> kept;
  static int64_t keptBytes = 0;
  const std::scoped_lock lock(mutex);
  kept.emplace_back(std::move(panel), bytes);
  for (keptBytes += bytes; keptBytes > kBudgetBytes; kept.pop_front()) keptBytes -= kept.front().second;
}

/// Calls `visit(columns, done)` for each panel's share of `count` columns from `first` on.
template <class Visit>
void forEachPanel(const Factor& factor, int64_t group, int64_t first, int64_t count, const Visit& visit) {
  for (int64_t done = 0; done < count;) {
    const int64_t skipped = (first + done) % Factor::kPanelWidth;
    const Factor::Panel panel = factor.panel(group, (first + done) / Factor::kPanelWidth);
    const PackedColumns columns{panel.get(), skipped, std::min(Factor::kPanelWidth - skipped, count - done)};
    visit(columns, done);
    done += columns.count;
  }
}

}  // namespace

Factor::Panel Factor::panel(int64_t group, int64_t index) const {
  const std::scoped_lock lock(mutex_);
  std::weak_ptr<const float[]>& slot = panels_[index * groups() + group];
  Panel found = slot.lock();
  if (!found) slot = found = pack(group, index);
  return found;
}

Factor::Panel Factor::pack(int64_t group, int64_t index) const {
  const int64_t width = std::min(kPanelWidth, length() - index * kPanelWidth);
  const Scratch rows(rank() * width * sizeof(float));
  readValues(*values_, {{group, 0, index * kPanelWidth}, {1, rank(), width}}, rows.data<float>());
  requireFinite(rows.data<float>(), rank() * width, name_);

  const int64_t size = (width + kStripWidth - 1) / kStripWidth * kStripWidth * rank();
  // Aligned by hand: glibc cannot reuse a freed aligned block for another of its size, and so grows without bound.
  constexpr size_t kCacheLine = 64;
  size_t room = size * sizeof(float) + kCacheLine;
  std::unique_ptr<float[]> memory = std::make_unique<float[]>(room / sizeof(float));
  void* start = memory.get();
  auto* strips = static_cast<float*>(std::align(kCacheLine, size * sizeof(float), start, room));
  Panel packed(Panel(std::move(memory)), strips);
  for (int64_t first = 0; first < width; first += kStripWidth) {
    for (int64_t k = 0; k < rank(); ++k) {
      std::copy_n(rows.data<float>() + k * width + first, std::min(kStripWidth, width - first),
                  strips + first * rank() + k * kStripWidth);
    }
  }
  keepForAWhile(packed, size * sizeof(float));
  return packed;
}

void Update::addTo(const Box& box, float* values) const {
  const int64_t width = box.extent[1];
  for (int64_t done = 0; done < box.extent[0];) {
    const int64_t group = (box.start[0] + done) / left->length();
    const int64_t first = (box.start[0] + done) % left->length();
    const int64_t count = std::min(left->length() - first, box.extent[0] - done);
    forEachPanel(*left, group, first, count, [&](PackedColumns rows, int64_t row) {
      forEachPanel(*right, group, box.start[1], width, [&](PackedColumns columns, int64_t column) {
        addLowRankProduct(rows, columns, left->rank(), scale, values + (done + row) * width + column, width);
      });
    });
    done += count;
  }
}

void requireFinite(const float* values, int64_t count, std::string_view name) {
  if (!std::all_of(values, values + count, [](float value) { return std::isfinite(value); })) {
    throw Error("the adapter's {} holds NaN or infinity, so its training has diverged", inQuotes(name));
  }
}

}  // namespace weighbridge::lora
