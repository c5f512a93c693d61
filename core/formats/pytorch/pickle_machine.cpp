#include <charconv>
#include <unordered_map>

#include "core/base/text.h"
#include "core/formats/pytorch/opcodes.h"
#include "core/formats/pytorch/pickle.h"

namespace weighbridge::pickle {
namespace {

// A state dict takes about 30 opcodes, 8 objects and 8 memo slots for each tensor.
constexpr int64_t kMaxOpcodes = 60'000'000;
constexpr int64_t kMaxObjects = 12'000'000;
constexpr int64_t kMaxStack = 4'000'000;
constexpr int64_t kMaxItems = 40'000'000;
constexpr int64_t kMaxItemsInList = 8'000'000;
constexpr int64_t kMaxTextInMemory = 256 << 20;
constexpr uint64_t kLongestInMemory = 1024;

/// Python 2 and NumPy 2 have other names for the same modules.
std::string usualModuleName(std::string module) {
  if (module == "__builtin__") return "builtins";
  if (module == "copy_reg") return "copyreg";
  return module.starts_with("numpy._core") ? module.erase(6, 1) : module;
}

}  // namespace

/// Python's unpickling stack machine, except that it imports and calls nothing.
class Machine {
 public:
  Machine(Cursor& cursor, Pickle& pickle) : cursor_(cursor), pickle_(pickle) {}

  Value run() {
    for (Op op = cursor_.takeNumber<Op>(); op != Op::Stop; op = cursor_.takeNumber<Op>()) {
      checkLimit(++pickle_.opcodeCount_, kMaxOpcodes, "opcodes");
      checkLimit(std::ssize(stack_) + std::ssize(marks_), kMaxStack, "values on its stack");
      if (!pushAtom(op) && !buildContainer(op) && !buildObject(op) && !manageStack(op)) {
        throw cursor_.damaged(
            fmt::format("its pickle has the opcode {:#04x} at byte {}, which protocols 1 to 5 do "
                        "not use for a checkpoint",
                        static_cast<int>(op), cursor_.position() - 1));
      }
    }
    return pop();
  }

 private:
  // clang-format off
  bool pushAtom(Op op) {
    using enum Text::Kind;
    switch (op) {
      case Op::None: return push({});
      case Op::NewTrue: return push(true);
      case Op::NewFalse: return push(false);
      case Op::BinInt: return push(int64_t{cursor_.takeNumber<int32_t>()});
      case Op::BinInt1: return push(int64_t{cursor_.takeNumber<uint8_t>()});
      case Op::BinInt2: return push(int64_t{cursor_.takeNumber<uint16_t>()});
      case Op::Long1: return push(takeBinaryInteger(cursor_.takeNumber<uint8_t>()));
      case Op::Long4: return push(takeBinaryInteger(cursor_.takeNumber<uint32_t>()));
      case Op::Int: case Op::Long: case Op::Float: return push(takeDecimal(op));
      case Op::BinFloat: return push(cursor_.takeNumber<double>(std::endian::big));
      case Op::ShortBinString: case Op::ShortBinUnicode: return push(takeText<uint8_t>(Plain));
      case Op::BinString: case Op::BinUnicode: return push(takeText<uint32_t>(Plain));
      case Op::BinUnicode8: return push(takeText<uint64_t>(Plain));
      case Op::ShortBinBytes: return push(takeText<uint8_t>(Bytes));
      case Op::BinBytes: return push(takeText<uint32_t>(Bytes));
      case Op::BinBytes8: case Op::ByteArray8: return push(takeText<uint64_t>(Bytes));
      default: return false;
    }
  }

  bool buildContainer(Op op) {
    switch (op) {
      case Op::EmptyList: case Op::EmptyTuple: case Op::EmptySet: return push(listOf({}));
      case Op::List: case Op::Tuple: case Op::FrozenSet: return push(listOf(popToMark()));
      case Op::Tuple1: return push(listOf(popSeveral(1)));
      case Op::Tuple2: return push(listOf(popSeveral(2)));
      case Op::Tuple3: return push(listOf(popSeveral(3)));
      case Op::Append: return append(popSeveral(1));
      case Op::Appends: case Op::AddItems: return append(popToMark());
      case Op::EmptyDict: return push(make(pickle_.dicts_));
      case Op::Dict: { const auto items = popToMark(); return push(make(pickle_.dicts_)) && setItems(items); }
      case Op::SetItem: return setItems(popSeveral(2));
      case Op::SetItems: return setItems(popToMark());
      default: return false;
    }
  }

