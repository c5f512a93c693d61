#include "core/formats/pytorch/flatten.h"

#include "core/base/text.h"
#include "core/formats/limits.h"
#include "core/formats/pytorch/pickled_arrays.h"

namespace weighbridge {
namespace {

using namespace pickle;

constexpr size_t kMaxMetadataEntries = 100'000;
constexpr int64_t kLongestMetadataText = 16 << 20;
constexpr int kMostExpansions = 2;
/// A visit costs one unit, and so do this many bytes of names and texts.
constexpr int64_t kBytesPerUnit = 64;

/// An instance's attributes: its state, or the first half of one that has slots too.
const Value& attributesOf(const Object& object) {
  return itemsOf(object.state).size() == 2 && as<Dict>(itemAt(object.state, 0)) ? itemAt(object.state, 0)
                                                                                : object.state;
}

class Flattener {
 public:
  Flattener(const Pickle& pickle, TensorBuilder& tensors, const std::string& stem, const ScriptClassLookup& scriptClass)
      : pickle_(pickle),
        tensors_(tensors),
        stem_(stem),
        scriptClass_(scriptClass),
        // Shared containers are visited once for each path to them, which can double at every level.
        budget_(2'000'000 + 2 * pickle.opcodeCount()) {}

  Draft run() {
    visit(pickle_.root());
    if (!attributesLeftOut_.empty()) {
      note("not_in_state_dict",
           fmt::format("Not listed, as state_dict() would leave them out: {}.", listSome(attributesLeftOut_)));
    }
    if (valuesLeftOut_ > 0) {
      note("metadata_limit",
           fmt::format("{} past the limits for metadata are not listed.", counted(valuesLeftOut_, "plain value")));
    }
    return std::move(draft_);
  }

 private:
  void visit(const Value& value) {
    spend(1 + std::ssize(path_) / kBytesPerUnit);
    if (TensorPtr tensor = tensors_.tensorOf(value)) {
      checkTensorCount(draft_.entries.size(), pickle_.subject());
      draft_.entries.push_back({name(), std::move(tensor)});
      return;
    }
    if (std::optional<Json> plain = plainOf(value, 0)) return addMetadata(std::move(*plain));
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
    if (!isNone(object.state) && ++expansions_[&object] > kMostExpansions)
      return addMetadata(std::string(maker) + "(…)");
    const size_t listed = draft_.entries.size() + draft_.metadata.size();
    if (!isNone(object.contents)) visit(object.contents);
    if (!isNone(object.state))
      pairsOf(object.contents).empty() ? visit(attributes) : visitBesideItems(attributes, object.contents);
    if (&attributes != &object.state && !isNone(itemAt(object.state, 1))) visit(itemAt(object.state, 1));
    const std::optional<Json> arguments = as<List>(object.arguments) ? plainOf(object.arguments, 0) : Json::array();
    if (!arguments) visit(object.arguments);
    if (listed < draft_.entries.size() + draft_.metadata.size()) return;
    const std::string shown = abbreviate(arguments.value_or(Json::array()));
    addMetadata(fmt::format("{}({})", maker.empty() ? "object" : maker,
                            shown.starts_with('[') && shown.ends_with(']') ? shown.substr(1, shown.size() - 2) : "…"));
  }

  /// Subclasses of dict often keep each item as an attribute too.
  void visitBesideItems(const Value& attributes, const Value& items) {
    std::set<std::string_view> keys;
    for (const auto& [key, item] : pairsOf(items)) keys.insert(wordOf(key));
    for (const auto& [key, attribute] : pairsOf(attributes)) {
      if (!keys.contains(wordOf(key))) visitMember(keyText(key), attribute);
    }
  }

  void visitModule(const Value& attributes) {
    const std::span<const Value> transientNames = itemsOf(valueAt(attributes, "_non_persistent_buffers_set"));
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

  /// A number, a text or nested lists of them; nothing for what may hold tensors or has named parts.
  std::optional<Json> plainOf(const Value& value, int depth) {
    constexpr int kDeepestPlainList = 8;
    spend(1);
    if (const auto* text = as<Text>(value)) return plainTextOf(*text);
    if (const auto* dict = as<Dict>(value)) {
      return dict->pairs.empty() && !ancestors_.empty() ? std::optional(Json::object()) : std::nullopt;
    }
    if (const auto* object = as<Object>(value)) {
      if (!isPickledArray(value) || tensors_.tensorOf(value)) return std::nullopt;
      const PickledArray pickled = pickledArrayOf(*object, pickle_);
      if (!pickled.data) return std::nullopt;
      const int64_t count = elementCount(pickled.array.shape);
      if (!hasRoomFor(pickled.array.bytes() + count * kBytesPerUnit)) return fmt::format("({} texts)", count);
      return plainValueOf(pickled);
    }
    if (!as<List>(value)) {
      return std::visit(
          []<class Atom>(Atom atom) -> Json {
            if constexpr (std::is_arithmetic_v<Atom>) return atom;
            return nullptr;
          },
          value);
    }
    if (depth == kDeepestPlainList) return std::nullopt;
    Json items = Json::array();
    for (const Value& item : itemsOf(value)) {
      std::optional<Json> plain = plainOf(item, depth + 1);
      if (!plain) return std::nullopt;
      items.push_back(std::move(*plain));
    }
    return items;
  }

  std::string plainTextOf(const Text& text) {
    const int64_t length = text.length + std::ssize(text.contents);
    if (text.kind == Text::Kind::Bytes || text.kind == Text::Kind::Latin1) return "(bytes)";
    return hasRoomFor(length) ? pickle_.read(text) : fmt::format("({} of text)", formatBytes(length));
  }

  std::string keyText(const Value& key) {
    if (const auto* text = as<Text>(key); text && text->length <= kLongestMetadataText) {
      spend(text->length / kBytesPerUnit);
      return pickle_.read(*text);
    }
    if (const std::optional<Json> plain = plainOf(key, 0)) return plainText(*plain);
    return std::string(makerOf(key)) + "#" + std::to_string(++opaqueKeys_);
  }

  void addMetadata(Json value) {
    if (scriptDepth_ > 0) return;
    if (draft_.metadata.size() < kMaxMetadataEntries) {
      draft_.metadata.emplace_back(name(), std::move(value));
    } else {
      ++valuesLeftOut_;
    }
  }

  void leaveOut(std::string_view key) {
    spend(1 + std::ssize(path_) / kBytesPerUnit + std::ssize(key) / kBytesPerUnit);
    attributesLeftOut_.push_back((segments_ == 0 ? "" : path_ + ".").append(key));
  }

  void note(const char* code, std::string message) {
    draft_.origin.findings.push_back({Severity::Note, code, std::move(message)});
  }

  std::string name() const { return segments_ == 0 ? stem_ : path_; }

  bool hasRoomFor(int64_t textBytes) {
    if (textBytes > std::min(kLongestMetadataText, textRoom_)) return false;
    textRoom_ -= textBytes;
    return true;
  }

  void spend(int64_t units) {
    budget_ -= units;
    if (budget_ >= 0) return;
    throw Error("The pickle in {} refers to its own parts so often that listing them is past the limit.",
                pickle_.subject());
  }

  const Pickle& pickle_;
  TensorBuilder& tensors_;
  const std::string& stem_;
  const ScriptClassLookup& scriptClass_;
  int64_t budget_;
  int64_t textRoom_ = 128 << 20;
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
