#include "core/edit/suggest/matching.h"

#include <charconv>
#include <cmath>
#include <map>
#include <ranges>
#include <set>

#include "core/analysis/roles.h"
#include "core/edit/generalise.h"
#include "core/edit/quantized.h"
#include "core/edit/suggest/glimpse.h"
#include "core/edit/suggest/name_likeness.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

/// Past this many pairings of one shape, as among experts, names that end alike are paired before the rest is weighed.
constexpr size_t kManyPairings = 10'000;
/// Past this many, weighing each against each takes too long to be of use.
constexpr size_t kMostPairings = 1'000'000;

/// Tensors that are placed together: those whose names differ only in the layer's number, or a single one.
struct Family {
  std::string label;
  /// By layer; -1 for a name without a number.
  std::map<int, int> entries;
};

/// The name with its first number left open, and that number. In "fc1" the number is part of the word.
std::pair<std::string, int> splitOffLayer(const std::string& name) {
  constexpr const char* kDigits = "0123456789";
  for (size_t start = name.find_first_of(kDigits); start != std::string::npos;) {
    const size_t end = std::min(name.size(), name.find_first_not_of(kDigits, start));
    const std::string_view before = std::string_view(name).substr(0, start);
    const bool standsAlone = before.empty() || before.ends_with('.') || before.ends_with('/') ||
                             before.ends_with("layer_") || before.ends_with("layers_") || before.ends_with("block_") ||
                             before.ends_with("blocks_");
    int layer = 0;
    if (standsAlone && std::from_chars(name.data() + start, name.data() + end, layer).ec == std::errc()) {
      return {fmt::format("{}{{n}}{}", before, name.substr(end)), layer};
    }
    start = name.find_first_of(kDigits, end);
  }
  return {name, -1};
}

bool sameLayers(const Family& a, const Family& b) {
  return std::ranges::equal(a.entries, b.entries, [](const auto& x, const auto& y) { return x.first == y.first; });
}

/// One of the two checkpoints, and which of its entries still need a partner.
struct Side {
  explicit Side(const Checkpoint& whole) : checkpoint(whole), open(whole.entries().size()) {
    const Quantization quantization(whole);
    for (int i = 0; i < std::ssize(open); ++i) {
      if (quantization.ownerOf(i) >= 0 || roleOf(whole.entries()[i].name) == Role::Optimizer) continue;
      const auto [label, layer] = splitOffLayer(whole.entries()[i].name);
      all[label].entries.emplace(layer, i);
    }
  }

  const Tensor& tensorAt(int entry) const { return *checkpoint.entries()[entry].tensor; }
  const Tensor& firstOf(const Family& family) const { return tensorAt(family.entries.begin()->second); }
  bool isOpen(const Family& family) const { return open[family.entries.begin()->second]; }
  const Glimpse& glimpseOf(int entry) { return glimpses.try_emplace(entry, tensorAt(entry)).first->second; }

  std::vector<Family> openFamilies(bool oneByOne) const {
    std::vector<Family> families;
    for (const auto& [label, family] : all) {
      const size_t before = families.size();
      for (const auto& [layer, entry] : family.entries) {
        if (!open[entry]) continue;
        if (oneByOne || families.size() == before)
          families.push_back({oneByOne ? checkpoint.entries()[entry].name : label});
        families.back().entries.emplace(layer, entry);
      }
    }
    return families;
  }

  Checkpoint checkpoint;
  std::vector<char> open;
  std::map<std::string, Family> all;
  std::map<int, Glimpse> glimpses;
};

/// Families that may be each other's partners.
struct Bucket {
  std::vector<Family> ours;
  std::vector<Family> theirs;

  size_t pairings() const { return ours.size() * theirs.size(); }
};

/// From the name's last number on, or else its last two parts.
std::string endingOf(const Family& family) {
  const std::vector<std::string_view> segments = partsOfName(family.label);
  const auto number = std::find_if(segments.rbegin(), segments.rend(), isNumber);
  const int64_t count =
      number == segments.rend() ? std::min<int64_t>(2, std::ssize(segments)) : number - segments.rbegin() + 1;
  return fmt::to_string(fmt::join(segments.end() - count, segments.end(), "."));
}

struct Candidate {
  int ours;
  int theirs;
  double score;
  bool transposed;
  bool byValues;
};

class Matcher {
 public:
  Matcher(const Fit& fit, Progress& progress) : ours_(fit.checkpoint), theirs_(fit.reference), progress_(progress) {
    result.undecided.resize(fit.statuses.size());
    for (const int index : fit.missing) theirs_.open[index] = 1;
    for (const Fit::RestoredTie& tie : fit.restored) theirs_.open[tie.referenceEntry] = 1;
    for (int i = 0; i < std::ssize(fit.statuses); ++i) {
      ours_.open[i] = fit.statuses[i] == FitStatus::Unexpected;
      if (fit.statuses[i] != FitStatus::Mismatched) continue;
      const Entry& wanted = *fit.reference.find(fit.checkpoint.entries()[i].name);
      if (isTransposed(ours_.tensorAt(i), *wanted.tensor))
        result.matches.push_back({i, fit.reference.indexOf(wanted), true, false});
    }
    reopenRenumberedLayers();
    areRelated_ = shareWeights(fit);
  }

