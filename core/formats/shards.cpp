#include "core/formats/shards.h"

#include <map>
#include <set>
#include <unordered_map>

#include "core/base/position_index.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/folder_listing.h"
#include "core/formats/format.h"
#include "core/formats/index_audit.h"
#include "core/formats/metadata_ties.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

struct Shard {
  Path path;
  Draft draft;
  const Format* format = nullptr;
  /// Why it could not be read.
  std::string failure;
};

Shard readShard(const Path& path) {
  const auto file = std::make_shared<const File>(path);
  const Format& format = formatOfContent(*file);
  Draft draft = format.read(file);
  file->confirmUnchanged();
  return {path, std::move(draft), &format};
}

std::vector<Shard> readShards(const Path& folder, const std::vector<std::string>& names) {
  std::vector<Shard> shards(names.size());
  parallelFor(std::ssize(names), [&](int64_t i) {
    try {
      shards[i] = readShard(folder / names[i]);
    } catch (const Error& error) {
      shards[i] = {.path = folder / names[i], .failure = error.what()};
    }
  });
  return shards;
}

/// Shards repeat their metadata. Where they disagree the first wins, and the others are reported.
void mergeMetadata(std::vector<Shard>& shards, Draft& merged) {
  std::unordered_map<std::string, size_t> positions;
  std::set<std::string> conflicts;
  for (Shard& shard : shards) {
    for (MetadataEntry& entry : shard.draft.metadata) {
      const auto [known, isNew] = positions.emplace(entry.key, merged.metadata.size());
      if (isNew) {
        merged.metadata.push_back(std::move(entry));
      } else if (entry.key != "split.no" && dumpJson(*merged.metadata[known->second].value) != dumpJson(*entry.value)) {
        conflicts.insert(entry.key);
      }
    }
  }
  if (conflicts.empty()) return;
  merged.origin.findings.push_back({Severity::Warning, "metadata_conflict",
                                    tr("The metadata has several values for {}. The first is used.",
                                       listSome(std::vector(conflicts.begin(), conflicts.end())))});
}

/// Nothing says which of two tensors with one name is meant, so neither is read.
void markDuplicateNames(Draft& draft) {
  std::vector<Entry>& entries = draft.entries;
  const auto nameAt = [&](int index) -> std::string_view { return entries[index].name; };
  PositionIndex<std::string_view> firstWithName(entries.size());
  std::vector<std::string> names;
  std::string places;
  for (int i = 0; i < std::ssize(entries); ++i) {
    Entry& first = entries[firstWithName.insert(i, nameAt)];
    if (&first == &entries[i]) continue;
    places = inQuotes(draft.origin.files[first.file].string());
    if (first.file != entries[i].file) places += tr(" and {}", inQuotes(draft.origin.files[entries[i].file].string()));
    first.tensor =
        unreadableTensor(first.tensor->dtype(), first.tensor->shape(), tr("its name occurs twice, in {}", places));
    entries[i].tensor = nullptr;
    names.push_back(first.name);
  }
  if (names.empty()) return;
  std::erase_if(entries, [](const Entry& entry) { return !entry.tensor; });
  draft.origin.findings.push_back(
      {Severity::Error, "duplicate_name",
       tr("Duplicate names in {}: {}. Nothing says which copy is meant; if they are in different files, open "
          "one of those.",
          places, listSome(names)),
       names.front()});
}

Draft mergeShards(std::vector<Shard> shards) {
  Draft merged;
  Origin& origin = merged.origin;
  bool tiesInMetadata = false;
  for (Shard& shard : shards) {
    if (shard.format) {
      if (origin.format.empty()) origin.format = shard.format->name;
      tiesInMetadata |= shard.format->ties == TieSupport::InMetadata;
    }
    for (Entry& entry : shard.draft.entries) entry.file = static_cast<int>(origin.files.size());
    origin.files.push_back(shard.path);
    if (merged.entries.empty()) merged.entries.swap(shard.draft.entries);
    std::ranges::move(shard.draft.entries, std::back_inserter(merged.entries));
    std::ranges::move(shard.draft.origin.findings, std::back_inserter(origin.findings));
    if (origin.incomplete.empty()) origin.incomplete = shard.draft.origin.incomplete;
    if (origin.lostOnRewrite.empty()) origin.lostOnRewrite = shard.draft.origin.lostOnRewrite;
  }
  mergeMetadata(shards, merged);
  if (tiesInMetadata) restoreTiesFromMetadata(merged);
  markDuplicateNames(merged);
  return merged;
}

