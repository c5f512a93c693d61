#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.h"

namespace weighbridge {

struct MetadataEntry {
  MetadataEntry(std::string name, Json content, std::string type = {})
      : key(std::move(name)), value(std::make_shared<const Json>(std::move(content))), storedType(std::move(type)) {}

  std::string key;
  /// Shared, since every step copies the metadata and a vocabulary is large.
  std::shared_ptr<const Json> value;
  /// The format's own name for the value's type, where it has types that JSON does not tell apart.
  std::string storedType;
};

/// In file order.
using Metadata = std::vector<MetadataEntry>;

/// The value under `key`, or null.
inline const Json* findValue(const Metadata& metadata, std::string_view key) {
  for (const MetadataEntry& entry : metadata) {
    if (entry.key == key) return entry.value.get();
  }
  return nullptr;
}

}  // namespace weighbridge
