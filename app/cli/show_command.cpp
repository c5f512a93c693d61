#include <cmath>

#include "app/cli/edit_options.h"
#include "app/cli/report.h"
#include "app/cli/table.h"
#include "app/cli/terminal.h"
#include "core/analysis/elements.h"
#include "core/analysis/matrix.h"
#include "core/analysis/spectrum.h"
#include "core/base/text.h"
#include "core/io/views.h"

namespace weighbridge::cli {
namespace {

const Entry& entryToShow(const Checkpoint& checkpoint, const std::string& name) {
  if (const Entry* entry = checkpoint.find(name)) return *entry;
  std::vector<std::string> similar;
  for (const int index : checkpoint.naturalOrder()) {
    const std::string& candidate = checkpoint.entries()[index].name;
    if (lowercase(candidate).find(lowercase(name)) != std::string::npos) similar.push_back(candidate);
  }
  throw Error("{} has no tensor {}. {}", inQuotes(checkpoint.origin().path.string()), inQuotes(name),
              similar.empty() ? "The list command prints its names." : "Similar names: " + listSome(similar) + ".");
}

/// Visits the elements in row-major order, holding few at a time.
void forEachElement(const Tensor& tensor, Progress& progress, const std::function<void(const ExactValue&)>& visit) {
  const ChunkPlan plan(tensor.shape(), rowMajorTile(tensor.shape(), 1 << 16), tensor.bytes());
  for (int64_t batch = 0; batch < plan.batchCount(); ++batch) {
    plan.visitBatch(batch, progress, [&](const Box& box) { std::ranges::for_each(exactValues(tensor, box), visit); });
  }
}

/// Widened to a double, so that a script gets the very value that its own reader would.
std::string elementToJson(const ExactValue& value, DType dtype) {
  if (info(dtype).kind == DTypeKind::Integer) return formatElement(value, dtype);
  const auto real = [](long double part) {
    return std::isfinite(part) ? dumpJson(static_cast<double>(part)) : '"' + formatElement(part, DType::F64) + '"';
  };
  if (info(dtype).kind != DTypeKind::Complex) return real(value.real());
  return fmt::format("[{},{}]", real(value.real()), real(value.imag()));
}

void printNestedLists(const Tensor& values, Shape shape, Progress& progress) {
  // An empty axis ends the nesting: what comes before it holds empty lists.
  shape.erase(std::ranges::find(shape, 0), shape.end());
  Shape index(shape.size());
  print(std::string(shape.size(), '['));
  const auto add = [&](std::string text) {
    size_t closed = 0;
    for (; closed < shape.size(); ++closed) {
      const size_t axis = shape.size() - 1 - closed;
      if (++index[axis] < shape[axis]) break;
      index[axis] = 0;
    }
    text.append(closed, ']');
    if (closed < shape.size()) text.append(",").append(closed, '[');
    print(text);
  };
  for (int64_t i = 0; values.count() == 0 && i < elementCount(shape); ++i) {
    progress.throwIfStopped();
    add("[]");
  }
  forEachElement(values, progress, [&](const ExactValue& value) { add(elementToJson(value, values.dtype())); });
}

/// One line for each run along the last axis, led by the index of its first element.
void printRows(const Tensor& values, const Shape& start, Progress& progress) {
  const int64_t rowLength = values.rank() == 0 ? 1 : values.shape().back();
  const int width = info(values.dtype()).kind == DTypeKind::Integer ? 6 : 14;
  Shape last = start;
  std::ranges::transform(start, values.shape(), last.begin(), std::plus());
  int64_t position = 0;
  forEachElement(values, progress, [&](const ExactValue& value) {
    if (position % rowLength == 0) {
      Shape index = unravel(position, values.shape());
      std::ranges::transform(index, start, index.begin(), std::plus());
      print(fmt::format("{:<{}}", formatIndex(index), formatIndex(last).size()));
    }
    print(fmt::format(" {:>{}}{}", formatElement(value, values.dtype()), width, ++position % rowLength ? "" : "\n"));
  });
}

void printValuesText(const TensorPtr& tensor, Box box, bool isChosen, Progress& progress) {
  constexpr int64_t kMostUnasked = 1000;
  const bool isCut = !isChosen && box.count() > kMostUnasked;
  for (int axis = 0; isCut && axis < tensor->rank(); ++axis) {
    box.extent[axis] = std::min<int64_t>(box.extent[axis], axis + 2 < tensor->rank() ? 1 : 8);
  }
  printRows(*valuesIn(tensor, box), box.start, progress);
  if (isCut) {
    printLine(fmt::format("{} of {} elements. Choose others with --slice, or all with --slice :",
                          formatExact(box.count()), formatExact(tensor->count())));
  }
}

void printSpectrumText(const Spectrum& found) {
  constexpr Table::Align kRight = Table::Align::Right;
  Table table({{"#", kRight}, {"Singular value", kRight}, {"Energy so far", kRight}});
  for (size_t i = 0; i < found.singularValues.size(); ++i) {
    table.addRow({std::to_string(i + 1), formatValue(found.singularValues[i], 5),
                  found.frobeniusNorm > 0 ? formatShare(found.energyOfLeading(i + 1)) : ""});
  }
  table.print();
  if (found.frobeniusNorm > 0) printLine("Stable rank " + formatValue(found.stableRank(), 4));
}

std::optional<Spectrum> spectrumAskedFor(const Invocation& invocation, const Entry& entry, const Slice& slice,
                                         Progress& progress) {
  const auto count = invocation.integer("--spectrum", 1, kMaxSingularValues);
  if (!count) return std::nullopt;
  try {
    TensorPtr part = valuesIn(entry.tensor, slice.box);
    if (part->shape() != slice.shape) part = reshaped(part, slice.shape);
    return spectrum(part, static_cast<int>(*count), progress);
  } catch (const Error& error) {
    throw Error("{}: {}", inQuotes(entry.name), error.what());
  }
}

ExitCode runShow(const Invocation& invocation, Progress& progress) {
  const Checkpoint checkpoint = openEdited(invocation, "PATH", progress);
  const Entry& entry = entryToShow(checkpoint, *invocation.text("NAME"));
  const TensorPtr& tensor = entry.tensor;
  const Slice slice = parseSlice(invocation.text("--slice").value_or(""), tensor->shape());
  const std::string problem = whyNoValues(*tensor);
  const auto found = problem.empty() ? spectrumAskedFor(invocation, entry, slice, progress) : std::nullopt;
  if (!problem.empty()) printProblem(fmt::format("{} cannot be shown: {}.", inQuotes(entry.name), problem));

  if (!invocation.has("--json")) {
    printLine(fmt::format("{}: {}, {}", entry.name, formatShape(tensor->shape()), nameOf(tensor->dtype())));
    if (found) printSpectrumText(*found);
    if (!found && problem.empty()) printValuesText(tensor, slice.box, invocation.has("--slice"), progress);
    return foundIf(!problem.empty());
  }
  JsonReport report;
  report.add("name", entry.name);
  report.add("dtype", nameOf(tensor->dtype()));
  report.add("shape", tensor->shape());
  if (!problem.empty()) {
    report.add(invocation.has("--spectrum") ? "singular_values" : "values", nullptr);
    report.add("problem", problem);
  } else if (found) {
    report.add("singular_values", found->singularValues);
    report.add("stable_rank", found->stableRank());
  } else {
    report.beginMember("values");
    printNestedLists(*valuesIn(tensor, slice.box), slice.shape, progress);
  }
  report.finish();
  return foundIf(!problem.empty());
}

}  // namespace

const Command& showCommand() {
  static const Command kCommand{"show",
                                "Print the values of one tensor, or its largest singular values",
                                {{"PATH", "", "A weight file, a shard index or a model folder"},
                                 {"NAME", "", "The tensor"},
                                 {"--slice", "RANGES", "A part of it, as NumPy writes it: 0:4,2:8 or -1,:"},
                                 {"--spectrum", "K", "Print the K largest singular values instead"}},
                                runShow};
  return kCommand;
}

}  // namespace weighbridge::cli
