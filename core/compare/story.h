#pragma once

#include <string>
#include <vector>

#include "core/compare/comparison.h"

// A comparison in words.
namespace weighbridge {

/// "98.2% of elements", "scaled by 1.05", "only in A".
std::string describePair(const Comparison& comparison, const ComparedPair& pair);

struct Story {
  /// "132 of 201 tensors changed, by 1.9% overall."
  std::string headline;
  /// What was frozen, cast, added or removed.
  std::string details;
  /// How tensors with different names were paired; empty if there are none.
  std::string pairing;

  std::string text() const;
};

Story storyOf(const Comparison& comparison);

struct SettingChange {
  /// "metadata" or "config".
  std::string source;
  /// Nested keys are joined with dots.
  std::string key;
  /// Shortened; absent where that side lacks the key.
  std::optional<std::string> a;
  std::optional<std::string> b;
};

/// The metadata and config entries that differ.
std::vector<SettingChange> settingChanges(const Checkpoint& a, const Checkpoint& b);

}  // namespace weighbridge
