#include <fmt/compile.h>

#include "app/cli/edit_options.h"
#include "app/cli/report.h"
#include "app/cli/table.h"
#include "app/cli/terminal.h"
#include "core/analysis/distribution.h"
#include "core/analysis/statistics.h"
#include "core/base/text.h"
#include "core/edit/evaluation.h"

namespace weighbridge::cli {
namespace {

constexpr std::array<double, 3> kReportedQuantiles{0.01, 0.5, 0.99};

struct Spread {
  /// The histogram's counts as they will be printed, which takes far less memory than the numbers and their edges.
  std::string counts;
  std::array<double, kReportedQuantiles.size()> quantiles{};
};

/// Results by entry index. The moments are in each tensor's memo.
struct Measured {
  Checkpoint checkpoint;
  std::vector<std::string> failures;
  int bins = 0;
  std::vector<Spread> spreads;

  const Moments& momentsOf(const Entry& entry) const { return *entry.tensor->memo().find<Moments>(); }
  const std::string& failureOf(const Entry& entry) const { return failures[checkpoint.indexOf(entry)]; }
  const Spread& spreadOf(const Entry& entry) const { return spreads[checkpoint.indexOf(checkpoint.stored(entry))]; }

  double sparsity() const {
    Moments total;
    for (const Entry& entry : checkpoint.entries()) {
      if (!entry.isAlias && failureOf(entry).empty()) total.merge(momentsOf(entry));
    }
    return total.sparsity();
  }
};

using CountsFormatter = std::string (*)(const std::vector<int64_t>&);

std::string countsAsJson(const std::vector<int64_t>& counts) {
  fmt::memory_buffer text;
  for (const int64_t count : counts) {
    text.push_back(text.size() == 0 ? '[' : ',');
    fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), count);
  }
  text.push_back(']');
  return fmt::to_string(text);
}

/// On a log scale, so that a lone outlier still shows.
std::string countsAsBars(const std::vector<int64_t>& counts) {
  static constexpr std::array<std::string_view, 9> kBars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const double tallest = std::log1p(static_cast<double>(std::ranges::max(counts)));
  std::string bars;
  for (const int64_t count : counts) {
    bars += kBars[static_cast<size_t>(std::ceil(8 * (std::log1p(static_cast<double>(count)) / tallest)))];
  }
  return bars;
}

Spread measureSpread(const Tensor& tensor, int bins, CountsFormatter format, Progress& progress) {
  const Distribution values = distribution(tensor, progress);
  Spread spread;
  std::ranges::transform(kReportedQuantiles, spread.quantiles.begin(), [&](double q) { return values.quantile(q); });
  if (values.moments.finite() > 0) {
    const auto low = static_cast<double>(values.moments.min);
    spread.counts =
        format(histogram(tensor, values, low, static_cast<double>(values.moments.max), bins, progress).counts);
  }
  return spread;
}

/// As an integer where the dtype is one, so that it stays exact.
void addExtreme(std::string_view key, long double value, DType dtype, JsonRow& row) {
  if (std::isnan(value) || info(dtype).kind != DTypeKind::Integer) {
    row.add(key, static_cast<double>(value));
  } else {
    value < 0 ? row.add(key, static_cast<int64_t>(value)) : row.add(key, static_cast<uint64_t>(value));
  }
}

void addSpread(const Spread& spread, const Moments& moments, int bins, JsonRow& row) {
  if (spread.counts.empty()) {
    row.add("histogram", nullptr);
  } else {
    const auto edges = binEdges(static_cast<double>(moments.min), static_cast<double>(moments.max), bins);
    row.add("histogram", JsonRow().add("edges", edges).addFormatted("counts", spread.counts));
  }
  JsonRow quantiles;
  for (size_t i = 0; i < kReportedQuantiles.size(); ++i) {
    quantiles.add(fmt::to_string(kReportedQuantiles[i]), spread.quantiles[i]);
  }
  row.add("quantiles", quantiles);
}

JsonRow statsRow(const Measured& measured, const Entry& entry) {
  JsonRow row;
  row.add("name", entry.name).add("count", entry.tensor->count());
  if (entry.isAlias) row.add("tied_to", measured.checkpoint.stored(entry).name);
  if (!measured.failureOf(entry).empty()) {
    row.addNulls({"zeros", "sparsity", "nan", "inf", "min", "max", "mean", "std", "l2"});
    return row.add("problem", measured.failureOf(entry));
  }
  const Moments& moments = measured.momentsOf(entry);
  row.add("zeros", moments.zeros).add("sparsity", moments.sparsity());
  row.add("nan", moments.nans).add("inf", moments.infinities);
  addExtreme("min", moments.min, entry.tensor->dtype(), row);
  addExtreme("max", moments.max, entry.tensor->dtype(), row);
  row.add("mean", static_cast<double>(moments.mean)).add("std", moments.standardDeviation()).add("l2", moments.l2());
  if (measured.bins > 0) addSpread(measured.spreadOf(entry), moments, measured.bins, row);
  return row;
}

