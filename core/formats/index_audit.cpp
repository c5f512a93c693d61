#include "core/formats/index_audit.h"

#include <map>

#include "core/base/text.h"
#include "core/base/translation.h"

namespace weighbridge {
namespace {

class IndexAudit {
 public:
  IndexAudit(const Path& index, const std::vector<std::string>& failures, Draft& draft)
      : index_(index), failures_(failures), draft_(draft) {}

  void run(const std::vector<IndexRow>& rows, ShardOfName listedIn) {
    std::vector<std::string> unlisted;
    std::vector<std::string> misplaced;
    for (const Entry& entry : draft_.entries) {
      const auto listed = listedIn.extract(entry.name);
      if (entry.isAlias) continue;
      if (!listed) unlisted.push_back(entry.name);
      if (listed && listed.mapped() != entry.file) misplaced.push_back(entry.name);
    }
    std::map<int, std::vector<std::string>> missingByShard;
    for (const IndexRow& row : rows) {
      if (const auto listed = listedIn.extract(row.tensor)) missingByShard[listed.mapped()].push_back(row.tensor);
    }
    for (const auto& [shard, names] : missingByShard) listAsMissing(shard, names);
    warn("unlisted_tensor", unlisted, tr("does not list"));
    warn("misplaced_tensor", misplaced, tr("gives the wrong shard for"));
  }

 private:
  void listAsMissing(int shard, const std::vector<std::string>& names) {
    const Path path = draft_.origin.files[shard];
    const std::string problem = tr("it is missing: the index puts it in {}, which {}", inQuotes(path.string()),
                                   failures_[shard].empty() ? tr("does not hold it") : tr("cannot be read"));
    for (const std::string& name : names) {
      draft_.entries.push_back({name, unreadableTensor(DType::Unknown, {0}, problem), false, shard});
    }
    if (!failures_[shard].empty()) {
      return addMissingShard(draft_,
                             tr("A shard with {} is missing ({}). {}", counted(std::ssize(names), "tensor"),
                                listSome(names), failures_[shard]),
                             path);
    }
    draft_.origin.findings.push_back(
        {Severity::Error, "missing_tensor",
         tr("{} lacks {}, which the index puts there. The two may come from different saves.", inQuotes(path.string()),
            listSome(names)),
         names.front(), path.string()});
  }

  void warn(const char* code, const std::vector<std::string>& names, std::string_view what) {
    if (names.empty()) return;
    draft_.origin.findings.push_back({Severity::Warning, code,
                                      tr("{} {} {}. The shards were followed; other loaders may not do so.",
                                         inQuotes(index_.string()), what, listSome(names)),
                                      names.front(), index_.string()});
  }

  const Path& index_;
  const std::vector<std::string>& failures_;
  Draft& draft_;
};

}  // namespace

void auditIndex(const Path& index, const std::vector<IndexRow>& rows, ShardOfName listedIn,
                const std::vector<std::string>& failures, Draft& draft) {
  IndexAudit(index, failures, draft).run(rows, std::move(listedIn));
}

void addMissingShard(Draft& draft, std::string message, const Path& file) {
  draft.origin.findings.push_back({Severity::Error, "missing_shard", std::move(message), "", file.string()});
}

}  // namespace weighbridge
