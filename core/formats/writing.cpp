#include "core/formats/writing.h"

#include <map>

#include "core/base/scratch.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/io/byte_views.h"
#include "core/io/output_file.h"
#include "core/io/parallel.h"

namespace weighbridge {

void refuseDTypes(const Draft& draft, std::string_view formatTitle, bool (*holds)(DType), Findings& findings) {
  std::map<DType, std::vector<std::string>> namesByType;
  for (const Entry& entry : draft.entries) {
    const DType dtype = entry.tensor->dtype();
    if (dtype != DType::Unknown && !holds(dtype)) namesByType[dtype].push_back(entry.name);
  }
  for (const auto& [dtype, names] : namesByType) {
    const bool castable =
        info(dtype).hasValues && (info(dtype).kind == DTypeKind::Float || info(dtype).kind == DTypeKind::Block);
    findings.push_back({Severity::Error, "unsupported_dtype",
                        tr("{} cannot hold {}, the type of {}. {}", formatTitle, nameOf(dtype), listSome(names),
                           castable ? tr("Add a cast step (--dtype F32), or choose another format.")
                                    : tr("Drop them, or choose another format.")),
                        names.front()});
  }
}

void refuseNames(const Draft& draft, bool (*allowed)(const std::string&), std::string_view why, Findings& findings) {
  const auto refused = std::ranges::find_if_not(draft.entries, allowed, &Entry::name);
  if (refused == draft.entries.end()) return;
  findings.push_back({Severity::Error, "reserved_name", tr("The name {} {}. Rename it.", inQuotes(refused->name), why),
                      refused->name});
}

void refuseMetadataAsName(const Draft& draft, Findings& findings) {
  refuseNames(
      draft, [](const std::string& name) { return name != "__metadata__"; }, tr("is reserved by the format"), findings);
}

void dropMetadata(Draft& draft, std::string_view subject, Findings& findings,
                  const std::function<bool(const MetadataEntry&)>& keep) {
  std::vector<std::string> keys;
  std::erase_if(draft.metadata, [&](const MetadataEntry& entry) {
    if (keep && keep(entry)) return false;
    // That one only says how to read a safetensors file.
    if (entry.key != "format" || *entry.value != "pt") keys.push_back(entry.key);
    return true;
  });
  if (keys.empty()) return;
  findings.push_back({Severity::Warning, "metadata_dropped",
                      tr("{} has no place for this metadata, which is left out: {}.", subject, listSome(keys, 20))});
}

std::vector<const Entry*> storedEntries(const Checkpoint& checkpoint) {
  std::vector<const Entry*> stored;
  for (const Entry& entry : checkpoint.entries()) {
    if (!entry.isAlias) stored.push_back(&entry);
  }
  return stored;
}

BytesPtr writeVerified(const Entry& entry, OutputFile& file, int64_t offset, Progress& progress) {
  aboutTensor(entry.name, [&] {
    entry.tensor->verify(progress);
    file.write(offset, entry.tensor, progress);
  });
  return windowOf(BytesPtr(BytesPtr(), &file), offset, entry.tensor->bytes());
}

void writeEndToEnd(std::span<const Entry* const> entries, OutputFile& file, int64_t offset, Progress& progress) {
  constexpr int64_t kGroupBytes = 1 << 20;
  struct Group {
    std::span<const Entry* const> entries;
    int64_t offset;
    int64_t bytes;
  };
  std::vector<Group> groups;
  for (const Entry* const& entry : entries) {
    const int64_t bytes = entry->tensor->bytes();
    if (groups.empty() || groups.back().bytes + bytes > kGroupBytes) groups.push_back({{&entry, 1}, offset, 0});
    groups.back().entries = {groups.back().entries.data(), &entry + 1};
    groups.back().bytes += bytes;
    offset += bytes;
  }
  parallelFor(std::ssize(groups), [&](int64_t i) {
    const Group& group = groups[i];
    if (group.bytes > kGroupBytes) {
      writeVerified(*group.entries.front(), file, group.offset, progress);
      return;
    }
    const Scratch buffer(group.bytes);
    std::byte* out = buffer.data();
    for (const Entry* entry : group.entries) {
      const Tensor& tensor = *entry->tensor;
      aboutTensor(entry->name, [&] {
        tensor.verify(progress);
        if (tensor.count() > 0) tensor.readRange(0, tensor.count(), out);
      });
      out += tensor.bytes();
    }
    file.write(group.offset, buffer.data(), group.bytes);
    file.startFlush(group.offset, group.bytes);
    progress.advance(group.bytes);
  });
}

void aboutTensor(std::string_view name, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    throw Error("{}: {}", inQuotes(name), error.what());
  }
}

}  // namespace weighbridge