void printStatsJson(const Measured& measured) {
  const Checkpoint& checkpoint = measured.checkpoint;
  JsonReport report;
  report.add("parameters", checkpoint.totals().parameters);
  report.add("bytes", checkpoint.totals().bytes);
  report.add("sparsity", measured.sparsity());
  report.addRows("tensors", checkpoint.totals().tensors,
                 [&](int64_t i) { return statsRow(measured, checkpoint.entries()[checkpoint.naturalOrder()[i]]); });
  report.addFindings(checkpoint.findings());
  report.finish();
}

std::string describeSpread(const Spread& spread) {
  if (spread.counts.empty()) return {};
  return fmt::format("{}  1% {}, median {}, 99% {}", spread.counts, formatValue(spread.quantiles[0]),
                     formatValue(spread.quantiles[1]), formatValue(spread.quantiles[2]));
}

void printStatsText(const Measured& measured) {
  const Checkpoint& checkpoint = measured.checkpoint;
  constexpr Table::Align kRight = Table::Align::Right;
  Table table({{"Name"},
               {"Type"},
               {"Count", kRight},
               {"Min", kRight},
               {"Max", kRight},
               {"Mean", kRight},
               {"Std", kRight},
               {"L2", kRight},
               {"Zeros", kRight},
               {"NaN", kRight},
               {"Inf", kRight},
               {""}});
  for (const int index : checkpoint.naturalOrder()) {
    const Entry& entry = checkpoint.entries()[index];
    const std::string_view type = nameOf(entry.tensor->dtype());
    const std::string count = formatCount(entry.tensor->count());
    if (!measured.failureOf(entry).empty()) {
      table.addRow({entry.name, type, count, "", "", "", "", "", "", "", "", measured.failureOf(entry)});
      continue;
    }
    const Moments& moments = measured.momentsOf(entry);
    const auto value = [&](long double x) {
      return moments.finite() > 0 ? formatValue(static_cast<double>(x), 4) : "";
    };
    table.addRow({entry.name, type, count, value(moments.min), value(moments.max), value(moments.mean),
                  value(moments.standardDeviation()), value(moments.l2()),
                  moments.count > 0 ? formatShare(moments.sparsity()) : "", formatExact(moments.nans),
                  formatExact(moments.infinities), measured.bins == 0 ? "" : describeSpread(measured.spreadOf(entry))});
  }
  table.print();
  printLine();
  const double sparsity = measured.sparsity();
  printLine(describeTotals(checkpoint.totals()) +
            (std::isnan(sparsity) ? "" : ", " + formatShare(sparsity) + " zeros"));
  printFindings(checkpoint.findings());
}

ExitCode runStats(const Invocation& invocation, Progress& progress) {
  const auto bins = static_cast<int>(invocation.integer("--bins", 1, kMaxBins).value_or(0));
  const CountsFormatter format = invocation.has("--json") ? countsAsJson : countsAsBars;
  Measured measured{.checkpoint = openEdited(invocation, "PATH", progress), .bins = bins};
  Checkpoint& checkpoint = measured.checkpoint;
  if (invocation.has("--match")) checkpoint = subsetOf(checkpoint, invocation.all("--match"), progress);
  if (bins > 0) measured.spreads.resize(checkpoint.entries().size());
  measured.failures = measureEach(checkpoint, progress, [&](const Entry& entry) {
    if (bins > 0) {
      measured.spreads[checkpoint.indexOf(entry)] = measureSpread(*entry.tensor, bins, format, progress);
    } else {
      statistics(*entry.tensor, progress);
    }
  });
  invocation.has("--json") ? printStatsJson(measured) : printStatsText(measured);
  return foundIf(hasUnreadablePart(checkpoint) || !std::ranges::all_of(measured.failures, &std::string::empty));
}

}  // namespace

const Command& statsCommand() {
  static const Command kCommand{"stats",
                                "Measure every element: range, mean, spread, zeros, NaN and infinity",
                                {{"PATH", "", "A weight file, a shard index or a model folder"},
                                 {"--match", "PATTERN", "Only the tensors that match; may be repeated"},
                                 {"--bins", "N", "Add a histogram with N bins, and quantiles"}},
                                runStats};
  return kCommand;
}

}  // namespace weighbridge::cli
