#pragma once

#include <memory_resource>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/formats/pytorch/allowance.h"
#include "core/io/cursor.h"

// A pickle as inert data. Where Python would import a name or call it, this only records the name and the arguments.
namespace weighbridge::pickle {

struct Text;
struct List;
struct Dict;
struct Object;

/// None, a number, or something that the Pickle owns. Containers can be shared and can hold themselves.
using Value = std::variant<std::monostate, bool, int64_t, uint64_t, double, Text*, List*, Dict*, Object*>;

struct Text {
  /// Latin1 is how protocol 2 spells bytes: as the characters 0 to 255, in UTF-8. A Global is "module.name".
  enum class Kind : uint8_t { Plain, Bytes, Latin1, Global };

  Kind kind;
  /// Empty for a long text, which stays in the file: it may be a whole array.
  std::string_view contents;
  int64_t offset = 0;
  int64_t length = 0;
};

/// Also a tuple or a set.
struct List {
  std::span<Value> items;
  size_t capacity = 0;
};

struct Dict {
  std::span<std::pair<Value, Value>> items;
  size_t capacity = 0;
};

/// What calling or instantiating `callable` would have made, and what would then have been put into it.
struct Object {
  /// None for a persistent id, whose fields are the arguments.
  Value callable;
  Value arguments;
  Value state;
  /// A Dict or a List, for subclasses of those.
  Value contents;
};

class Pickle {
 public:
  /// Reads up to the STOP opcode. Throws on damage and past the allowance, which must outlive this.
  Pickle(Cursor& cursor, Allowance& allowance);
  Pickle(const Pickle&) = delete;
  Pickle& operator=(const Pickle&) = delete;

  const Value& root() const { return root_; }
  const std::vector<const Object*>& persistentIds() const { return persistentIds_; }
  /// Every name that Python would have imported, in order, without repeats.
  const std::vector<std::string_view>& globals() const { return globals_; }
  Allowance& allowance() const { return allowance_; }
  const std::string& subject() const { return subject_; }

  std::string read(const Text& text) const;
  /// The bytes that a text stands for. Pass their number if it is known, which saves counting Latin-1 characters.
  BytesPtr bytesOf(const Text& text, std::optional<int64_t> size = {}) const;

 private:
  friend class Machine;

  BytesPtr source_;
  std::string subject_;
  Value root_;
  std::vector<const Object*> persistentIds_;
  std::vector<std::string_view> globals_;
  Allowance& allowance_;
  Allowance::Loan held_;
  /// Of all texts, containers and objects. None of them has a destructor to run.
  std::pmr::monotonic_buffer_resource memory_;
};

// Each of these gives nothing, or something empty, for a value of another kind.

template <class Node>
const Node* as(const Value& value) {
  const auto* node = std::get_if<Node*>(&value);
  return node ? *node : nullptr;
}
std::optional<int64_t> integerOf(const Value& value);
/// A short text or a global.
std::string_view wordOf(const Value& value);
std::string_view globalOf(const Value& value);
std::span<const Value> itemsOf(const Value& value);
/// Of a dict, or of an instance of a subclass.
std::span<const std::pair<Value, Value>> pairsOf(const Value& value);
const Value& itemAt(const Value& list, size_t index);
const Value& valueAt(const Value& dict, std::string_view key);
/// The name of the class or function that made an object.
std::string_view makerOf(const Value& value);
bool isNone(const Value& value);

}  // namespace weighbridge::pickle
