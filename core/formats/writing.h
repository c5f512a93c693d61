#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "core/io/bytes.h"
#include "core/tensor/checkpoint.h"

// What the writers of all formats have in common.
namespace weighbridge {

class OutputFile;

/// Adds an error, with the way out, for each dtype among the entries that the format does not hold.
void refuseDTypes(const Draft& draft, std::string_view formatTitle, bool (*holds)(DType), Findings& findings);
/// Adds an error for the names that are not `allowed`. `why` completes "The name 'x' …".
void refuseNames(const Draft& draft, bool (*allowed)(const std::string&), std::string_view why, Findings& findings);
/// For formats whose JSON header keeps its metadata under `__metadata__`.
void refuseMetadataAsName(const Draft& draft, Findings& findings);

/// Takes out the metadata that the format does not `keep`, and lists it in a warning that starts with `subject`.
void dropMetadata(Draft& draft, std::string_view subject, Findings& findings,
                  const std::function<bool(const MetadataEntry&)>& keep = {});

/// All but the aliases.
std::vector<const Entry*> storedEntries(const Checkpoint& checkpoint);

/// Checks the source's checksums and then writes the tensor, while it is still in the system's cache.
/// Returns what was written, which can be read back for as long as `file` lives.
BytesPtr writeVerified(const Entry& entry, OutputFile& file, int64_t offset, Progress& progress);

/// The same for tensors that lie end to end from `offset` on. Small ones share a write.
void writeEndToEnd(std::span<const Entry* const> entries, OutputFile& file, int64_t offset, Progress& progress);

/// Runs `work`, and puts the tensor's name in front of an Error from it.
void aboutTensor(std::string_view name, const std::function<void()>& work);

}  // namespace weighbridge
