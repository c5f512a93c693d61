#include "ui/inspect/tree_csv.h"

#include "core/analysis/statistics.h"
#include "core/io/parallel.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

void collectEntries(const TensorTree& tree, const TreeNode& node, std::vector<const Entry*>& entries) {
  if (node.entry >= 0) entries.push_back(&tree.entryOf(node));
  for (const int child : node.children) collectEntries(tree, tree.nodes()[child], entries);
}

std::string csvFigures(const Tensor& tensor) {
  const auto moments = tensor.memo().find<Moments>();
  if (!moments) return ",,,,,,,";
  std::string fields = fmt::format("{},{},{}", moments->zeros, moments->nans, moments->infinities);
  for (const TreeColumn column :
       {TreeColumn::Min, TreeColumn::Max, TreeColumn::Mean, TreeColumn::Std, TreeColumn::L2}) {
    fields += "," + (moments->finite() > 0 ? exactValueText(figureOf(*moments, column)).toStdString() : "");
  }
  return fields;
}

}  // namespace

std::string treeAsCsv(const TensorTree& tree, Progress& progress) {
  std::vector<const Entry*> entries;
  collectEntries(tree, tree.nodes().front(), entries);
  for (const Entry* entry : entries) progress.expect(entry->tensor->bytes());
  parallelFor(std::ssize(entries), [&](int64_t i) {
    if (whyNoValues(*entries[i]->tensor).empty()) statistics(*entries[i]->tensor, progress);
  });
  std::string text = "name,shape,dtype,parameters,bytes,tied_to,zeros,nan,inf,min,max,mean,std,l2\n";
  for (const Entry* entry : entries) {
    const Tensor& tensor = *entry->tensor;
    text += fmt::format("{},{},{},{},{},{},{}\n", csvCell(entry->name), csvCell(formatIndex(tensor.shape())),
                        nameOf(tensor.dtype()), tensor.count(), tensor.bytes(),
                        entry->isAlias ? csvCell(tree.checkpoint().stored(*entry).name) : "", csvFigures(tensor));
  }
  return text;
}

}  // namespace weighbridge::ui