  bool manageStack(Op op) {
    switch (op) {
      case Op::Proto: cursor_.skip(1); return true;
      case Op::Frame: cursor_.skip(8); return true;
      case Op::ReadonlyBuffer: return true;
      case Op::Mark: marks_.push_back(stack_.size()); return true;
      case Op::Pop: isAtMark() ? void(popToMark()) : void(pop()); return true;
      case Op::PopMark: popToMark(); return true;
      case Op::Dup: return push(top());
      case Op::Get: return recall(integerOf(takeDecimal(Op::Long)).value_or(-1));
      case Op::BinGet: return recall(cursor_.takeNumber<uint8_t>());
      case Op::LongBinGet: return recall(cursor_.takeNumber<uint32_t>());
      case Op::Put: return remember(integerOf(takeDecimal(Op::Long)).value_or(-1));
      case Op::BinPut: return remember(cursor_.takeNumber<uint8_t>());
      case Op::LongBinPut: return remember(cursor_.takeNumber<uint32_t>());
      case Op::Memoize: return remember(std::ssize(memo_));
      default: return false;
    }
  }
  // clang-format on

  bool buildObject(Op op) {
    if (op == Op::Global || op == Op::Inst) {
      std::string module = cursor_.takeLine();
      const Value global = globalNamed(std::move(module), cursor_.takeLine());
      return push(op == Op::Global ? global : call(global, listOf(popToMark())));
    }
    if (op == Op::StackGlobal) {
      const Value name = pop();
      return push(globalNamed(std::string(wordOf(pop())), wordOf(name)));
    }
    if (op == Op::Reduce || op == Op::NewObj || op == Op::NewObjEx) {
      const Value keywords = op == Op::NewObjEx ? pop() : Value();
      const Value arguments = pop();
      const Value made = call(pop(), arguments);
      if (auto* const* object = std::get_if<Object*>(&made); object && as<Dict>(keywords))
        (*object)->contents = keywords;
      return push(made);
    }
    if (op == Op::Obj) {
      const std::vector<Value> items = popToMark();
      if (items.empty()) throw garbled();
      return push(call(items.front(), listOf({items.begin() + 1, items.end()})));
    }
    if (op == Op::Build) {
      const Value state = pop();
      // On a dict it sets attributes, such as a state dict's _metadata, and no items.
      if (auto* const* object = std::get_if<Object*>(&top())) (*object)->state = state;
      return true;
    }
    if (op != Op::BinPersId) return false;
    const Value id = pop();
    // The legacy format wraps a module's class in an id, along with its source code.
    if (wordOf(itemAt(id, 0)) == "module") return push(itemAt(id, 1));
    Object* object = make(pickle_.objects_, {.arguments = id});
    pickle_.persistentIds_.push_back(object);
    return push(object);
  }

  /// The few callables that only spell a container or bytes give that; every other call is merely recorded.
  Value call(const Value& callable, const Value& arguments) {
    const std::string_view name = globalOf(callable);
    const Value& first = itemAt(arguments, 0);
    const bool hasOne = itemsOf(arguments).size() == 1;
    if (isNone(callable)) throw garbled();
    if (name == "collections.OrderedDict") {
      Dict* dict = make(pickle_.dicts_);
      checkLimit(items_ += 2 * std::ssize(itemsOf(first)), kMaxItems, "items");
      for (const Value& pair : itemsOf(first)) dict->pairs.emplace_back(itemAt(pair, 0), itemAt(pair, 1));
      return dict;
    }
    if (name == "_codecs.encode" && as<Text>(first) && wordOf(itemAt(arguments, 1)).starts_with("latin")) {
      Text bytes = *as<Text>(first);
      bytes.kind = Text::Kind::Latin1;
      return textOf(std::move(bytes));
    }
    if (name == "builtins.bytes" && itemsOf(arguments).empty()) return textOf({Text::Kind::Bytes});
    const bool wraps =
        name == "builtins.set" || name == "builtins.frozenset" || name == "builtins.bytearray" || name == "torch.Size";
    if ((wraps && hasOne) || name.starts_with("torch.jit._pickle.")) return first;
    if (name == "copyreg._reconstructor" && as<Text>(first)) {
      const Value& base = itemAt(arguments, 2);
      return make(pickle_.objects_, {.callable = first, .contents = as<Dict>(base) || as<List>(base) ? base : Value()});
    }
    return make(pickle_.objects_, {callable, arguments});
  }

