#include <charconv>
#include <deque>
#include <unordered_map>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/pytorch/opcodes.h"
#include "core/formats/pytorch/pickle.h"

namespace weighbridge::pickle {
namespace {

constexpr uint64_t kLongestInMemory = 1024;
constexpr uint32_t kLongestInteger = 64 << 10;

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
  Machine(Cursor& cursor, Pickle& pickle) : cursor_(cursor), pickle_(pickle), workspace_(pickle.allowance_) {}

  Value run() {
    for (Op op = cursor_.takeNumber<Op>(); op != Op::Stop; op = cursor_.takeNumber<Op>()) {
      pickle_.allowance_.countOpcode();
      if (!pushAtom(op) && !buildContainer(op) && !buildObject(op) && !manageStack(op)) {
        throw cursor_.damaged(
            tr("its pickle has the opcode {:#04x} at byte {}, which protocols 1 to 5 do "
               "not use for a checkpoint",
               static_cast<int>(op), cursor_.position() - 1));
      }
    }
    return pop();
  }

 private:
  using Items = std::span<const Value>;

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
      case Op::EmptyDict: return push(make(Dict()));
      case Op::Dict: { Dict* dict = make(Dict()); addPairs(*dict, popToMark()); return push(dict); }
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
      case Op::Mark: return mark();
      case Op::Pop: aboveMark() == 0 ? void(popToMark()) : void(pop()); return true;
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
      const Items items = popToMark();
      if (items.empty()) throw garbled();
      return push(call(items.front(), listOf(items.subspan(1))));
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
    Object* object = make(Object{.arguments = id});
    pickle_.held_.take(2 * sizeof(void*));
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
      Dict* dict = make(Dict());
      for (const Value& pair : itemsOf(first)) addPairs(*dict, std::array{itemAt(pair, 0), itemAt(pair, 1)});
      return dict;
    }
    if (name == "_codecs.encode" && as<Text>(first) && wordOf(itemAt(arguments, 1)).starts_with("latin")) {
      Text bytes = *as<Text>(first);
      bytes.kind = Text::Kind::Latin1;
      return make(bytes);
    }
    if (name == "builtins.bytes" && itemsOf(arguments).empty()) return make(Text{Text::Kind::Bytes});
    const bool wraps =
        name == "builtins.set" || name == "builtins.frozenset" || name == "builtins.bytearray" || name == "torch.Size";
    if ((wraps && hasOne) || name.starts_with("torch.jit._pickle.")) return first;
    if (name == "copyreg._reconstructor" && as<Text>(first)) {
      const Value& base = itemAt(arguments, 2);
      return make(Object{.callable = first, .contents = as<Dict>(base) || as<List>(base) ? base : Value()});
    }
    return make(Object{callable, arguments});
  }

  Value globalNamed(std::string module, std::string_view name) {
    const auto [known, isNew] = globals_.try_emplace(usualModuleName(std::move(module)).append(".").append(name));
    if (isNew) {
      // The name is also kept here, and once more in a finding.
      pickle_.held_.take(200 + 2 * std::ssize(known->first));
      known->second = textOf(Text::Kind::Global, known->first);
      pickle_.globals_.push_back(wordOf(known->second));
    }
    return known->second;
  }

  template <class Length>
  Value takeText(Text::Kind kind) {
    const uint64_t length = cursor_.takeNumber<Length>();
    if (length <= kLongestInMemory) return textOf(kind, cursor_.take(length));
    const int64_t offset = cursor_.position();
    cursor_.skip(length);
    return make(Text{kind, {}, offset, static_cast<int64_t>(length)});
  }

  /// An integer beyond 64 bits becomes its digits as text.
  Value takeBinaryInteger(uint32_t length) {
    if (length > kLongestInteger) throw cursor_.damaged(tr("its pickle has an integer past the limit of 64 KiB"));
    const std::string_view bytes = cursor_.take(length);
    uint64_t value = !bytes.empty() && bytes.back() & 0x80 ? ~uint64_t{0} : 0;
    bytes.copy(reinterpret_cast<char*>(&value), sizeof value);
    if (length <= 8) return static_cast<int64_t>(value);
    if (length == 9 && bytes.back() == 0) return value;
    const std::vector<uint8_t> digits(bytes.rbegin(), bytes.rend());
    return textOf(Text::Kind::Plain, fmt::format("0x{:02x}", fmt::join(digits, "")));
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
    if (uint64_t large = 0; parses(large)) return large;
    return textOf(Text::Kind::Plain, line);
  }

  /// The container on top of the stack, or the one inside the object there.
  template <class Container>
  Container& topContainer() {
    Value* value = &top();
    if (auto* const* object = std::get_if<Object*>(value)) value = &(*object)->contents;
    if (isNone(*value) && value != &top()) *value = make(Container());
    auto* const* container = std::get_if<Container*>(value);
    if (!container) throw garbled();
    return **container;
  }

  bool append(Items items) {
    extend(topContainer<List>(), items);
    return true;
  }

  bool setItems(Items items) {
    addPairs(topContainer<Dict>(), items);
    return true;
  }

  void addPairs(Dict& dict, Items items) {
    if (items.size() % 2 != 0) throw garbled();
    reserve(dict, items.size() / 2);
    for (size_t i = 0; i < items.size(); i += 2) extend(dict, std::array{std::pair(items[i], items[i + 1])});
  }

  template <class Container>
  void extend(Container& container, const auto& more) {
    reserve(container, more.size());
    std::uninitialized_copy(more.begin(), more.end(), container.items.data() + container.items.size());
    container.items = {container.items.data(), container.items.size() + more.size()};
  }

  template <class Container>
  void reserve(Container& container, size_t more) {
    const auto old = container.items;
    if (old.size() + more <= container.capacity) return;
    container.capacity = std::max(old.size() + more, 2 * container.capacity);
    container.items = {allocate<typename decltype(old)::value_type>(container.capacity), old.size()};
    std::uninitialized_copy(old.begin(), old.end(), container.items.data());
  }

  bool remember(int64_t slot) {
    // Picklers number their memo in order, so a slot far ahead is no reason to allocate up to it.
    if (slot < 0 || slot > cursor_.position() + 1024) throw garbled();
    if (slot >= std::ssize(memo_)) {
      workspace_.take((slot + 1 - std::ssize(memo_)) * (sizeof(Value) + 1));
      memo_.resize(slot + 1);
    }
    memo_[slot] = top();
    return true;
  }

  bool recall(int64_t slot) {
    if (slot < 0 || slot >= std::ssize(memo_)) throw garbled();
    return push(memo_[slot]);
  }

  template <class Item>
  Item* allocate(size_t count) {
    pickle_.held_.take(count * sizeof(Item));
    return std::pmr::polymorphic_allocator<Item>(&pickle_.memory_).allocate(count);
  }

  template <class Node>
  Node* make(const Node& node) {
    return std::construct_at(allocate<Node>(1), node);
  }

  Value listOf(Items items) {
    List* list = make(List());
    extend(*list, items);
    return list;
  }

  Value textOf(Text::Kind kind, std::string_view text) {
    char* kept = allocate<char>((text.size() + 8) / 8 * 8);
    return make(Text{kind, {kept, text.copy(kept, text.size())}});
  }

  bool push(Value value) {
    if (height_ == stack_.size()) {
      workspace_.take(2 * sizeof(Value));
      stack_.emplace_back();
    }
    stack_[height_++] = value;
    return true;
  }

  bool mark() {
    if (marks_.size() == marks_.capacity()) workspace_.take(2 * marks_.size() * sizeof(size_t));
    marks_.push_back(height_);
    return true;
  }

  size_t aboveMark() const { return height_ - (marks_.empty() ? 0 : marks_.back()); }

  Value& top() {
    if (aboveMark() == 0) throw garbled();
    return stack_[height_ - 1];
  }

  Value pop() { return popSeveral(1).front(); }

  /// Valid until the next push.
  Items popSeveral(size_t count) {
    if (count > aboveMark()) throw garbled();
    height_ -= count;
    return Items(stack_).subspan(height_, count);
  }

  Items popToMark() {
    if (marks_.empty()) throw garbled();
    const Items items = popSeveral(aboveMark());
    marks_.pop_back();
    return items;
  }

  Error garbled() const { return cursor_.damaged(tr("its pickle makes no sense at byte {}", cursor_.position())); }

  Cursor& cursor_;
  Pickle& pickle_;
  /// For the stack, the marks and the memo.
  Allowance::Loan workspace_;
  std::vector<Value> stack_;
  size_t height_ = 0;
  std::vector<size_t> marks_;
  std::deque<Value> memo_;
  std::unordered_map<std::string, Value> globals_;
};

Pickle::Pickle(Cursor& cursor, Allowance& allowance)
    : source_(cursor.bytes()), subject_(cursor.subject()), allowance_(allowance), held_(allowance) {
  root_ = Machine(cursor, *this).run();
}

}  // namespace weighbridge::pickle
