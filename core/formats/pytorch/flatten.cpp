#include "core/formats/pytorch/flatten.h"

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/limits.h"
#include "core/formats/pytorch/pickled_arrays.h"
#include "core/formats/pytorch/plain_values.h"

namespace weighbridge {
namespace {

using namespace pickle;

constexpr size_t kMaxMetadataEntries = 100'000;
constexpr int64_t kMaxMetadataBytes = 48 << 20;
/// A key, or the arguments of a call.
constexpr int64_t kLargestSpelledOut = 64 << 10;
/// What listing a tensor or a value takes besides its name, with the slack of a growing list.
constexpr int64_t kBytesPerRow = 256;
constexpr int kMostExpansions = 2;
/// A visit costs one step, and so do this many bytes of names and texts.
constexpr int64_t kBytesPerStep = 64;

/// An instance's attributes: its state, or the first half of one that has slots too.
const Value& attributesOf(const Object& object) {
  return itemsOf(object.state).size() == 2 && as<Dict>(itemAt(object.state, 0)) ? itemAt(object.state, 0)
                                                                                : object.state;
}

class Flattener {
 public:
  Flattener(const Pickle& pickle, TensorBuilder& tensors, const std::string& stem, const ScriptClassLookup& scriptClass)
      : pickle_(pickle), tensors_(tensors), stem_(stem), scriptClass_(scriptClass), plain_(pickle, tensors) {}

  Draft run() {
    visit(pickle_.root());
    if (!attributesLeftOut_.empty()) {
      note("not_in_state_dict",
           tr("Not listed, as state_dict() would leave them out: {}.", listSome(attributesLeftOut_)));
    }
    if (valuesLeftOut_ > 0) {
      note("metadata_limit",
           tr("{} past the limits for metadata are not listed.", counted(valuesLeftOut_, "plain value")));
    }
    return std::move(draft_);
  }

 private:
  void visit(const Value& value) {
    spend(1 + (std::ssize(path_) + 4 * std::ssize(ancestors_)) / kBytesPerStep);
    if (TensorPtr tensor = tensors_.tensorOf(value)) {
      checkTensorCount(draft_.entries.size(), pickle_.subject());
      payForRow();
      draft_.entries.push_back({name(), std::move(tensor)});
      return;
    }
    if (ancestors_.empty() && as<Dict>(value) && pairsOf(value).empty()) return;
    if (const std::optional<int64_t> bytes = plain_.bytesOf(value)) return addPlain(value, *bytes);
    if (std::ranges::count(ancestors_, value) > 0) return;
    if (ancestors_.size() == kMaxJsonDepth) {
      throw Error("The pickle in {} nests more than {} levels deep.", pickle_.subject(), kMaxJsonDepth);
    }
    ancestors_.push_back(value);
    if (const auto* object = as<Object>(value)) {
      isPickledArray(value) ? visit(pickledArrayOf(*object, pickle_).objects) : visitObject(*object);
    } else {
      for (const auto& [key, item] : pairsOf(value)) visitMember(keyText(key), item);
      for (size_t i = 0; i < itemsOf(value).size(); ++i) visitMember(std::to_string(i), itemAt(value, i));
    }
    ancestors_.pop_back();
  }

  void visitMember(std::string_view key, const Value& value) {
    const size_t length = path_.size();
    path_.append(segments_++ == 0 ? "" : ".").append(key);
    visit(value);
    --segments_;
    path_.resize(length);
  }

  void visitObject(const Object& object) {
    const std::string_view maker = globalOf(object.callable);
    const Value& attributes = attributesOf(object);
    spend(std::ssize(pairsOf(attributes)) + std::ssize(pairsOf(object.contents)));
    if (as<Dict>(valueAt(attributes, "_parameters")) && !isNone(valueAt(attributes, "_modules")))
      return visitModule(attributes);
    if (maker == "torch._dynamo.eval_frame.OptimizedModule")
      return visitMember("_orig_mod", itemAt(object.arguments, 0));
    if (maker.starts_with("__torch__.")) return visitScriptModule(maker, object.state);
    // A trainer, its callbacks and its loggers all point at each other, along far too many paths to follow.
    if (!isNone(object.state) && !expandsAgain(object)) return addCall(maker, "…");
    const size_t listed = draft_.entries.size() + draft_.metadata.size();
    if (!isNone(object.contents)) visit(object.contents);
    if (!isNone(object.state))
      pairsOf(object.contents).empty() ? visit(attributes) : visitBesideItems(attributes, object.contents);
    if (&attributes != &object.state && !isNone(itemAt(object.state, 1))) visit(itemAt(object.state, 1));
    const std::optional<int64_t> argumentBytes = as<List>(object.arguments) ? plain_.bytesOf(object.arguments) : 0;
    if (!argumentBytes) visit(object.arguments);
    if (listed < draft_.entries.size() + draft_.metadata.size()) return;
    const std::string shown = argumentBytes.value_or(0) == 0 ? "[]" : spelledOut(object.arguments, *argumentBytes);
    addCall(maker, shown.starts_with('[') && shown.ends_with(']') ? shown.substr(1, shown.size() - 2) : "…");
  }

  bool expandsAgain(const Object& object) {
    const int expansions = ++expansions_[&object];
    if (expansions == 1) pickle_.allowance().take(kBytesPerMapNode);
    return expansions <= kMostExpansions;
  }

