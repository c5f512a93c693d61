#include "app/cli/edit_options.h"
#include "app/cli/report.h"
#include "app/cli/table.h"
#include "app/cli/terminal.h"
#include "core/analysis/architecture.h"
#include "core/base/text.h"

namespace weighbridge::cli {
namespace {

Json architectureToJson(const Architecture& found) {
  const auto size = [](const Architecture::Size& value) { return value ? Json(*value) : Json(); };
  return {{"family", found.family},
          {"layers", size(found.layers)},
          {"decoder_layers", size(found.decoderLayers)},
          {"d_model", size(found.width)},
          {"d_inner", size(found.innerWidth)},
          {"d_state", size(found.stateSize)},
          {"heads", size(found.heads)},
          {"kv_heads", size(found.keyValueHeads)},
          {"vocabulary", size(found.vocabulary)},
          {"experts", size(found.experts)},
          {"rank", size(found.rank)},
          {"evidence", found.evidence}};
}

void printListJson(const Checkpoint& checkpoint) {
  JsonReport report;
  report.add("format", checkpoint.origin().format);
  report.add("parameters", checkpoint.totals().parameters);
  report.add("bytes", checkpoint.totals().bytes);
  report.addMetadata("metadata", checkpoint.metadata());
  report.add("architecture", architectureToJson(architectureOf(checkpoint)));
  report.addRows("tensors", checkpoint.totals().tensors, [&](int64_t i) {
    const Entry& entry = checkpoint.entries()[checkpoint.naturalOrder()[i]];
    const Tensor& tensor = *entry.tensor;
    JsonRow row;
    row.add("name", entry.name);
    if (tensor.dtype() == DType::Unknown) {
      row.addNulls({"dtype", "shape", "bytes"});
    } else {
      row.add("dtype", nameOf(tensor.dtype())).add("shape", tensor.shape()).add("bytes", tensor.bytes());
    }
    entry.isAlias ? row.add("tied_to", checkpoint.stored(entry).name) : row.add("tied_to", nullptr);
    if (const std::string problem = tensor.problem(); !problem.empty()) row.add("problem", problem);
    return row;
  });
  report.addFindings(checkpoint.findings());
  report.finish();
}

void printListText(const Checkpoint& checkpoint) {
  Table table({{"Name"}, {"Shape"}, {"Type"}, {"Params", Table::Align::Right}, {"Size", Table::Align::Right}, {""}});
  for (const int index : checkpoint.naturalOrder()) {
    const Entry& entry = checkpoint.entries()[index];
    const Tensor& tensor = *entry.tensor;
    const std::string problem = tensor.problem();
    const std::string remark = entry.isAlias     ? "tied to " + checkpoint.stored(entry).name
                               : problem.empty() ? ""
                                                 : "cannot be read: " + problem;
    const bool known = tensor.dtype() != DType::Unknown;
    const bool counts = known && !entry.isAlias;
    table.addRow({entry.name, known ? formatShape(tensor.shape()) : "?", nameOf(tensor.dtype()),
                  counts ? formatCount(tensor.count()) : "", counts ? formatBytes(tensor.bytes()) : "", remark});
  }
  table.print();

  const Origin& origin = checkpoint.origin();
  printLine();
  printLine(fmt::format("{}: {}{}, {}", origin.title, origin.format,
                        origin.files.size() > 1 ? " in " + counted(std::ssize(origin.files), "file") : "",
                        describeTotals(checkpoint.totals())));
  if (const std::string summary = architectureOf(checkpoint).summary(); !summary.empty()) printLine(summary);
  for (const MetadataEntry& entry : checkpoint.metadata()) {
    printLine(fmt::format("  {} = {}", entry.key, abbreviate(*entry.value)));
  }
  printFindings(checkpoint.findings());
}

ExitCode runList(const Invocation& invocation, Progress& progress) {
  const Checkpoint checkpoint = openEdited(invocation, "PATH", progress);
  invocation.has("--json") ? printListJson(checkpoint) : printListText(checkpoint);
  return foundIf(hasUnreadablePart(checkpoint));
}

}  // namespace

const Command& listCommand() {
  static const Command kCommand{"list",
                                "List tensors, ties, metadata and the architecture; reads headers only",
                                {{"PATH", "", "A weight file, a shard index or a model folder"}},
                                runList};
  return kCommand;
}

}  // namespace weighbridge::cli
