#include "core/compare/pairing.h"

#include <map>

namespace weighbridge {
namespace {

/// For each entry of one checkpoint, its partner in the other, or -1.
using Partners = std::vector<int>;

/// The dotted prefix whose removal from `wrapped`'s unpaired names pairs the most of them.
std::string bestWrapperPrefix(const Checkpoint& wrapped, const Partners& wrappedPartners, const Checkpoint& plain,
                              const Partners& plainPartners) {
  std::map<std::string_view, int> votes;
  for (const Entry& entry : wrapped.entries()) {
    if (wrappedPartners[wrapped.indexOf(entry)] >= 0) continue;
    const std::string_view name = entry.name;
    for (size_t dot = name.find('.'); dot != std::string_view::npos; dot = name.find('.', dot + 1)) {
      const Entry* match = plain.find(name.substr(dot + 1));
      if (match && plainPartners[plain.indexOf(*match)] < 0) ++votes[name.substr(0, dot + 1)];
    }
  }
  const auto best = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
  if (best == votes.end()) return {};
  // Between two equally good prefixes, such as "student." and "teacher.", any choice would be a guess.
  const auto ties = std::ranges::count_if(votes, [&](const auto& vote) { return vote.second == best->second; });
  return ties == 1 ? std::string(best->first) : std::string();
}

void pairWithout(std::string_view prefix, const Checkpoint& wrapped, Partners& wrappedPartners, const Checkpoint& plain,
                 Partners& plainPartners) {
  for (const Entry& entry : wrapped.entries()) {
    const int index = wrapped.indexOf(entry);
    if (wrappedPartners[index] >= 0 || !entry.name.starts_with(prefix)) continue;
    const Entry* match = plain.find(std::string_view(entry.name).substr(prefix.size()));
    if (!match || plainPartners[plain.indexOf(*match)] >= 0) continue;
    wrappedPartners[index] = plain.indexOf(*match);
    plainPartners[plain.indexOf(*match)] = index;
  }
}

}  // namespace

Pairing pairByName(const Checkpoint& a, const Checkpoint& b) {
  Partners ofA(a.entries().size(), -1);
  Partners ofB(b.entries().size(), -1);
  Pairing pairing;
  pairWithout("", a, ofA, b, ofB);
  pairing.ignoredInA = bestWrapperPrefix(a, ofA, b, ofB);
  if (!pairing.ignoredInA.empty()) pairWithout(pairing.ignoredInA, a, ofA, b, ofB);
  pairing.ignoredInB = bestWrapperPrefix(b, ofB, a, ofA);
  if (!pairing.ignoredInB.empty()) pairWithout(pairing.ignoredInB, b, ofB, a, ofA);

  for (const int index : a.naturalOrder()) pairing.pairs.push_back({index, ofA[index]});
  for (const int index : b.naturalOrder()) {
    if (ofB[index] < 0) pairing.pairs.push_back({-1, index});
  }
  return pairing;
}

}  // namespace weighbridge
