#include "core/base/translation.h"
#include "core/edit/edit.h"
#include "core/edit/steps/steps.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

/// The scales of a renamed weight follow it, whatever the pattern made of their own names.
void renameCompanions(Edit& edit) {
  for (int i = 0; i < std::ssize(edit.input.entries()); ++i) {
    const int owner = edit.quantization().ownerOf(i);
    if (owner < 0 || edit.draft.entries[owner].name == edit.input.entries()[owner].name) continue;
    const std::vector<Companion>& companions = edit.quantization().weightAt(owner)->companions;
    edit.draft.entries[i].name =
        std::ranges::find(companions, i, &Companion::entry)->nameBeside(edit.draft.entries[owner].name);
  }
}

void applyRename(Edit& edit) {
  const Pattern from(edit.text("from"));
  const bool transpose = edit.flag("transpose");
  std::vector<int> matrices;
  for (auto& [index, name] : edit.matchAndName(from, NameTemplate(edit.text("to"), from))) {
    Entry& entry = edit.draft.entries[index];
    entry.name = std::move(name);
    if (transpose && entry.tensor->rank() == 2) matrices.push_back(index);
  }
  renameCompanions(edit);
  edit.replaceTensors(matrices, [](const Entry& entry) { return permuted(entry.tensor, {1, 0}); });
}

std::string summariseRename(const Step& step) {
  return fmt::format("{} → {}{}", plainText(fieldOf(step, "from")), plainText(fieldOf(step, "to")),
                     fieldOf(step, "transpose") == true ? tr(", transposed") : "");
}

}  // namespace

const StepKind& renameStep() {
  static const StepKind kKind{
      "rename",
      tr("Rename"),
      tr("Renames all matches at once. * stands for any text, and {{n}} for text without a dot."),
      {{"from", tr("From"), FieldType::Pattern, "blocks.{n}.*"},
       {"to", tr("To"), FieldType::Text, "layers.{n}.*"},
       {"transpose", tr("Transpose matrices"), FieldType::Flag, "", false, false}},
      applyRename,
      summariseRename};
  return kKind;
}

}  // namespace weighbridge
