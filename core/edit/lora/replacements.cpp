#include <map>

#include "core/analysis/roles.h"
#include "core/analysis/tensor_difference.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/lora/merge.h"
#include "core/edit/lora/merged_tensors.h"
#include "core/edit/lora/name_matcher.h"
#include "core/edit/rounding.h"
#include "core/formats/tied_head.h"
#include "core/io/values.h"
#include "core/io/views.h"
#include "core/tensor/names.h"

namespace weighbridge::lora {
namespace {

bool isOutputHead(std::string_view module) {
  return endsInParts(module, "lm_head") || endsInParts(module, "embed_out");
}

class Replacer {
 public:
  Replacer(Edit& edit, const Adapter& adapter)
      : edit_(edit), entries_(edit.draft.entries), adapter_(adapter), matcher_(entries_, adapter.dialect) {
    for (int i = 0; i < std::ssize(entries_); ++i) ties_[edit.input.entries()[i].tensor.get()].push_back(i);
  }

  void run() {
    // PEFT loads copies of the base's tensors into place, and so into every tied name. Trained copies then lie on top.
    for (const KeyRole role : {KeyRole::BaseCopy, KeyRole::Plain, KeyRole::TrainedCopy}) {
      for (const Replacement& replacement : adapter_.replacements) {
        if (replacement.role == role) replace(replacement);
      }
    }
    if (!strays_.empty()) {
      throw Error("The adapter holds {}, which the base has no place for. Was it trained on this base?",
                  listSome(strays_));
    }
    restoreTies();
    checkVocabulary();
    for (const Replacement& replacement : adapter_.replacements) {
      if (replacement.role == KeyRole::TokenRows) replaceTokenRows(replacement);
    }
    report();
  }

 private:
  /// The entries that shared this one's tensor before the step, itself included.
  const std::vector<int>& tiedTo(int index) const { return ties_.at(edit_.input.entries()[index].tensor.get()); }

  void replaceWithTies(int index, const TensorPtr& tensor) {
    const TensorPtr old = entries_[index].tensor;
    for (const int other : tiedTo(index)) {
      if (entries_[other].tensor == old) entries_[other].tensor = tensor;
    }
  }

  void replace(const Replacement& replacement) {
    edit_.progress.throwIfStopped();
    const auto& [role, path, part] = replacement;
    const bool isSavedWhole = role == KeyRole::TrainedCopy || adapter_.configFor(path).savesWhole(path);
    const int index = matcher_.find(path);
    if (index < 0)
      return isSavedWhole || isOutputHead(parentOf(path)) ? add(replacement) : strays_.push_back(part.name);

    const TensorPtr old = entries_[index].tensor;
    if (old->shape() != part.tensor->shape()) checkResize(index, part, isSavedWhole);
    const bool isFloat = info(part.tensor->dtype()).kind == DTypeKind::Float;
    if (isFloat) requireChangeable(edit_, index);
    TensorPtr tensor = copyOf(part.tensor);
    if (isFloat && old->dtype() != tensor->dtype()) tensor = roundedResult(asFloat32(tensor), old->dtype());
    if (role == KeyRole::BaseCopy) return replaceWithTies(index, tensor);
    formerly_.try_emplace(index, old);
    entries_[index].tensor = tensor;
  }

  void add(const Replacement& replacement) {
    const auto [position, isNew] = added_.try_emplace(replacement.path, entries_.size());
    if (isNew) entries_.push_back({replacement.path});
    entries_[position->second].tensor = copyOf(replacement.part.tensor);
  }

  void checkResize(int index, const Part& part, bool isSavedWhole) {
    const Entry& entry = entries_[index];
    const Shape& from = entry.tensor->shape();
    const Shape& to = part.tensor->shape();
    const std::string_view module = parentOf(entry.name);
    const bool isVocabulary = isTokenEmbedding(module) || isOutputHead(module) ||
                              module == parentOf(findHeadAndEmbedding(edit_.input.parts()).headName);
    const bool onlyRowsDiffer =
        !from.empty() && !to.empty() && std::equal(from.begin() + 1, from.end(), to.begin() + 1, to.end());
    if (!onlyRowsDiffer || (!isVocabulary && !isSavedWhole)) {
      throw TensorsError(tr("{} is {}, but the adapter's {} is {}.", inQuotes(entry.name), formatShape(from),
                            inQuotes(part.name), formatShape(to)),
                         {index});
    }
    edit_.report(isVocabulary ? Severity::Note : Severity::Warning, "lora_resized",
                 tr("{} goes from {} to {} rows. {}", inQuotes(entry.name), formatExact(from[0]), formatExact(to[0]),
                    isVocabulary ? tr("Use the tokenizer that the adapter was trained with.")
                                 : tr("config.json still describes the old size.")),
                 entry.name);
  }