  Value globalNamed(std::string module, std::string_view name) {
    const auto [known, isNew] = globals_.try_emplace(usualModuleName(std::move(module)).append(".").append(name));
    if (isNew) {
      known->second = textOf({Text::Kind::Global, known->first});
      pickle_.globals_.push_back(known->first);
      checkLimit(std::ssize(globals_), 100'000, "imported names");
    }
    return known->second;
  }

  template <class Length>
  Value takeText(Text::Kind kind) {
    const uint64_t length = cursor_.takeNumber<Length>();
    if (length <= kLongestInMemory) return textOf({kind, std::string(cursor_.take(length))});
    const int64_t offset = cursor_.position();
    cursor_.skip(length);
    return textOf({kind, {}, offset, static_cast<int64_t>(length)});
  }

  /// An integer beyond 64 bits becomes its digits as text.
  Value takeBinaryInteger(uint32_t length) {
    checkLimit(length, 64 << 10, "bytes in one integer");
    const std::string_view bytes = cursor_.take(length);
    uint64_t value = !bytes.empty() && bytes.back() & 0x80 ? ~uint64_t{0} : 0;
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    if (length <= 8) return static_cast<int64_t>(value);
    if (length == 9 && bytes.back() == 0) return value;
    const std::vector<uint8_t> digits(bytes.rbegin(), bytes.rend());
    return textOf({Text::Kind::Plain, fmt::format("0x{:02x}", fmt::join(digits, ""))});
  }

  Value takeDecimal(Op op) {
    std::string line = cursor_.takeLine();
    if (op == Op::Int && (line == "00" || line == "01")) return line == "01";
    if (line.ends_with('L')) line.pop_back();
    const auto parses = [&](auto& number) {
      return std::from_chars(line.data(), line.data() + line.size(), number).ec == std::errc();
    };
    if (double real = 0; op == Op::Float && parses(real)) return real;
    if (int64_t integer = 0; parses(integer)) return integer;
    return textOf({Text::Kind::Plain, std::move(line)});
  }

  /// The container on top of the stack, or the one inside the object there.
  template <class Container>
  Container& topContainer(std::deque<Container>& pool) {
    Value* value = &top();
    if (auto* const* object = std::get_if<Object*>(value)) value = &(*object)->contents;
    if (isNone(*value) && value != &top()) *value = make(pool);
    auto* const* container = std::get_if<Container*>(value);
    if (!container) throw garbled();
    return **container;
  }

  bool append(const std::vector<Value>& items) {
    std::vector<Value>& list = topContainer(pickle_.lists_).items;
    checkLimit(std::ssize(list) + std::ssize(items), kMaxItemsInList, "items in one list");
    list.insert(list.end(), items.begin(), items.end());
    return true;
  }

  bool setItems(const std::vector<Value>& items) {
    if (items.size() % 2 != 0) throw garbled();
    Dict& dict = topContainer(pickle_.dicts_);
    for (size_t i = 0; i < items.size(); i += 2) dict.pairs.emplace_back(items[i], items[i + 1]);
    return true;
  }

  /// Picklers number their memo in order, so a slot far ahead is no reason to allocate up to it.
  bool remember(int64_t slot) {
    if (slot < 0 || slot > pickle_.opcodeCount_ + 1024) throw garbled();
    checkLimit(slot, kMaxObjects, "memo slots");
    if (slot >= std::ssize(memo_)) memo_.resize(slot + 1);
    memo_[slot] = top();
    return true;
  }

  bool recall(int64_t slot) {
    if (slot < 0 || slot >= std::ssize(memo_)) throw garbled();
    return push(memo_[slot]);
  }

  template <class Node>
  Node* make(std::deque<Node>& pool, Node node = {}) {
    checkLimit(++objects_, kMaxObjects, "objects");
    return &pool.emplace_back(std::move(node));
  }
  Value listOf(std::vector<Value> items) { return make(pickle_.lists_, {std::move(items)}); }
  Value textOf(Text text) {
    checkLimit(textBytes_ += std::ssize(text.contents), kMaxTextInMemory, "bytes of short texts");
    return make(pickle_.texts_, std::move(text));
  }

  bool push(Value value) {
    stack_.push_back(value);
    return true;
  }
  bool isAtMark() const { return stack_.size() == (marks_.empty() ? 0 : marks_.back()); }
  Value& top() {
    if (isAtMark()) throw garbled();
    return stack_.back();
  }
  Value pop() {
    const Value value = top();
    stack_.pop_back();
    return value;
  }
  std::vector<Value> popSeveral(size_t count) {
    checkLimit(items_ += static_cast<int64_t>(count), kMaxItems, "items");
    std::vector<Value> values(count);
    while (count > 0) values[--count] = pop();
    return values;
  }
  std::vector<Value> popToMark() {
    if (marks_.empty()) throw garbled();
    std::vector<Value> values = popSeveral(stack_.size() - marks_.back());
    marks_.pop_back();
    return values;
  }

  void checkLimit(int64_t count, int64_t limit, std::string_view what) const {
    if (count <= limit) return;
    throw Error("The pickle in {} has more than {} {}, which is the limit.", cursor_.subject(), formatExact(limit),
                what);
  }
  Error garbled() const {
    return cursor_.damaged(fmt::format("its pickle makes no sense at byte {}", cursor_.position()));
  }

  Cursor& cursor_;
  Pickle& pickle_;
  std::vector<Value> stack_;
  std::vector<size_t> marks_;
  std::deque<Value> memo_;
  std::unordered_map<std::string, Value> globals_;
  int64_t objects_ = 0;
  int64_t items_ = 0;
  int64_t textBytes_ = 0;
};

Pickle::Pickle(Cursor& cursor) : source_(cursor.bytes()), subject_(cursor.subject()) {
  root_ = Machine(cursor, *this).run();
}

}  // namespace weighbridge::pickle
