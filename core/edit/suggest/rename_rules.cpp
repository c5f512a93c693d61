#include "core/edit/suggest/rename_rules.h"

#include <map>
#include <unordered_set>

#include "core/edit/generalise.h"
#include "core/edit/pattern.h"
#include "core/edit/quantized.h"
#include "core/tensor/names.h"

namespace weighbridge {
namespace {

using Rewrite = std::pair<std::string, std::string>;

/// Puts a wildcard for each number that the new name takes over from the old one.
Rewrite withSharedNumbersOpen(const Rewrite& rewrite) {
  std::vector<std::string> from = runsOfDigits(rewrite.first);
  std::vector<std::string> to = runsOfDigits(rewrite.second);
  size_t wildcards = 0;
  auto next = from.begin();
  for (std::string& run : to) {
    const auto same = isNumber(run) ? std::find(next, from.end(), run) : from.end();
    if (same == from.end()) continue;
    run = *same = numberWildcard(wildcards++);
    next = same + 1;
  }
  return {fmt::to_string(fmt::join(from, "")), fmt::to_string(fmt::join(to, ""))};
}

/// The rules that turn one name into the other, from the most general to the literal.
std::vector<Rewrite> rewritesOf(std::string_view name, std::string_view wanted) {
  const std::vector<std::string_view> from = partsOfName(name);
  const std::vector<std::string_view> to = partsOfName(wanted);
  const int shorter = static_cast<int>(std::min(from.size(), to.size()));
  const int tail = std::mismatch(from.rbegin(), from.rend(), to.rbegin(), to.rend()).first - from.rbegin();
  const int head = std::min<int>(shorter - tail, std::ranges::mismatch(from, to).in1 - from.begin());
  const auto keeping = [&](int openHead, int openTail) {
    const auto pattern = [&](const std::vector<std::string_view>& segments) {
      std::vector<std::string> parts(openHead > 0, "*");
      std::transform(segments.begin() + openHead, segments.end() - openTail, std::back_inserter(parts),
                     Pattern::escape);
      if (openTail > 0) parts.emplace_back("*");
      return fmt::to_string(fmt::join(parts, "."));
    };
    return withSharedNumbersOpen({pattern(from), pattern(to)});
  };
  std::vector<Rewrite> rewrites;
  // What changes is read together with the word before it: "*.mlp.fc2.*" says more than "*.fc2.*".
  const int context = head > 1 && tail > 0 && !isNumber(from[head - 1]) ? 1 : 0;
  if (head > 0 && head + tail < shorter && !isNumber(from[head])) rewrites.push_back(keeping(head - context, tail));
  for (int openTail = tail; openTail >= 0; --openTail) rewrites.push_back(keeping(0, openTail));
  rewrites.emplace_back(Pattern::escape(name), Pattern::escape(wanted));
  return rewrites;
}

class RuleFinder {
 public:
  RuleFinder(const Fit& fit, const Matching& matching, Progress& progress)
      : fit_(fit),
        matching_(matching),
        quantization_(fit.checkpoint),
        progress_(progress),
        pending_(fit.statuses.size()) {
    std::ranges::transform(fit.checkpoint.entries(), std::back_inserter(names_), &Entry::name);
    taken_.insert(names_.begin(), names_.end());
    for (const Match& match : matching.matches) {
      if (names_[match.entry] != wantedName(match)) pending_[match.entry] = &match;
    }
  }

  std::vector<RenameRule> find() {
    // A rule whose new names are still in use gets its turn once another has moved them away.
    for (size_t before = -1; before != rules_.size();) {
      before = rules_.size();
      std::vector<int> movers;
      std::ranges::copy_if(fit_.checkpoint.naturalOrder(), std::back_inserter(movers),
                           [&](int entry) { return pending_[entry]; });
      place(movers, 0);
    }
    return std::move(rules_);
  }

 private:
  const std::string& wantedName(const Match& match) const { return fit_.reference.entries()[match.wanted].name; }
  bool isMatrix(int entry) const { return fit_.checkpoint.entries()[entry].tensor->rank() == 2; }