  /// Names that were tied stay so where their new values are equal, or where the adapter means them to follow.
  void restoreTies() {
    const bool keepsTies = adapter_.configFor("").setting("ensure_weight_tying") == true;
    for (const auto& [index, old] : formerly_) {
      const TensorPtr tensor = entries_[index].tensor;
      for (const int other : tiedTo(index)) {
        const auto replaced = formerly_.find(other);
        const bool follows = entries_[other].tensor == old && (keepsTies || old->shape() != tensor->shape());
        const bool isEqual = replaced != formerly_.end() && other > index && replaced->second == old &&
                             haveSameBytes(tensor, entries_[other].tensor, edit_.progress);
        if (follows || isEqual) entries_[other].tensor = tensor;
      }
    }
  }

  void checkVocabulary() const {
    const HeadAndEmbedding found = findHeadAndEmbedding(edit_.input.parts());
    if (found.head < 0 || !entries_[found.head].tensor || !entries_[found.embedding].tensor) return;
    const auto agree = [&](const std::vector<Entry>& entries) {
      return entries[found.head].tensor->shape() == entries[found.embedding].tensor->shape();
    };
    if (agree(edit_.input.entries()) && !agree(entries_)) {
      throw Error(
          "The adapter gives {} and {} vocabularies of different sizes. It was saved without one of them, which cannot "
          "be made up.",
          inQuotes(found.headName), inQuotes(entries_[found.embedding].name));
    }
  }

  Json tokenIndicesFor(const std::string& path) const {
    const Json& all = adapter_.configFor(path).setting("trainable_token_indices");
    if (!all.is_object()) return all;
    for (const auto& [module, indices] : all.items()) {
      if (endsInParts(path, module)) return indices;
    }
    return {};
  }

  void replaceTokenRows(const Replacement& replacement) {
    const Part& rows = replacement.part;
    const int index = matcher_.find(replacement.path + ".weight");
    if (index < 0) throw Error("The adapter's {} matches nothing in the base.", inQuotes(rows.name));
    requireChangeable(edit_, index);
    const TensorPtr old = entries_[index].tensor;
    const Json indices = tokenIndicesFor(replacement.path);
    const auto isRow = [&](const Json& row) { return row.is_number_unsigned() && row < old->shape()[0]; };
    if (old->rank() != 2 || !indices.is_array() || !std::ranges::all_of(indices, isRow) ||
        rows.tensor->shape() != Shape{std::ssize(indices), old->shape()[1]}) {
      throw Error("{} ({}) does not go with {} ({}) and the 'trainable_token_indices' of adapter_config.json.",
                  inQuotes(rows.name), formatShape(rows.tensor->shape()), inQuotes(entries_[index].name),
                  formatShape(old->shape()));
    }
    const TensorPtr patched = withRows(preciseMatrix(old, old->shape()), indices.get<Shape>(), asFloat32(rows.tensor));
    replaceWithTies(index, storedLike(*old, patched));
  }

  void report() const {
    std::vector<std::string> names;
    names.reserve(formerly_.size());
    for (const auto& [index, old] : formerly_) names.push_back(entries_[index].name);
    if (!names.empty()) {
      edit_.report(Severity::Note, "lora_replaced",
                   tr("Replaced whole by the adapter's{}: {}.",
                      edit_.field("strength") == 1 ? "" : tr(", whatever the strength"), listSome(names)),
                   names.front());
    }
    names.clear();
    for (const auto& [name, index] : added_) names.push_back(name);
    if (names.empty()) return;
    edit_.report(
        Severity::Warning, "lora_added",
        tr("Added from the adapter: {}. Load the result as the kind of model that was trained.", listSome(names)),
        names.front());
  }

  Edit& edit_;
  std::vector<Entry>& entries_;
  const Adapter& adapter_;
  NameMatcher matcher_;
  std::unordered_map<const Tensor*, std::vector<int>> ties_;
  /// What each entry that was replaced on its own held before.
  std::map<int, TensorPtr> formerly_;
  std::map<std::string, size_t> added_;
  std::vector<std::string> strays_;
};

}  // namespace

void applyReplacements(Edit& edit, const Adapter& adapter) {
  if (!adapter.replacements.empty()) Replacer(edit, adapter).run();
}

}  // namespace weighbridge::lora
