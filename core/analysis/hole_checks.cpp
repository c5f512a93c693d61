#include "core/analysis/hole_checks.h"

#include <map>

#include "core/analysis/roles.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/io/file.h"

namespace weighbridge {
namespace {

/// Room for padding between two tensors, but not for a bias that has values.
constexpr int64_t kWidestSeam = 63;
constexpr int64_t kSmallestHole = 1 << 20;

/// Neighbours in a file that are all zero.
struct Stretch {
  int64_t begin;
  int64_t end;
  std::vector<Finding*> findings;

  int64_t bytes() const { return end - begin; }
  /// One matrix, or an optimizer's state before its first step, is zero for reasons of its own.
  bool isHole() const {
    const auto isOfAWeight = [](const Finding* finding) {
      return finding->severity == Severity::Warning && roleOf(finding->tensor) != Role::Adapter;
    };
    return bytes() >= kSmallestHole && std::ranges::count_if(findings, isOfAWeight) > 1;
  }
};

std::vector<Stretch> holesAmong(std::vector<Stretch> tensors) {
  std::ranges::sort(tensors, {}, &Stretch::begin);
  std::vector<Stretch> joined;
  for (Stretch& next : tensors) {
    if (joined.empty() || next.begin > joined.back().end + kWidestSeam) {
      joined.push_back(std::move(next));
    } else {
      joined.back().end = std::max(joined.back().end, next.end);
      joined.back().findings.push_back(next.findings.front());
    }
  }
  std::erase_if(joined, std::not_fn(&Stretch::isHole));
  return joined;
}

Finding holesFinding(const std::string& path, const std::vector<Stretch>& holes) {
  int64_t bytes = 0;
  for (const Stretch& hole : holes) bytes += hole.bytes();
  return {Severity::Warning, "hole",
          tr("{} has {} of zeros in {}, from byte {} on. An unfinished download leaves such holes, and the tensors at "
             "their edges are then damaged too. Unless these layers are meant to be zero, download or copy it again.",
             inQuotes(path), formatBytes(bytes), counted(std::ssize(holes), "stretch", "stretches"),
             formatExact(holes.front().begin)),
          "", path};
}

}  // namespace

void explainHolesInFiles(const Checkpoint& checkpoint, Findings& findings) {
  std::map<std::string, std::vector<Stretch>> zerosByFile;
  for (Finding& finding : findings) {
    if (finding.code != "all_zero") continue;
    const Tensor& tensor = *checkpoint.find(finding.tensor)->tensor;
    if (const std::optional<FileRange> range = tensor.fileRange()) {
      zerosByFile[range->file->path().string()].push_back({range->offset, range->offset + tensor.bytes(), {&finding}});
    }
  }
  Findings aboutFiles;
  for (auto& [path, zeros] : zerosByFile) {
    const std::vector<Stretch> holes = holesAmong(std::move(zeros));
    if (!holes.empty()) aboutFiles.push_back(holesFinding(path, holes));
    for (const Stretch& hole : holes) {
      for (Finding* finding : hole.findings) {
        finding->message = tr("All zero, like its neighbours in the file, as after an unfinished download.");
      }
    }
  }
  findings.insert(findings.begin(), aboutFiles.begin(), aboutFiles.end());
}

}  // namespace weighbridge
