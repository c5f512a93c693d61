#include "core/formats/shard_index.h"

#include "core/base/text.h"
#include "core/formats/limits.h"
#include "core/io/file.h"

namespace weighbridge {
namespace {

class IndexVisitor : public JsonVisitor {
 public:
  explicit IndexVisitor(std::string_view subject) : subject_(subject) {}

  void key(int depth, std::string& name) override {
    if (depth == 1) {
      inMap_ = name == "weight_map";
      hasMap |= inMap_;
    } else if (inMap_ && depth == 2) {
      rows.push_back({name});
      checkTensorCount(rows.size(), subject_);
    }
  }
  void text(int depth, std::string& value) override {
    if (inMap_ && depth == 2 && !rows.empty()) rows.back().shard = value;
  }

  std::vector<IndexRow> rows;
  bool hasMap = false;

 private:
  std::string_view subject_;
  bool inMap_ = false;
};

}  // namespace

std::vector<IndexRow> readShardIndex(const Path& path) {
  const std::string subject = inQuotes(path.string());
  IndexVisitor visitor(subject);
  visitJson(readSmallFile(path), subject, visitor);
  if (!visitor.hasMap) {
    throw Error("{} is JSON without a 'weight_map', so it is no shard index. Open a weight file or its folder.",
                subject);
  }
  std::string_view checked;
  for (const IndexRow& row : visitor.rows) {
    if (row.shard.empty()) throw Error("{} names no file for {}.", subject, inQuotes(row.tensor));
    if (std::exchange(checked, row.shard) == row.shard) continue;
    const Path shard(row.shard);
    if (shard.is_absolute() || std::ranges::count(shard, Path("..")) > 0 || row.shard.find('\0') != std::string::npos) {
      throw Error("{} puts {} in {}, outside its own folder. It is not followed there.", subject, inQuotes(row.tensor),
                  inQuotes(row.shard));
    }
  }
  return std::move(visitor.rows);
}

std::string formatShardIndex(std::vector<IndexRow> rows, const Totals& totals) {
  std::ranges::sort(rows, {}, &IndexRow::tensor);
  std::vector<std::string> lines;
  lines.reserve(rows.size());
  for (const IndexRow& row : rows)
    lines.push_back(fmt::format("    {}: {}", dumpJson(row.tensor), dumpJson(row.shard)));
  return fmt::format(
      "{{\n  \"metadata\": {{\n    \"total_parameters\": {},\n    \"total_size\": {}\n  }},\n  \"weight_map\": "
      "{{\n{}\n  }}\n}}\n",
      totals.parameters, totals.bytes, fmt::join(lines, ",\n"));
}

}  // namespace weighbridge
