#include "core/tensor/checkpoint.h"

#include <mutex>

#include "core/base/position_index.h"
#include "core/base/text.h"

namespace weighbridge {

struct Checkpoint::State {
  explicit State(Draft contents) : draft(std::move(contents)), byName(draft.entries.size()) {
    indexNames();
    resolveTies();
  }

  std::string_view nameAt(int index) const { return draft.entries[index].name; }

  void indexNames() {
    for (int i = 0; i < std::ssize(draft.entries); ++i) {
      if (byName.insert(i, std::bind_front(&State::nameAt, this)) != i) {
        throw Error("Two tensors would be named {}.", inQuotes(nameAt(i)));
      }
    }
  }

  void resolveTies() {
    std::vector<Entry>& entries = draft.entries;
    PositionIndex<const Tensor*> byTensor(entries.size());
    const auto tensorAt = [&](int index) { return entries[index].tensor.get(); };
    storedIndex.resize(entries.size());
    for (const bool aliases : {false, true}) {
      for (int i = 0; i < std::ssize(entries); ++i) {
        if (entries[i].isAlias == aliases) storedIndex[i] = byTensor.insert(i, tensorAt);
      }
    }
    for (int i = 0; i < std::ssize(entries); ++i) {
      entries[i].isAlias = storedIndex[i] != i;
      if (totals.bytes > kMaxElements << 20 || totals.parameters > kMaxElements << 20) {
        throw Error("The tensors add up to more than 2^60 bytes or elements.");
      }
      totals += Totals::of(*entries[i].tensor, entries[i].isAlias);
    }
  }

  Draft draft;
  PositionIndex<std::string_view> byName;
  std::vector<int> storedIndex;
  Totals totals;
  mutable std::once_flag sorted;
  mutable std::vector<int> naturalOrder;
};

Checkpoint::Checkpoint(Draft draft) : state_(std::make_shared<const State>(std::move(draft))) {}

const Draft& Checkpoint::parts() const {
  return state_->draft;
}

Findings Checkpoint::findings() const {
  Findings all = origin().findings;
  all.insert(all.end(), parts().findings.begin(), parts().findings.end());
  std::ranges::stable_sort(all, {}, &Finding::severity);
  return all;
}

const Totals& Checkpoint::totals() const {
  return state_->totals;
}

const Entry* Checkpoint::find(std::string_view name) const {
  const int index = state_->byName.find(name, std::bind_front(&State::nameAt, state_.get()));
  return index < 0 ? nullptr : &entries()[index];
}

const Entry& Checkpoint::stored(const Entry& entry) const {
  return entries()[state_->storedIndex[indexOf(entry)]];
}

const std::vector<int>& Checkpoint::naturalOrder() const {
  std::call_once(state_->sorted, [this] {
    using Named = std::pair<std::string_view, int>;
    std::vector<Named> names;
    names.reserve(entries().size());
    for (const Entry& entry : entries()) names.emplace_back(entry.name, indexOf(entry));
    // Merging is quick on the long sorted runs that files have.
    std::ranges::stable_sort(names, naturalLess, &Named::first);
    std::ranges::transform(names, std::back_inserter(state_->naturalOrder), &Named::second);
  });
  return state_->naturalOrder;
}

}  // namespace weighbridge
