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
  Histogram histogram;
  std::array<double, kReportedQuantiles.size()> quantiles{};
};

/// Results by entry index. The moments are in each tensor's memo.
struct Measured {
  Checkpoint checkpoint;
  std::vector<std::string> failures;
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

Spread measureSpread(const Tensor& tensor, int bins, Progress& progress) {
  const Distribution values = distribution(tensor, progress);
  Spread spread;
  std::ranges::transform(kReportedQuantiles, spread.quantiles.begin(), [&](double q) { return values.quantile(q); });
  if (values.moments.finite() > 0) {
    spread.histogram = histogram(tensor, values, static_cast<double>(values.moments.min),
                                 static_cast<double>(values.moments.max), bins, progress);
  }
  return spread;
}

Json statsRow(const Measured& measured, const Entry& entry) {
  const DType dtype = entry.tensor->dtype();
  Json row;
  row["name"] = entry.name;
  row["count"] = entry.tensor->count();
  if (entry.isAlias) row["tied_to"] = measured.checkpoint.stored(entry).name;
  if (!measured.failureOf(entry).empty()) {
    for (const char* key : {"zeros", "sparsity", "nan", "inf", "min", "max", "mean", "std", "l2"}) row[key] = nullptr;
    row["problem"] = measured.failureOf(entry);
    return row;
  }
  const Moments& moments = measured.momentsOf(entry);
  row["zeros"] = moments.zeros;
  row["sparsity"] = moments.sparsity();
  row["nan"] = moments.nans;
  row["inf"] = moments.infinities;
  row["min"] = valueToJson(moments.min, dtype);
  row["max"] = valueToJson(moments.max, dtype);
  row["mean"] = static_cast<double>(moments.mean);
  row["std"] = moments.standardDeviation();
  row["l2"] = moments.l2();
  if (measured.spreads.empty()) return row;
  const auto& [histogram, quantiles] = measured.spreadOf(entry);
  row["histogram"] = histogram.counts.empty() ? Json() : Json{{"edges", histogram.edges}, {"counts", histogram.counts}};
  for (size_t i = 0; i < quantiles.size(); ++i) row["quantiles"][fmt::to_string(kReportedQuantiles[i])] = quantiles[i];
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
  report.add("findings", findingsToJson(checkpoint.findings()));
  report.finish();
}

/// On a log scale, so that a lone outlier still shows.
std::string describeSpread(const Spread& spread) {
  static constexpr std::array<std::string_view, 9> kBars{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  if (spread.histogram.counts.empty()) return {};
  const double tallest = std::log1p(static_cast<double>(std::ranges::max(spread.histogram.counts)));
  std::string bars;
  for (const int64_t count : spread.histogram.counts) {
    bars += kBars[static_cast<size_t>(std::ceil(8 * (std::log1p(static_cast<double>(count)) / tallest)))];
  }
  return fmt::format("{}  1% {}, median {}, 99% {}", bars, formatValue(spread.quantiles[0]),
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
                  formatExact(moments.infinities),
                  measured.spreads.empty() ? "" : describeSpread(measured.spreadOf(entry))});
  }
  table.print();
  printLine();
  const double sparsity = measured.sparsity();
  printLine(describeTotals(checkpoint.totals()) +
            (std::isnan(sparsity) ? "" : ", " + formatShare(sparsity) + " zeros"));
  printFindings(checkpoint.findings());
}

ExitCode runStats(const Invocation& invocation, Progress& progress) {
  const auto bins = invocation.integer("--bins", 1, kMaxBins);
  Measured measured{openEdited(invocation, "PATH", progress)};
  Checkpoint& checkpoint = measured.checkpoint;
  if (invocation.has("--match")) checkpoint = subsetOf(checkpoint, invocation.all("--match"), progress);
  if (bins) measured.spreads.resize(checkpoint.entries().size());
  measured.failures = measureEach(checkpoint, progress, [&](const Entry& entry) {
    if (bins) {
      measured.spreads[checkpoint.indexOf(entry)] = measureSpread(*entry.tensor, static_cast<int>(*bins), progress);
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
