#include "core/formats/gguf/gguf_values.h"

#include <charconv>
#include <cmath>
#include <sstream>

#include "core/base/translation.h"
#include "core/formats/limits.h"

namespace weighbridge {
namespace {

enum ValueType : uint32_t { U8, I8, U16, I16, U32, I32, F32, Bool, String, Array, U64, I64, F64 };

constexpr auto kValueTypeNames = std::to_array<std::string_view>(
    {"u8", "i8", "u16", "i16", "u32", "i32", "f32", "bool", "string", "array", "u64", "i64", "f64"});

/// Calls `visit` with a zero of the C++ type of a number type.
template <class Visit>
auto withNumberType(uint32_t type, const Visit& visit) {
  switch (type) {
      // clang-format off
    case U8: return visit(uint8_t{});
    case I8: return visit(int8_t{});
    case U16: return visit(uint16_t{});
    case I16: return visit(int16_t{});
    case U32: return visit(uint32_t{});
    case I32: return visit(int32_t{});
    case U64: return visit(uint64_t{});
    case I64: return visit(int64_t{});
    case F32: return visit(float{});
    default: return visit(double{});
      // clang-format on
  }
}

/// 1e-05 as it was typed rather than 9.999999747e-06, provided that it rounds back to the same float.
double shortestDouble(float value) {
  std::array<char, 32> digits{};
  double shortest = value;
  std::from_chars(digits.begin(), std::to_chars(digits.begin(), digits.end(), value).ptr, shortest);
  return static_cast<float>(shortest) == value ? shortest : value;
}

template <class Number>
bool fitsNumber(const Json& value) {
  if constexpr (std::is_floating_point_v<Number>) {
    return value.is_number() && std::isfinite(value.get<double>()) == std::isfinite(value.get<Number>());
  } else if (value.is_number_unsigned()) {
    return std::in_range<Number>(value.get<uint64_t>());
  } else {
    return value.is_number_integer() && std::in_range<Number>(value.get<int64_t>());
  }
}

/// llama.cpp reads lone counts as u32, lists of them as i32, and fractions as f32.
uint32_t inferType(std::span<const Json> values, bool isList) {
  if (values.empty() || values.front().is_string()) return String;
  if (values.front().is_array()) return Array;
  if (values.front().is_boolean()) return Bool;
  if (!isList && fitsNumber<uint32_t>(values.front())) return U32;
  if (std::ranges::all_of(values, fitsNumber<int32_t>)) return I32;
  if (!isList && fitsNumber<uint64_t>(values.front())) return U64;
  return std::ranges::all_of(values, fitsNumber<int64_t>) ? I64 : F32;
}

class ValueWriter {
 public:
  ValueWriter(std::string& out, const std::string& storedType) : out_(out), storedTypes_(storedType) {}

  /// Writes the values' type, their count if they are a list, and then the values.
  void appendTyped(std::span<const Json> values, bool isList) {
    std::string name;
    storedTypes_ >> name;
    const auto* known = std::ranges::find(kValueTypeNames, name);
    const uint32_t type = known == kValueTypeNames.end() ? inferType(values, isList) : known - kValueTypeNames.begin();
    appendNumber<uint32_t>(out_, type);
    if (isList) appendNumber<uint64_t>(out_, values.size());
    for (const Json& value : values) {
      if (append(value, type)) continue;
      if (known == kValueTypeNames.end()) throw Error("holds {}, for which GGUF has no type there", abbreviate(value));
      throw Error("has the type {}, which cannot hold {}", name, dumpJson(value).substr(0, 80));
    }
  }

 private:
  bool append(const Json& value, uint32_t type) {
    if (type == Array) {
      if (value.is_array()) appendTyped(value.get_ref<const Json::array_t&>(), true);
      return value.is_array();
    }
    if (type == String) {
      if (value.is_string()) appendGgufText(out_, value.get_ref<const std::string&>());
      return value.is_string();
    }
    if (type == Bool) {
      appendNumber<uint8_t>(out_, value == true);
      return value.is_boolean();
    }
    return withNumberType(type, [&]<class Number>(Number /*zero*/) {
      if (!fitsNumber<Number>(value)) return false;
      appendNumber<Number>(out_, value.get<Number>());
      return true;
    });
  }

  std::string& out_;
  std::istringstream storedTypes_;
};

}  // namespace

GgufCursor::GgufCursor(BytesPtr bytes, std::string subject) : Cursor(std::move(bytes), std::move(subject)) {
  skip(4);
  version_ = number<uint32_t>();
  // Nothing but a version that reads backwards marks a big-endian file.
  if ((version_ & 0xFFFF) == 0) {
    order_ = std::endian::big;
    version_ = __builtin_bswap32(version_);
  }
  if (version_ < 1 || version_ > 3) {
    throw Error("{} is GGUF of version {}, and only 1 to 3 are known.", this->subject(), version_);
  }
}

std::string GgufCursor::text() {
  const uint64_t length = count();
  if (std::cmp_less_equal(length, remaining()) && position() + length > kMaxHeaderBytes) {
    throw Error("The header of {} is past the limit of 1 GB.", subject());
  }
  return std::string(take(length));
}

MetadataEntry GgufCursor::metadataEntry() {
  std::string key = text();
  std::string storedType;
  Json content = value(takeType(storedType), 0, storedType);
  return {std::move(key), std::move(content), std::move(storedType)};
}

uint32_t GgufCursor::takeType(std::string& storedType) {
  const auto type = number<uint32_t>();
  if (type >= kValueTypeNames.size()) throw damaged(tr("its metadata has a value of unknown type {}", type));
  storedType.append(storedType.empty() ? "" : " ").append(kValueTypeNames[type]);
  return type;
}

Json GgufCursor::value(uint32_t type, int depth, std::string& storedType) {
  if (type == String) return text();
  if (type == Bool) return number<uint8_t>() != 0;
  if (type == F32 && depth == 0) return shortestDouble(number<float>());
  if (type != Array) return withNumberType(type, [&]<class Number>(Number /*zero*/) { return Json(number<Number>()); });
  if (depth == kMaxJsonDepth) throw Error("{} nests more than {} levels deep.", subject(), kMaxJsonDepth);
  const uint32_t itemType = takeType(storedType);
  const uint64_t length = count();
  // Every item takes a byte at least.
  if (std::cmp_greater(length, remaining())) skip(length);
  checkMetadataCount(values_ += length, subject());
  Json::array_t items;
  items.reserve(length);
  for (uint64_t i = 0; i < length; ++i) items.push_back(value(itemType, depth + 1, storedType));
  return items;
}

void appendGgufText(std::string& out, std::string_view text) {
  appendNumber<uint64_t>(out, text.size());
  out += text;
}

void appendGgufEntry(std::string& out, const MetadataEntry& entry) {
  appendGgufText(out, entry.key);
  ValueWriter(out, entry.storedType).appendTyped({entry.value.get(), 1}, false);
}

}  // namespace weighbridge
