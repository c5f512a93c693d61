#include "core/formats/gguf/gguf_split.h"

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/gguf/gguf.h"

namespace weighbridge {
namespace {

int64_t splitNumber(const Draft& draft, std::string_view key) {
  const Json* value = draft.origin.format == ggufFormat().name ? findValue(draft.metadata, key) : nullptr;
  return value && value->is_number_integer() ? value->get<int64_t>() : 0;
}

}  // namespace

int64_t ggufSplitCount(const Draft& draft) {
  return std::max<int64_t>(1, splitNumber(draft, "split.count"));
}

void checkGgufSplit(Draft& draft) {
  Origin& origin = draft.origin;
  const int64_t files = ggufSplitCount(draft);
  const int64_t tensors = splitNumber(draft, "split.tensors.count");
  if (files == 1 || !origin.incomplete.empty()) return;
  if (std::ssize(origin.files) >= files && std::ssize(draft.entries) >= tensors) return;
  const std::string path = origin.files.front().string();
  origin.incomplete =
      tr("{} is part of a GGUF with {} in {}; found were {} in {}. Put all parts in one folder, under their own names "
         "(…-00001-of-{:05}.gguf).",
         inQuotes(path), counted(tensors, "tensor"), counted(files, "file"), formatExact(std::ssize(draft.entries)),
         formatExact(std::ssize(origin.files)), files);
  origin.findings.push_back({Severity::Error, "missing_shard", origin.incomplete, "", path});
}

}  // namespace weighbridge
