#include <unordered_set>

#include "core/analysis/checks.h"
#include "core/analysis/elements.h"
#include "core/analysis/hole_checks.h"
#include "core/analysis/matrix_profile.h"
#include "core/analysis/roles.h"
#include "core/analysis/statistics.h"
#include "core/analysis/tie_checks.h"
#include "core/analysis/vocabulary.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

Finding nonFiniteFinding(const Entry& entry, const Moments& moments, Progress& progress) {
  const bool hasNaN = moments.nans > 0;
  progress.expect(entry.tensor->bytes());
  const auto first = findNonFinite(*entry.tensor, hasNaN ? NonFinite::NaN : NonFinite::Infinity, {}, progress);
  const std::string infinities = counted(moments.infinities, "infinity", "infinities");
  const std::string where =
      fmt::format("{} {}", (hasNaN ? moments.nans : moments.infinities) > 1 ? tr(", the first at") : tr(" at"),
                  formatIndex(first.value_or(Shape())));
  if (!hasNaN) {
    return {Severity::Warning,
            "non_finite",
            tr("{}{}. A mask holds them on purpose; in a weight they mean overflow, so go back to the checkpoint from "
               "before the training run or the cast.",
               infinities, where),
            entry.name,
            "",
            first};
  }
  return {Severity::Error,
          "non_finite",
          tr("{} NaN{}{}. Training diverged or a value overflowed; go back to an earlier checkpoint.",
             formatExact(moments.nans), where, moments.infinities > 0 ? tr(", and {}", infinities) : ""),
          entry.name,
          "",
          first};
}

Finding allZeroFinding(const Entry& entry) {
  const Tensor& tensor = *entry.tensor;
  const Role role = roleOf(entry.name);
  const bool isMatrix = std::ranges::count_if(tensor.shape(), [](int64_t size) { return size > 1; }) > 1;
  if (!isMatrix || role == Role::Optimizer || info(tensor.dtype()).kind == DTypeKind::Integer) {
    return {Severity::Note, "all_zero", tr("All zero, as biases, counters and buffers often are."), entry.name};
  }
  return {
      Severity::Warning, "all_zero",
      role == Role::Adapter
          ? tr("All zero, as before training, so this pair changes nothing. Check that the trained adapter was saved.")
          : tr("All zero, so nothing passes through it. It was never trained, or was lost in saving; unless that is "
               "meant, graft it from a sound checkpoint."),
      entry.name};
}

/// Far above any trained weight, and above the -1e9 of an additive mask.
constexpr double kHugeMagnitude = 1e10;

bool isHugeForAWeight(const Entry& entry, const Moments& moments) {
  return moments.largestMagnitude() > kHugeMagnitude && moments.count > 1 &&
         info(entry.tensor->dtype()).kind != DTypeKind::Integer && !isBuffer(entry.name, entry.tensor->rank()) &&
         roleOf(entry.name) != Role::Optimizer && lowercase(entry.name).find("mask") == std::string::npos;
}

Finding hugeValuesFinding(const Entry& entry, const Moments& moments, Progress& progress) {
  progress.expect(entry.tensor->bytes());
  const Shape index = indexOfLargest(*entry.tensor, progress);
  return {Severity::Warning,
          "huge_values",
          tr("Reaches a magnitude of {} at {}. No trained weight is that large: training was diverging, or the "
             "bytes are damaged. Go back to an earlier checkpoint, or download it again.",
             formatValue(moments.largestMagnitude()), formatIndex(index)),
          entry.name,
          "",
          index};
}

void verifyOnce(const Tensor& tensor, Progress& progress) {
  struct Verified {};
  if (tensor.memo().find<Verified>()) return;
  tensor.verify(progress);
  tensor.memo().store(Verified());
}

Findings checkTensor(const Entry& entry, Progress& progress) {
  const Tensor& tensor = *entry.tensor;
  Findings findings;
  const auto attempt = [&](const char* code, const auto& action) {
    try {
      action();
    } catch (const Error& error) {
      findings.push_back({Severity::Error, code, error.what(), entry.name});
    }
    return findings.empty();
  };
  if (!attempt("checksum", [&] { verifyOnce(tensor, progress); }) || !info(tensor.dtype()).hasValues) return findings;
  attempt("unreadable", [&] {
    const Moments moments = statistics(tensor, progress);
    if (moments.finite() < moments.count) {
      findings.push_back(nonFiniteFinding(entry, moments, progress));
    } else if (isHugeForAWeight(entry, moments)) {
      findings.push_back(hugeValuesFinding(entry, moments, progress));
    }
    if (moments.count > 0 && moments.zeros == moments.count) findings.push_back(allZeroFinding(entry));
  });
  return findings;
}

