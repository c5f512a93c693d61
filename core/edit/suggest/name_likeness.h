#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace weighbridge {

/// What a name says about its tensor, in words that do not depend on who named it.
class NameMeaning {
 public:
  /// The likeness of two names that only both end in ".weight".
  static constexpr double kSameEnding = 1.5;

  explicit NameMeaning(std::string_view name);

  /// Grows with what the two have in common, and never with their length, so that without evidence there is a tie.
  /// Empty if they contradict each other, as a weight and a bias do.
  std::optional<double> likeness(const NameMeaning& other) const;

 private:
  /// Both sorted.
  std::vector<std::string> words_;
  std::vector<std::string> segments_;
  /// For each set of words that exclude each other, which of them the name has.
  std::vector<unsigned> claims_;
};

}  // namespace weighbridge