/// Numbered shards say how many of them there are.
void reportShardGaps(const Path& folder, const std::vector<std::string>& names, Draft& draft) {
  std::map<std::pair<std::string, int>, std::set<int>> numbersBySeries;
  for (const std::string& name : names) {
    if (const auto shard = parseShardName(name)) numbersBySeries[{shard->stem, shard->count}].insert(shard->number);
  }
  for (const auto& [series, numbers] : numbersBySeries) {
    if (std::ssize(numbers) >= series.second) continue;
    int firstMissing = 1;
    while (numbers.contains(firstMissing)) ++firstMissing;
    draft.origin.incomplete =
        tr("{} has only {} of the {} shards of {}; number {} is missing. Download the rest.", inQuotes(folder.string()),
           numbers.size(), series.second, inQuotes(series.first), firstMissing);
    addMissingShard(draft, draft.origin.incomplete, folder);
  }
}

/// Where a name is in several shards, the copy in the shard that the index gives is the one that counts.
void dropOverruledCopies(std::vector<Shard>& shards, const ShardOfName& listedIn) {
  std::set<std::string> misplaced;
  const auto isMisplaced = [&](const Entry& entry, int shard) {
    const auto listed = listedIn.find(entry.name);
    return listed != listedIn.end() && listed->second != shard;
  };
  for (int i = 0; i < std::ssize(shards); ++i) {
    for (const Entry& entry : shards[i].draft.entries) {
      if (isMisplaced(entry, i)) misplaced.insert(entry.name);
    }
  }
  std::set<std::string> overruled;
  for (int i = 0; i < std::ssize(shards) && !misplaced.empty(); ++i) {
    for (const Entry& entry : shards[i].draft.entries) {
      if (misplaced.contains(entry.name) && !isMisplaced(entry, i)) overruled.insert(entry.name);
    }
  }
  for (int i = 0; i < std::ssize(shards) && !overruled.empty(); ++i) {
    std::erase_if(shards[i].draft.entries,
                  [&](const Entry& entry) { return overruled.contains(entry.name) && isMisplaced(entry, i); });
  }
}

/// The failures by shard. With nothing readable there is nothing to browse, and the first failure is the answer.
std::vector<std::string> failuresOf(const std::vector<Shard>& shards) {
  std::vector<std::string> failures;
  std::ranges::transform(shards, std::back_inserter(failures), &Shard::failure);
  if (!shards.empty() && std::ranges::count(failures, "") == 0) throw Error("{}", failures.front());
  return failures;
}

}  // namespace

Draft readWeightFile(const Path& path) {
  std::vector<Shard> shards;
  shards.push_back(readShard(path));
  return mergeShards(std::move(shards));
}

Draft readWeightFiles(const Path& folder, const std::vector<std::string>& names) {
  std::vector<Shard> shards = readShards(folder, names);
  const std::vector<std::string> failures = failuresOf(shards);
  Draft draft = mergeShards(std::move(shards));
  for (size_t i = 0; i < names.size(); ++i) {
    if (failures[i].empty()) continue;
    draft.origin.incomplete = failures[i];
    addMissingShard(draft, failures[i], folder / names[i]);
  }
  reportShardGaps(folder, names, draft);
  return draft;
}

Draft readIndexedShards(const Path& index) {
  const std::vector<IndexRow> rows = readShardIndex(index);
  const Path folder = index.parent_path();
  // An index may spell a shard's name in another letter case than the folder does. The exact name comes first.
  std::unordered_map<std::string, std::string> spellings;
  for (const std::string& name : fileNamesIn(index.has_parent_path() ? folder : ".")) {
    spellings[name] = name;
    spellings.try_emplace(lowercase(name), name);
  }
  std::map<std::string, int> shardNumbers;
  for (const IndexRow& row : rows) shardNumbers.try_emplace(row.shard, 0);
  std::vector<std::string> names;
  for (auto& [name, number] : shardNumbers) {
    number = static_cast<int>(names.size());
    const auto spelled = spellings.find(spellings.contains(name) ? name : lowercase(name));
    names.push_back(spelled == spellings.end() ? name : spelled->second);
  }
  ShardOfName listedIn(rows.size());
  for (const IndexRow& row : rows) listedIn[row.tensor] = shardNumbers[row.shard];

  std::vector<Shard> shards = readShards(folder, names);
  const std::vector<std::string> failures = failuresOf(shards);
  dropOverruledCopies(shards, listedIn);
  Draft draft = mergeShards(std::move(shards));
  auditIndex(index, rows, std::move(listedIn), failures, draft);
  return draft;
}

}  // namespace weighbridge
