#pragma once

#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "core/edit/lora/keys.h"
#include "core/tensor/checkpoint.h"

namespace weighbridge::lora {

/// Finds the base's tensor for a name in an adapter, where either side may have a prefix that the other lacks.
class NameMatcher {
 public:
  /// Entries without a tensor are passed over.
  NameMatcher(const std::vector<Entry>& entries, Dialect dialect);

  /// The entry's index, or -1. Throws if several fit equally well.
  int find(std::string_view name);
  /// By the name that the base itself uses.
  int findExactly(std::string_view name) const { return findIn(byName_, name, name); }

 private:
  using Index = std::unordered_map<std::string, std::vector<int>>;

  int findIn(const Index& index, std::string_view key, std::string_view name) const;
  int findWithOrWithoutPrefix(std::string_view name);

  const std::vector<Entry>& entries_;
  Index byName_;
  Index byNameAfterPrefix_;
  Index byPipelineName_;
  std::unordered_set<std::string> basePrefixes_;
  /// The one prefix of the adapter's that the base has been found to lack.
  std::string omittedPrefix_;
};

}  // namespace weighbridge::lora
