#include "core/formats/pytorch/storages.h"

#include <array>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/limits.h"
#include "core/io/byte_views.h"

namespace weighbridge {
namespace {

struct TorchType {
  DType dtype;
  std::string_view name;
  std::string_view storageClass;
};

/// The first row of a dtype is the one that is written.
constexpr auto kTorchTypes = std::to_array<TorchType>({
    {DType::F32, "float32", "FloatStorage"},
    {DType::BF16, "bfloat16", "BFloat16Storage"},
    {DType::F16, "float16", "HalfStorage"},
    {DType::F64, "float64", "DoubleStorage"},
    {DType::I64, "int64", "LongStorage"},
    {DType::I32, "int32", "IntStorage"},
    {DType::I16, "int16", "ShortStorage"},
    {DType::I8, "int8", "CharStorage"},
    {DType::U8, "uint8", "ByteStorage"},
    {DType::Bool, "bool", "BoolStorage"},
    {DType::C64, "complex64", "ComplexFloatStorage"},
    {DType::C128, "complex128", "ComplexDoubleStorage"},
    {DType::U16, "uint16"},
    {DType::U32, "uint32"},
    {DType::U64, "uint64"},
    {DType::F8_E5M2, "float8_e5m2"},
    {DType::F8_E4M3, "float8_e4m3fn"},
    {DType::F8_E8M0, "float8_e8m0fnu"},
    {DType::F8_E4M3FNUZ, "float8_e4m3fnuz"},
    {DType::F8_E5M2FNUZ, "float8_e5m2fnuz"},
    {DType::F4, "float4_e2m1fn_x2"},
    {DType::U8, "", "UntypedStorage"},
    {DType::U8, "", "_UntypedStorage"},
    {DType::I8, "", "QInt8Storage"},
    {DType::U8, "", "QUInt8Storage"},
    {DType::I32, "", "QInt32Storage"},
    {DType::U8, "", "QUInt4x2Storage"},
    {DType::U8, "", "QUInt2x4Storage"},
});

TorchType torchTypeOf(DType dtype) {
  const auto* row = std::ranges::find(kTorchTypes, dtype, &TorchType::dtype);
  return row == kTorchTypes.end() ? TorchType{DType::Unknown} : *row;
}

DType findTorchType(std::string_view global, std::string_view TorchType::* column) {
  const std::string_view last = global.substr(global.rfind('.') + 1);
  const auto* row = std::ranges::find(kTorchTypes, last, column);
  return !global.starts_with("torch.") || last.empty() || row == kTorchTypes.end() ? DType::Unknown : row->dtype;
}

/// Early versions used the storage's address, a number, as its key.
std::string storageKeyOf(const pickle::Value& key) {
  const std::optional<int64_t> number = pickle::integerOf(key);
  return number ? std::to_string(*number) : std::string(pickle::wordOf(key));
}

}  // namespace

std::string_view storageClassOf(DType dtype) {
  return torchTypeOf(dtype).storageClass;
}

std::string_view torchNameOf(DType dtype) {
  return torchTypeOf(dtype).name;
}

DType dtypeOfTorchGlobal(std::string_view global) {
  return findTorchType(global, &TorchType::name);
}

std::optional<StorageId> storageIdOf(const pickle::Object& persistentId) {
  using namespace pickle;
  const Value& id = persistentId.arguments;
  if (!isNone(persistentId.callable) || wordOf(itemAt(id, 0)) != "storage") return std::nullopt;
  StorageId storage{storageKeyOf(itemAt(id, 2)), findTorchType(globalOf(itemAt(id, 1)), &TorchType::storageClass),
                    integerOf(itemAt(id, 4)).value_or(-1)};
  storage.viewStart = integerOf(itemAt(itemAt(id, 5), 1)).value_or(0);
  storage.viewCount = integerOf(itemAt(itemAt(id, 5), 2)).value_or(storage.count);
  const bool isSane = storage.count >= 0 && storage.count <= kMaxElements && storage.viewStart >= 0 &&
                      storage.viewCount >= 0 && storage.viewCount <= storage.count - storage.viewStart;
  return isSane && storage.dtype != DType::Unknown ? std::optional(storage) : std::nullopt;
}

bool isLegacyTorchFile(std::string_view head) {
  // The first pickle is one number, which protocol 1 spells in decimal.
  return head.starts_with("L119547037146038801333356") ||
         (head.starts_with('\x80') &&
          head.substr(0, 32).find("\x8A\x0A\x6C\xFC\x9C\x46\xF9\x20\x6A\xA8\x50\x19") != std::string_view::npos);
}

LegacyFile readLegacyTorchFile(const BytesPtr& bytes, const std::string& subject, pickle::Allowance& allowance) {
  Cursor cursor(bytes, subject);
  // The magic number, the version and the machine. The storages are little-endian whatever that was.
  for (int i = 0; i < 3; ++i) const pickle::Pickle skipped(cursor, allowance);
  LegacyFile file{std::make_unique<pickle::Pickle>(cursor, allowance)};
  const pickle::Pickle keys(cursor, allowance);

  std::unordered_map<std::string, StorageId> ids;
  for (const pickle::Object* object : file.contents->persistentIds()) {
    const auto id = storageIdOf(*object);
    if (id && ids.try_emplace(id->key, *id).second) allowance.take(id->overhead());
  }
  file.size = cursor.position();
  for (const pickle::Value& key : pickle::itemsOf(keys.root())) {
    const auto found = ids.find(storageKeyOf(key));
    if (found == ids.end() || file.size > kMaxFileOffset)
      throw cursor.damaged(tr("it lists a storage of no known type"));
    const StorageId& id = found->second;
    const int64_t start = file.size + 8;
    if (start <= bytes->size() && Cursor(windowOf(bytes, file.size, 8), subject).takeNumber<int64_t>() != id.count) {
      throw cursor.damaged(tr("its storage {} has not the size that its tensors expect", inQuotes(id.key)));
    }
    file.storages.byKey[id.key] = windowOf(bytes, start, id.bytes());
    file.size = start + id.bytes();
  }
  file.storages.isTruncated = file.size > bytes->size();
  return file;
}

}  // namespace weighbridge
