#include "core/formats/pytorch/plain_values.h"

#include "core/base/text.h"
#include "core/formats/pytorch/pickled_arrays.h"

namespace weighbridge {
namespace {

/// What a JSON text, list or object takes besides its contents.
constexpr int64_t kJsonNodeBytes = 80;

bool isBinary(const pickle::Text& text) {
  return text.kind == pickle::Text::Kind::Bytes || text.kind == pickle::Text::Kind::Latin1;
}

int64_t lengthOf(const pickle::Text& text) {
  return text.length + std::ssize(text.contents);
}

}  // namespace

std::optional<int64_t> PlainValues::bytesOf(const pickle::Value& value, int depth) {
  using namespace pickle;
  constexpr int kDeepestPlainList = 8;
  // More than anyone has room for, and safe to add up.
  constexpr int64_t kVast = int64_t{1} << 32;
  pickle_.allowance().spendSteps(1);
  if (const auto* text = as<Text>(value))
    return kJsonNodeBytes + (isBinary(*text) ? 0 : std::min(kVast, lengthOf(*text)));
  if (const auto* dict = as<Dict>(value)) return dict->items.empty() ? std::optional(kJsonNodeBytes) : std::nullopt;
  if (const auto* object = as<Object>(value)) {
    if (!isPickledArray(value) || tensors_.tensorOf(value)) return std::nullopt;
    // Making sense of its type and shape is many steps' work.
    pickle_.allowance().spendSteps(8);
    const PickledArray pickled = pickledArrayOf(*object, pickle_);
    return pickled.data ? std::optional(std::min(kVast, pickled.array.bytesAsTexts())) : std::nullopt;
  }
  if (!as<List>(value)) return sizeof(Json);
  if (depth == kDeepestPlainList) return std::nullopt;
  int64_t total = kJsonNodeBytes;
  for (const Value& item : itemsOf(value)) {
    const std::optional<int64_t> bytes = bytesOf(item, depth + 1);
    if (!bytes) return std::nullopt;
    total = std::min(kVast, total + *bytes);
  }
  return total;
}

Json PlainValues::jsonOf(const pickle::Value& value) const {
  using namespace pickle;
  if (const auto* text = as<Text>(value)) return isBinary(*text) ? "(bytes)" : pickle_.read(*text);
  if (const auto* object = as<Object>(value)) return plainValueOf(pickledArrayOf(*object, pickle_));
  if (as<Dict>(value)) return Json::object();
  if (const auto* list = as<List>(value)) {
    Json::array_t items;
    items.reserve(list->items.size());
    for (const Value& item : list->items) items.push_back(jsonOf(item));
    return items;
  }
  return std::visit(
      []<class Atom>(Atom atom) -> Json {
        if constexpr (std::is_arithmetic_v<Atom>) return atom;
        return nullptr;
      },
      value);
}

std::string PlainValues::describe(const pickle::Value& value) const {
  using namespace pickle;
  if (const auto* text = as<Text>(value)) return fmt::format("({} of text)", formatBytes(lengthOf(*text)));
  const auto* object = as<Object>(value);
  const int64_t count =
      object ? elementCount(pickledArrayOf(*object, pickle_).array.shape) : std::ssize(itemsOf(value));
  return fmt::format("({})", counted(count, "item"));
}

}  // namespace weighbridge