  void matchFamilies(bool oneByOne) {
    std::map<Shape, Bucket> buckets;
    for (Family& family : ours_.openFamilies(oneByOne))
      buckets[bucketOf(ours_, family)].ours.push_back(std::move(family));
    for (Family& family : theirs_.openFamilies(oneByOne))
      buckets[bucketOf(theirs_, family)].theirs.push_back(std::move(family));
    for (auto& [key, bucket] : buckets) {
      if (bucket.pairings() > kManyPairings) pairByEnding(bucket);
      if (bucket.pairings() <= kMostPairings) giveUpOn(decide(bucket), bucket.ours, bucket.theirs);
    }
  }

  Matching result;

 private:
  static bool isTransposed(const Tensor& a, const Tensor& b) {
    return a.rank() == 2 && std::ranges::equal(a.shape(), b.shape() | std::views::reverse);
  }

  static Shape bucketOf(const Side& side, const Family& family) {
    Shape key = side.firstOf(family).shape();
    std::ranges::sort(key);
    key.push_back(std::ssize(family.entries));
    return key;
  }

  /// Whether one was trained from the other, going by a few matrices that fit.
  bool shareWeights(const Fit& fit) {
    constexpr int kWitnesses = 3;
    for (int i = 0, asked = 0; i < std::ssize(fit.statuses) && asked < kWitnesses; ++i) {
      if (fit.statuses[i] != FitStatus::Fits || ours_.tensorAt(i).rank() != 2) continue;
      const int wanted = fit.reference.indexOf(*fit.reference.find(fit.checkpoint.entries()[i].name));
      if (ours_.glimpseOf(i).resemblance(theirs_.glimpseOf(wanted), false) > 0) return true;
      ++asked;
    }
    return false;
  }

  /// Between related checkpoints, a tensor with other values and another name is another tensor: a new head, say.
  bool isStranger(const Family& ours, double byName) {
    return areRelated_ && byName <= NameMeaning::kSameEnding &&
           ours_.glimpseOf(ours.entries.begin()->second).isTelling();
  }

  /// Layers counted from 1 fit by name, all but one, and all in the wrong place.
  void reopenRenumberedLayers() {
    for (const auto& [label, family] : ours_.all) {
      const auto other = theirs_.all.find(label);
      if (other == theirs_.all.end() || other->second.entries.size() != family.entries.size()) continue;
      if (sameLayers(family, other->second)) continue;
      for (const auto& [layer, entry] : family.entries) ours_.open[entry] = 1;
      for (const auto& [layer, entry] : other->second.entries) theirs_.open[entry] = 1;
    }
    std::erase_if(result.matches, [&](const Match& match) { return ours_.open[match.entry]; });
  }

  /// Negative if the shapes rule it out.
  double resemblanceOf(const Family& ours, const Family& theirs, bool transposed) {
    const auto shapesAgree = [&](const auto& a, const auto& b) {
      const Tensor& first = ours_.tensorAt(a.second);
      const Tensor& second = theirs_.tensorAt(b.second);
      return transposed ? isTransposed(first, second) : first.shape() == second.shape();
    };
    if (!std::ranges::equal(ours.entries, theirs.entries, shapesAgree)) return -1;
    const auto at = [&](const auto& a, const auto& b) {
      return ours_.glimpseOf(a->second).resemblance(theirs_.glimpseOf(b->second), transposed);
    };
    const double first = at(ours.entries.begin(), theirs.entries.begin());
    return first == 0 ? 0 : std::min(first, at(ours.entries.rbegin(), theirs.entries.rbegin()));
  }

  std::vector<Candidate> candidatesAmong(const std::vector<Family>& ours, const std::vector<Family>& theirs) {
    std::vector<NameMeaning> wanted;
    wanted.reserve(theirs.size());
    for (const Family& family : theirs) wanted.emplace_back(family.label);
    std::vector<Candidate> candidates;
    for (int i = 0; i < std::ssize(ours) && !theirs.empty(); ++i) {
      progress_.throwIfStopped();
      const NameMeaning meaning(ours[i].label);
      for (int j = 0; j < std::ssize(theirs); ++j) {
        const double straight = resemblanceOf(ours[i], theirs[j], false);
        const double turned = resemblanceOf(ours[i], theirs[j], true);
        const double byValues = std::max(straight, turned);
        const auto byName = meaning.likeness(wanted[j]);
        const bool otherLayer = ours[i].entries.size() == 1 && !sameLayers(ours[i], theirs[j]) &&
                                std::min(ours[i].entries.begin()->first, theirs[j].entries.begin()->first) >= 0;
        if (byValues < 0 || (byValues == 0 && (!byName || otherLayer || isStranger(ours[i], *byName)))) continue;
        // Values outweigh names, but not by their last digits; and a shape that fits as it is breaks a tie.
        const double score = 100 * std::round(10 * byValues) + byName.value_or(0) + (straight >= 0 ? 0.25 : 0);
        candidates.push_back({i, j, score, turned > straight, byValues > 0});
      }
    }
    return candidates;
  }

