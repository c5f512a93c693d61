#include "core/formats/pytorch/pickle.h"

#include "core/base/translation.h"
#include "core/io/byte_views.h"
#include "core/io/chunks.h"
#include "core/io/unpacked_bytes.h"

namespace weighbridge::pickle {
namespace {

constexpr Value kNone;

class Latin1Unpacker : public Unpacker {
 public:
  Latin1Unpacker(BytesPtr text, std::string subject) : cursor_(std::move(text), std::move(subject)) {}

  void next(std::byte* out, int64_t count) override {
    for (int64_t i = 0; i < count; ++i) {
      const uint8_t lead = take();
      if (lead >= 0x80 && (lead & 0xFE) != 0xC2) throw cursor_.damaged(tr("an array's bytes are not Latin-1 text"));
      out[i] = static_cast<std::byte>(lead < 0x80 ? lead : lead << 6 | (take() & 0x3F));
    }
  }

 private:
  uint8_t take() {
    if (ahead_.empty()) ahead_ = cursor_.take(std::clamp<int64_t>(cursor_.remaining(), 1, kChunkBytes));
    const char byte = ahead_.front();
    ahead_.remove_prefix(1);
    return byte;
  }

  Cursor cursor_;
  std::string_view ahead_;
};

int64_t countCharacters(const Bytes& text) {
  int64_t count = 0;
  for (int64_t at = 0; at < text.size(); at += kChunkBytes) {
    count += std::ranges::count_if(text.readString(at, std::min(kChunkBytes, text.size() - at)),
                                   [](char byte) { return (byte & 0xC0) != 0x80; });
  }
  return count;
}

}  // namespace

std::string Pickle::read(const Text& text) const {
  return text.length == 0 ? std::string(text.contents) : source_->readString(text.offset, text.length);
}

BytesPtr Pickle::bytesOf(const Text& text, std::optional<int64_t> size) const {
  BytesPtr stored = text.length == 0 ? bytesInMemory(read(text)) : windowOf(source_, text.offset, text.length);
  if (text.kind != Text::Kind::Latin1) return stored;
  // A character takes one byte or two.
  if (size && (*size > stored->size() || *size < stored->size() / 2)) throw Error("its bytes do not match its shape");
  if (!size) size = countCharacters(*stored);
  return unpackedBytes(std::move(stored), *size, [subject = subject_](BytesPtr packed) {
    return std::make_unique<Latin1Unpacker>(std::move(packed), subject);
  });
}

std::optional<int64_t> integerOf(const Value& value) {
  const auto* integer = std::get_if<int64_t>(&value);
  return integer ? std::optional(*integer) : std::nullopt;
}

std::string_view wordOf(const Value& value) {
  const auto* text = as<Text>(value);
  return text ? text->contents : std::string_view();
}

std::string_view globalOf(const Value& value) {
  const auto* text = as<Text>(value);
  return text && text->kind == Text::Kind::Global ? text->contents : std::string_view();
}

std::span<const Value> itemsOf(const Value& value) {
  const auto* list = as<List>(value);
  return list ? list->items : std::span<const Value>();
}

std::span<const std::pair<Value, Value>> pairsOf(const Value& value) {
  const auto* object = as<Object>(value);
  const auto* dict = as<Dict>(object ? object->contents : value);
  return dict ? dict->items : std::span<const std::pair<Value, Value>>();
}

const Value& itemAt(const Value& list, size_t index) {
  const std::span<const Value> items = itemsOf(list);
  return index < items.size() ? items[index] : kNone;
}

const Value& valueAt(const Value& dict, std::string_view key) {
  for (const auto& [name, value] : pairsOf(dict)) {
    if (wordOf(name) == key) return value;
  }
  return kNone;
}

std::string_view makerOf(const Value& value) {
  const auto* object = as<Object>(value);
  return object ? globalOf(object->callable) : std::string_view();
}

bool isNone(const Value& value) {
  return std::holds_alternative<std::monostate>(value);
}

}  // namespace weighbridge::pickle