  /// Worked out each time: kept for 100,000 tensors, they would take more memory than all the rest.
  std::vector<Rewrite> rewritesFor(int entry) const { return rewritesOf(names_[entry], wantedName(*pending_[entry])); }

  void place(const std::vector<int>& movers, size_t level) {
    std::map<Rewrite, std::vector<int>> byRewrite;
    for (const int entry : movers) {
      if (const auto rewrites = rewritesFor(entry); level < rewrites.size())
        byRewrite[rewrites[level]].push_back(entry);
    }
    // The exceptions move first, which leaves the way clear for the general rule.
    std::vector<std::pair<Rewrite, std::vector<int>>> groups(std::move_iterator(byRewrite.begin()),
                                                             std::move_iterator(byRewrite.end()));
    std::ranges::stable_sort(groups, std::greater(),
                             [](const auto& group) { return std::ranges::count(group.first.first, '.'); });
    for (auto& [rewrite, group] : groups) {
      progress_.throwIfStopped();
      std::erase_if(group, [&](int entry) { return !pending_[entry]; });
      if (group.empty() || isBlocked(group)) continue;
      const bool transpose = std::ranges::any_of(group, [&](int entry) { return pending_[entry]->transposed; });
      const bool isAlone = group.size() == 1 && rewrite.first != "*" && rewrite.second != "*";
      if (!tryRule(isAlone ? rewritesFor(group.front()).back() : rewrite, transpose)) place(group, level + 1);
    }
  }

  /// Whether one of the new names is held by a tensor that does not move with the group.
  bool isBlocked(const std::vector<int>& group) const {
    std::unordered_set<std::string_view> vacated;
    for (const int entry : group) vacated.insert(names_[entry]);
    return std::ranges::any_of(group, [&](int entry) {
      const std::string& wanted = wantedName(*pending_[entry]);
      return taken_.contains(wanted) && !vacated.contains(wanted);
    });
  }

  /// A tensor without a match may be swept along, but not out of a place where it fits, nor into one.
  bool mayMove(int entry, const std::string& name, bool transpose) const {
    if (const Match* match = pending_[entry]) {
      return name == wantedName(*match) && (!isMatrix(entry) || transpose == match->transposed);
    }
    if (quantization_.ownerOf(entry) >= 0) return true;
    if ((transpose && isMatrix(entry)) || fit_.reference.find(names_[entry]) || taken_.contains(name)) return false;
    const Entry* wanted = fit_.reference.find(name);
    return !wanted ||
           (!matching_.undecided[entry] && wanted->tensor->shape() != fit_.checkpoint.entries()[entry].tensor->shape());
  }

  bool tryRule(const Rewrite& rewrite, bool transpose) {
    const Pattern from(rewrite.first);
    const NameTemplate to(rewrite.second, from);
    std::map<std::string, int> moves;
    for (int entry = 0; entry < std::ssize(names_); ++entry) {
      const auto captures = from.captures(names_[entry]);
      if (!captures) continue;
      std::string name = to.fill(*captures);
      if (!mayMove(entry, name, transpose) || !moves.emplace(std::move(name), entry).second) return false;
    }
    RenameRule& rule = rules_.emplace_back(Step{"rename", {{"from", rewrite.first}, {"to", rewrite.second}}});
    if (transpose) rule.step.fields["transpose"] = true;
    for (const auto& [name, entry] : moves) taken_.erase(names_[entry]);
    for (const auto& [name, entry] : moves) {
      taken_.insert(names_[entry] = name);
      if (pending_[entry]) rule.matches.push_back(*std::exchange(pending_[entry], nullptr));
    }
    return true;
  }

  const Fit& fit_;
  const Matching& matching_;
  const Quantization quantization_;
  Progress& progress_;
  /// By entry: its name after the rules so far, and its match while that is still to be carried out.
  std::vector<std::string> names_;
  std::vector<const Match*> pending_;
  /// Views of `names_`.
  std::unordered_set<std::string_view> taken_;
  std::vector<RenameRule> rules_;
};

}  // namespace

std::vector<RenameRule> renameRulesFor(const Fit& fit, const Matching& matching, Progress& progress) {
  return RuleFinder(fit, matching, progress).find();
}

}  // namespace weighbridge