/// Rows ten thousand times shorter than a well-trained one.
std::vector<int64_t> allButZeroRows(const LineProfile& rows) {
  std::vector<double> living = rows.norms;
  std::erase(living, 0.0);
  if (living.empty()) return {};
  const auto typical = living.begin() + std::ssize(living) * 3 / 4;
  std::ranges::nth_element(living, typical);
  std::vector<int64_t> dead;
  for (int64_t row = 0; row < std::ssize(rows.norms); ++row) {
    // A row of NaN has no norm either, and has been reported as what it is.
    const bool isNonFinite = rows.norms[row] == 0 && rows.zeros[row] < rows.length;
    if (rows.norms[row] < 1e-4 * *typical && !isNonFinite) dead.push_back(row);
  }
  return dead;
}

std::string describeTokens(const Checkpoint& checkpoint, const std::vector<int64_t>& ids, Findings& findings) {
  constexpr size_t kMostNamed = 4;
  Vocabulary vocabulary;
  try {
    vocabulary = readVocabulary(checkpoint);
  } catch (const Error& error) {
    findings.push_back({Severity::Warning, "bad_tokenizer", error.what()});
  }
  std::vector<std::string> named;
  for (const int64_t id : std::span(ids).first(std::min(ids.size(), kMostNamed))) {
    const std::string text = vocabulary.quoted(id);
    named.push_back(std::to_string(id) + (text.empty() ? "" : " " + text));
  }
  return fmt::format("{}{}", fmt::join(named, ", "), ids.size() > kMostNamed ? ", …" : "");
}

void checkEmbeddingRows(const Checkpoint& checkpoint, const Entry& entry, Progress& progress, Findings& findings) {
  progress.expect(entry.tensor->bytes());
  const LineProfile rows = matrixProfile(*entry.tensor, 0, progress).rows;
  std::vector<int64_t> dead = allButZeroRows(rows);
  const Json& padding = member(checkpoint.config(), "pad_token_id");
  if (padding.is_number()) std::erase_if(dead, [&](int64_t row) { return padding == row; });
  if (dead.empty()) return;
  const bool mayBePadding = !padding.is_number() && dead.size() == 1 && rows.norms[dead[0]] == 0;
  const std::string tokens = describeTokens(checkpoint, dead, findings);
  findings.push_back({mayBePadding ? Severity::Note : Severity::Warning, "dead_rows",
                      mayBePadding
                          ? tr("Row {} is zero, as a padding token's is.", tokens)
                          : tr("{} all but zero: {}. Such tokens were never trained; set their rows to the mean of "
                               "the others before using them.",
                               counted(std::ssize(dead), "row is", "rows are"), tokens),
                      entry.name, "", Shape{dead[0], 0}});
}

void checkEmbeddings(const Checkpoint& checkpoint, Progress& progress, Findings& findings) {
  std::unordered_set<const Tensor*> seen;
  for (const int index : checkpoint.naturalOrder()) {
    const Entry& entry = checkpoint.entries()[index];
    const Tensor& tensor = *entry.tensor;
    if (tensor.rank() != 2 || !isTokenEmbedding(entry.name) || !tensor.memo().find<Moments>()) continue;
    if (info(tensor.dtype()).kind == DTypeKind::Integer || !seen.insert(&tensor).second) continue;
    if (tensor.shape()[0] + tensor.shape()[1] <= kMaxProfileLines) {
      checkEmbeddingRows(checkpoint, entry, progress, findings);
    }
  }
}

}  // namespace

Findings checkEverything(const Checkpoint& checkpoint, Progress& progress) {
  Findings findings = checkStructure(checkpoint);
  const bool damageIsReported = countOf(findings, Severity::Error) > 0;
  std::vector<const Entry*> readable;
  std::vector<std::string> undecoded;
  for (const int index : checkpoint.naturalOrder()) {
    const Entry& entry = checkpoint.entries()[index];
    if (entry.isAlias) continue;
    if (const std::string problem = entry.tensor->problem(); problem.empty()) {
      readable.push_back(&entry);
      info(entry.tensor->dtype()).hasValues ? progress.expect(entry.tensor->bytes()) : undecoded.push_back(entry.name);
    } else if (!damageIsReported) {
      findings.push_back({Severity::Warning, "unreadable", tr("Not checked: {}.", problem), entry.name});
    }
  }
  if (!undecoded.empty()) {
    findings.push_back({Severity::Note, "not_checked",
                        tr("The values of {} were not checked, since their type cannot be decoded: {}.",
                           counted(std::ssize(undecoded), "tensor"), listSome(undecoded)),
                        undecoded.front()});
  }
  std::vector<Findings> byTensor(readable.size());
  parallelFor(std::ssize(readable), [&](int64_t i) { byTensor[i] = checkTensor(*readable[i], progress); });
  byTensor.push_back(checkTies(checkpoint, progress));
  checkEmbeddings(checkpoint, progress, findings);
  for (Findings& some : byTensor) std::ranges::move(some, std::back_inserter(findings));
  explainHolesInFiles(checkpoint, findings);
  std::ranges::stable_sort(findings, {}, &Finding::severity);
  return findings;
}

}  // namespace weighbridge