  /// Takes those that it places out of the bucket.
  void pairByEnding(Bucket& bucket) {
    std::map<std::string, Bucket> byEnding;
    for (const Family& family : bucket.ours) byEnding[endingOf(family)].ours.push_back(family);
    for (const Family& family : bucket.theirs) byEnding[endingOf(family)].theirs.push_back(family);
    for (const auto& [ending, alike] : byEnding) {
      if (alike.pairings() <= kMostPairings) decide(alike);
    }
    std::erase_if(bucket.ours, [&](const Family& family) { return !ours_.isOpen(family); });
    std::erase_if(bucket.theirs, [&](const Family& family) { return !theirs_.isOpen(family); });
  }

  /// Takes each candidate that both its ends prefer to all others, which may leave further ones without a rival.
  /// Returns those that are left.
  std::vector<Candidate> decide(const Bucket& bucket) {
    const std::vector<Family>& ours = bucket.ours;
    const std::vector<Family>& theirs = bucket.theirs;
    std::vector<Candidate> candidates = candidatesAmong(ours, theirs);
    std::ranges::stable_sort(candidates, std::greater(), &Candidate::score);
    for (size_t before = 0; before != candidates.size();) {
      progress_.throwIfStopped();
      before = candidates.size();
      const auto ourBest = favourites(candidates, &Candidate::ours, &Candidate::theirs, theirs_, theirs);
      const auto theirBest = favourites(candidates, &Candidate::theirs, &Candidate::ours, ours_, ours);
      for (const auto& [index, best] : ourBest) {
        if (best && theirBest.at(best->theirs) == best) take(*best, ours[index], theirs[best->theirs]);
      }
      std::erase_if(candidates, [&](const Candidate& candidate) {
        return !ours_.isOpen(ours[candidate.ours]) || !theirs_.isOpen(theirs[candidate.theirs]);
      });
    }
    return candidates;
  }

  /// For each family at one end, its best candidate, or null if another tensor is as good.
  static std::map<int, const Candidate*> favourites(const std::vector<Candidate>& sorted, int Candidate::* end,
                                                    int Candidate::* otherEnd, const Side& otherSide,
                                                    const std::vector<Family>& others) {
    std::map<int, const Candidate*> best;
    for (const Candidate& candidate : sorted) {
      const Candidate*& leader = best.try_emplace(candidate.*end, &candidate).first->second;
      if (!leader || leader->score != candidate.score) continue;
      const Family& rival = others[candidate.*otherEnd];
      const Family& favourite = others[leader->*otherEnd];
      if (&otherSide.firstOf(rival) != &otherSide.firstOf(favourite)) leader = nullptr;
    }
    return best;
  }

  void take(const Candidate& candidate, const Family& ours, const Family& theirs) {
    auto wanted = theirs.entries.begin();
    for (const auto& [layer, entry] : ours.entries) {
      ours_.open[entry] = theirs_.open[wanted->second] = 0;
      result.matches.push_back({entry, wanted++->second, candidate.transposed, candidate.byValues});
    }
  }

  void giveUpOn(const std::vector<Candidate>& candidates, const std::vector<Family>& ours,
                const std::vector<Family>& theirs) {
    // Each family is listed with those that have the same favourites.
    std::map<int, std::pair<double, std::set<int>>> choices;
    for (const Candidate& candidate : candidates) {
      auto& [best, wanted] = choices.try_emplace(candidate.ours, candidate.score, std::set<int>()).first->second;
      if (candidate.score == best) wanted.insert(candidate.theirs);
      for (const auto& [layer, entry] : theirs[candidate.theirs].entries) theirs_.open[entry] = 0;
    }
    std::map<std::set<int>, std::vector<std::string>> namesByChoice;
    for (const auto& [index, choice] : choices) {
      namesByChoice[choice.second].push_back(ours[index].label);
      for (const auto& [layer, entry] : ours[index].entries) {
        ours_.open[entry] = 0;
        result.undecided[entry] = 1;
      }
    }
    for (const auto& [wanted, names] : namesByChoice) {
      Ambiguity& ambiguity = result.ambiguities.emplace_back(names);
      for (const int index : wanted) ambiguity.wantedNames.push_back(theirs[index].label);
    }
  }

  Side ours_;
  Side theirs_;
  Progress& progress_;
  bool areRelated_ = false;
};

}  // namespace

Matching matchMisfits(const Fit& fit, Progress& progress) {
  Matcher matcher(fit, progress);
  matcher.matchFamilies(false);
  matcher.matchFamilies(true);
  return std::move(matcher.result);
}

}  // namespace weighbridge
