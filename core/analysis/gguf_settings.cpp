#include "core/analysis/gguf_settings.h"

namespace weighbridge {

std::string ggufArchitectureOf(const Checkpoint& checkpoint) {
  const Json* architecture = findValue(checkpoint.metadata(), "general.architecture");
  return architecture ? plainText(*architecture) : "";
}

const Json* ggufSetting(const Checkpoint& checkpoint, std::string_view key) {
  const std::string architecture = ggufArchitectureOf(checkpoint);
  return architecture.empty() ? nullptr : findValue(checkpoint.metadata(), fmt::format("{}.{}", architecture, key));
}

int64_t ggufHeadCount(const Checkpoint& checkpoint, bool ofKeys) {
  const Json* count = ofKeys ? ggufSetting(checkpoint, "attention.head_count_kv") : nullptr;
  if (!count) count = ggufSetting(checkpoint, "attention.head_count");
  return count && count->is_number_integer() ? count->get<int64_t>() : 0;
}

}  // namespace weighbridge