  /// Subclasses of dict often keep each item as an attribute too.
  void visitBesideItems(const Value& attributes, const Value& items) {
    Allowance::Loan forKeys(pickle_.allowance());
    forKeys.take(kBytesPerMapNode * std::ssize(pairsOf(items)));
    std::set<std::string_view> keys;
    for (const auto& [key, item] : pairsOf(items)) keys.insert(wordOf(key));
    for (const auto& [key, attribute] : pairsOf(attributes)) {
      if (!keys.contains(wordOf(key))) visitMember(keyText(key), attribute);
    }
  }

  void visitModule(const Value& attributes) {
    const std::span<const Value> transientNames = itemsOf(valueAt(attributes, "_non_persistent_buffers_set"));
    Allowance::Loan forNames(pickle_.allowance());
    forNames.take(kBytesPerMapNode * std::ssize(transientNames));
    std::set<std::string_view> transient;
    spend(std::ssize(transientNames));
    std::ranges::transform(transientNames, std::inserter(transient, transient.end()), wordOf);
    for (const std::string_view group : {"_parameters", "_buffers", "_modules"}) {
      for (const auto& [key, member] : pairsOf(valueAt(attributes, group))) {
        spend(1);
        if (!isNone(member) && !transient.contains(wordOf(key))) visitMember(keyText(key), member);
      }
    }
    for (const auto& [key, attribute] : pairsOf(attributes)) {
      if (tensors_.tensorOf(attribute)) leaveOut(wordOf(key));
    }
    // Quantized modules keep their weights in a packed object, or in a state of their own.
    if (const Value& packed = valueAt(attributes, "_packed_params"); !isNone(packed))
      visitMember("_packed_params", packed);
  }

  void visitScriptModule(std::string_view className, const Value& state) {
    const auto* declared = scriptClass_ ? scriptClass_(className) : nullptr;
    ++scriptDepth_;
    spend(std::ssize(pairsOf(state)));
    if (!as<Dict>(state)) visit(state);
    for (const auto& [key, attribute] : pairsOf(state)) {
      if (declared && !declared->contains(wordOf(key)) && tensors_.tensorOf(attribute)) {
        leaveOut(wordOf(key));
      } else if (as<Object>(attribute)) {
        // Lists only repeat parameters, as a recurrent layer's _flat_weights do.
        visitMember(keyText(key), attribute);
      }
    }
    --scriptDepth_;
  }

  std::string spelledOut(const Value& value, int64_t bytes) {
    if (bytes > kLargestSpelledOut) return plain_.describe(value);
    spend(bytes / kBytesPerStep);
    return as<Text>(value) ? pickle_.read(*as<Text>(value)) : abbreviate(plain_.jsonOf(value));
  }

  std::string keyText(const Value& key) {
    if (!wordOf(key).empty()) return std::string(wordOf(key));
    if (const std::optional<int64_t> bytes = plain_.bytesOf(key)) return spelledOut(key, *bytes);
    return std::string(makerOf(key)) + "#" + std::to_string(++opaqueKeys_);
  }

  void addPlain(const Value& value, int64_t bytes) {
    if (!listsAnotherValue()) return;
    draft_.metadata.emplace_back(name(), takeMetadataRoom(bytes) ? plain_.jsonOf(value) : Json(plain_.describe(value)));
  }

  void addCall(std::string_view maker, std::string_view arguments) {
    if (!listsAnotherValue(std::ssize(maker) + std::ssize(arguments))) return;
    draft_.metadata.emplace_back(name(), fmt::format("{}({})", maker.empty() ? "object" : maker, arguments));
  }

  bool listsAnotherValue(int64_t textBytes = 0) {
    if (scriptDepth_ > 0) return false;
    const bool fits =
        draft_.metadata.size() < kMaxMetadataEntries && takeMetadataRoom(kBytesPerRow + std::ssize(path_) + textBytes);
    valuesLeftOut_ += !fits;
    return fits;
  }

  /// Metadata never takes the last of the allowance, since tensors may follow.
  bool takeMetadataRoom(int64_t bytes) {
    if (bytes > std::min(metadataRoom_, pickle_.allowance().bytesLeft() - kMaxMetadataBytes / 4)) return false;
    metadataRoom_ -= bytes;
    pickle_.allowance().take(bytes);
    return true;
  }

  void leaveOut(std::string_view key) {
    payForRow(key);
    attributesLeftOut_.push_back((segments_ == 0 ? "" : path_ + ".").append(key));
  }

  void note(const char* code, std::string message) {
    draft_.origin.findings.push_back({Severity::Note, code, std::move(message)});
  }

  std::string name() const { return segments_ == 0 ? stem_ : path_; }

  void payForRow(std::string_view key = {}) {
    pickle_.allowance().take(kBytesPerRow + std::ssize(path_) + std::ssize(key));
  }
  void spend(int64_t steps) { pickle_.allowance().spendSteps(steps); }

  const Pickle& pickle_;
  TensorBuilder& tensors_;
  const std::string& stem_;
  const ScriptClassLookup& scriptClass_;
  PlainValues plain_;
  int64_t metadataRoom_ = kMaxMetadataBytes;
  Draft draft_;
  std::string path_;
  int segments_ = 0;
  std::vector<Value> ancestors_;
  std::unordered_map<const Object*, int> expansions_;
  /// TorchScript's plain attributes are the insides of layers, and no metadata.
  int scriptDepth_ = 0;
  int opaqueKeys_ = 0;
  int64_t valuesLeftOut_ = 0;
  std::vector<std::string> attributesLeftOut_;
};

}  // namespace

Draft flattenPickle(const Pickle& pickle, TensorBuilder& tensors, const std::string& stem,
                    const ScriptClassLookup& scriptClass) {
  return Flattener(pickle, tensors, stem, scriptClass).run();
}

}  // namespace weighbridge
