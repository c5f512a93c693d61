#include "core/formats/pytorch/tensor_builder.h"

#include <cstring>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/limits.h"
#include "core/formats/pytorch/pickled_arrays.h"
#include "core/io/byte_views.h"
#include "core/io/stored_tensor.h"
#include "core/io/views.h"

namespace weighbridge {

using namespace pickle;

/// Offset and strides count elements of `dtype`.
struct TensorBuilder::View {
  DType dtype;
  int64_t offset;
  Shape shape;
  Shape strides;
  bool isNegated = false;
  bool isConjugated = false;
};

namespace {

constexpr std::string_view kRebuildPrefix = "torch._utils._rebuild_";
constexpr std::string_view kEmbeddedStorage = "torch.storage._load_from_bytes";
/// What zero or overlapping strides may add to a file, over all its tensors.
constexpr int64_t kMaxExpandedBytes = int64_t{4} << 30;

/// How many elements of the storage the view reaches, counted from its offset.
int64_t spanOf(const Shape& shape, Shape& strides) {
  if (strides.size() != shape.size()) throw Error("it has {} strides for {} axes", strides.size(), shape.size());
  if (checkedElementCount(shape) == 0) return 0;
  int64_t span = 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) {
    if (shape[axis] == 1) strides[axis] = 0;
    if (strides[axis] < 0 || strides[axis] > 16 * kMaxElements / shape[axis]) throw Error("its strides are impossible");
    span += (shape[axis] - 1) * strides[axis];
  }
  return span;
}

/// PyTorch puts off negating and conjugating, and saves the values from before with a flag.
BytesPtr withSignsApplied(BytesPtr bytes, DType dtype, bool isNegated, bool isConjugated) {
  const int size = info(dtype).blockBytes;
  const bool isComplex = info(dtype).kind == DTypeKind::Complex;
  if (!isNegated && !(isComplex && isConjugated)) return bytes;
  if (info(dtype).kind == DTypeKind::Integer) {
    return rewritten(std::move(bytes), [size](std::byte* data, int64_t count) {
      for (const std::byte* end = data + count; data < end; data += size) {
        uint64_t value = 0;
        std::memcpy(&value, data, size);
        value = -value;
        std::memcpy(data, &value, size);
      }
    });
  }
  if (size < 2) throw Error("it is of type {}, which PyTorch cannot negate", nameOf(dtype));
  const std::byte firstSign{isComplex && isNegated ? uint8_t{0x80} : uint8_t{0}};
  const std::byte lastSign{isNegated != (isComplex && isConjugated) ? uint8_t{0x80} : uint8_t{0}};
  return rewritten(std::move(bytes), [=](std::byte* data, int64_t count) {
    for (const std::byte* end = data + count; data < end; data += size) {
      data[size / 2 - 1] ^= firstSign;
      data[size - 1] ^= lastSign;
    }
  });
}

bool isStorage(const Value& value) {
  const auto* object = as<Object>(value);
  return object && (makerOf(value) == kEmbeddedStorage ||
                    (isNone(object->callable) && wordOf(itemAt(object->arguments, 0)) == "storage"));
}

}  // namespace

TensorBuilder::TensorBuilder(const Pickle& pickle, const Storages& storages) : pickle_(pickle), storages_(storages) {
  byObject_.reserve(storages.byKey.size());
  byView_.reserve(storages.byKey.size());
}

TensorPtr TensorBuilder::tensorOf(const Value& value) {
  const auto* object = as<Object>(value);
  if (!object) return nullptr;
  const auto [known, isNew] = byObject_.try_emplace(object);
  if (!isNew) return known->second;
  pickle_.allowance().take(kBytesPerMapNode);
  try {
    return known->second = build(value, 0);
  } catch (const Error& error) {
    return known->second = standIn(Fault::Malformed, DType::Unknown, {0}, error.what());
  }
}

TensorBuilder::Fault TensorBuilder::faultOf(const TensorPtr& tensor) const {
  const auto found = faults_.find(tensor);
  return found == faults_.end() ? Fault::None : found->second;
}

TensorPtr TensorBuilder::build(const Value& value, int depth) {
  const auto* object = as<Object>(value);
  if (!object) return nullptr;
  if (isPickledArray(value)) return buildArray(*object);
  if (isStorage(value)) {
    const Storage storage = storageOf(value);
    return buildView(storage, {storage.id.dtype, 0, {storage.id.viewCount}, {1}});
  }
  const std::string_view maker = makerOf(value);
  if (maker.starts_with("torch.") && maker.ends_with(".ShardedTensor")) {
    return standIn(Fault::Unsupported, DType::Unknown, {0}, tr("it is one rank's piece of a ShardedTensor"));
  }
  // Before version 0.4, a tensor was an instance of its class, with its view as the state.
  if (maker.starts_with("torch.") && maker.ends_with("Tensor") && isStorage(itemAt(object->state, 0))) {
    return call("torch._utils._rebuild_tensor", object->state, depth);
  }
  return call(maker, object->arguments, depth);
}

TensorPtr TensorBuilder::call(std::string_view maker, const Value& arguments, int depth) {
  constexpr int kMostWrappers = 16;
  if (depth > kMostWrappers) throw Error("it is wrapped in more than {} objects", kMostWrappers);
  const auto at = [&](size_t index) -> const Value& { return itemAt(arguments, index); };
  if (maker.starts_with("torch._tensor._rebuild_from_type") || maker == "torch.tensor._rebuild_from_type") {
    return call(globalOf(at(0)), at(2), depth + 1);
  }
  if (maker == "torch.nn.parameter.Parameter") return build(at(0), depth + 1);
  if (!maker.starts_with(kRebuildPrefix)) return nullptr;
  const std::string_view kind = maker.substr(kRebuildPrefix.size());
  if (kind.starts_with("parameter")) return build(at(0), depth + 1);
  if (kind.starts_with("device_tensor_from_") || kind == "xla_tensor") {
    TensorPtr tensor = build(at(0), depth + 1);
    if (!tensor || tensor->dtype() == dtypeOfTorchGlobal(globalOf(at(1)))) return tensor;
    return standIn(Fault::Unsupported, tensor->dtype(), tensor->shape(),
                   tr("it is stored in another type than its own, {}", inQuotes(globalOf(at(1)))));
  }
  if (kind != "tensor" && kind != "tensor_v2" && kind != "tensor_v3") return buildUnsupported(kind, arguments, depth);

  const Storage storage = storageOf(at(0));
  const bool namesItsType = kind == "tensor_v3";
  const Value& flags = at(namesItsType ? 7 : 6);
  if (pairsOf(flags).size() > 8) throw Error("its flags are garbled");
  View view{namesItsType ? dtypeOfTorchGlobal(globalOf(at(6))) : storage.id.dtype,
            integerOf(at(1)).value_or(-1),
            integersOf(at(2)),
            integersOf(at(3)),
            valueAt(flags, "neg") == Value(true),
            valueAt(flags, "conj") == Value(true)};
  if (view.dtype != DType::Unknown) return buildView(storage, std::move(view));
  return standIn(Fault::Unsupported, DType::Unknown, {0},
                 tr("its type {} is not supported", inQuotes(globalOf(at(6)))));
}

TensorPtr TensorBuilder::buildUnsupported(std::string_view kind, const Value& arguments, int depth) {
  const auto at = [&](size_t index) -> const Value& { return itemAt(arguments, index); };
  if (kind == "qtensor") {
    return standIn(Fault::Unsupported, storageOf(at(0)).id.dtype, integersOf(at(2)),
                   tr("it is a quantized PyTorch tensor; save it after .dequantize()"));
  }
  if (kind.starts_with("sparse")) {
    // The values come just before the shape: second for coordinates, third for the compressed layouts.
    const size_t shapeAt = as<List>(itemAt(at(1), 2)) ? 2 : 3;
    const TensorPtr values = build(itemAt(at(1), shapeAt - 1), depth + 1);
    return standIn(Fault::Unsupported, values ? values->dtype() : DType::Unknown, integersOf(itemAt(at(1), shapeAt)),
                   tr("it is a sparse tensor; save it after .to_dense()"));
  }
  if (kind == "meta_tensor_no_storage") {
    return standIn(Fault::Unsupported, dtypeOfTorchGlobal(globalOf(at(0))), integersOf(at(1)),
                   tr("it is a meta tensor, which has a shape and no values"));
  }
  if (kind == "wrapper_subclass") {
    return standIn(Fault::Unsupported, dtypeOfTorchGlobal(globalOf(at(1))), integersOf(at(2)),
                   globalOf(at(0)).ends_with(".DTensor")
                       ? tr("it is one rank's piece of a DTensor; save it after .full_tensor()")
                       : tr("only the code of its class {} knows its values", inQuotes(globalOf(at(0)))));
  }
  return standIn(Fault::Unsupported, DType::Unknown, {0}, tr("its kind {} is not supported", inQuotes(kind)));
}

TensorPtr TensorBuilder::buildArray(const Object& object) {
  try {
    const PickledArray pickled = pickledArrayOf(object, pickle_);
    if (!pickled.data || pickled.isScalar || pickled.array.isText()) return nullptr;
    // Short data is copied out of the pickle.
    payForTensor(pickled.array.shape,
                 200 + std::ssize(pickle_.subject()) + std::min<int64_t>(2 * pickled.array.bytes(), 1024));
    TensorPtr tensor = tensorOfArray(pickled.array, pickled.data);
    return pickled.axes.empty() ? tensor : permuted(tensor, pickled.axes);
  } catch (const Error& error) {
    return standIn(Fault::Unsupported, DType::Unknown, {0}, error.what());
  }
}

TensorPtr TensorBuilder::buildView(const Storage& storage, View view) {
  const StorageId& id = storage.id;
  // PyTorch counts pairs of F4 elements, so such a view is cut from bytes.
  const int64_t unit = info(view.dtype).blockBytes;
  const int64_t span = spanOf(view.shape, view.strides) * unit;
  if (view.offset < 0 || view.offset > 16 * kMaxElements ||
      (span > 0 && view.offset * unit + span > bytesOf(id.dtype, id.viewCount))) {
    throw Error("it reaches outside its storage");
  }
  const int64_t start = bytesOf(id.dtype, id.viewStart) + view.offset * unit;
  const std::string key =
      fmt::format("{} {} {} {} {} {:d}{:d}", id.key, start, static_cast<int>(view.dtype), fmt::join(view.shape, ","),
                  fmt::join(view.strides, ","), view.isNegated, view.isConjugated);
  TensorPtr& tensor = byView_[key];
  if (tensor) return tensor;
  payForTensor(view.shape, std::ssize(key) + (isRowMajor(view.shape, view.strides) ? 0 : 400));
  if (span == 0 && view.dtype != DType::F4) return tensor = storedTensor(view.dtype, view.shape, bytesInMemory({}), 0);
  if (!storage.bytes || (span > 0 && start + span > storage.bytes->size())) {
    return tensor = storages_.isTruncated
                        ? standIn(Fault::CutOff, view.dtype, view.shape, tr("{} is truncated", pickle_.subject()))
                        : standIn(Fault::Malformed, view.dtype, view.shape,
                                  tr("its storage {} is missing or too short", inQuotes(id.key)));
  }
  const int64_t expansion = std::max<int64_t>(0, elementCount(view.shape) * unit - span);
  if (expansion > kMaxExpandedBytes - expandedBytes_) {
    return tensor = standIn(Fault::Unsupported, view.dtype, view.shape,
                            tr("it repeats {} of values by its strides, past the limit of {} for a file",
                               formatBytes(span), formatBytes(kMaxExpandedBytes)));
  }
  expandedBytes_ += expansion;
  BytesPtr bytes = span == storage.bytes->size() ? storage.bytes : windowOf(storage.bytes, start, span);
  if (storage.isBigEndian) bytes = byteSwapped(std::move(bytes), view.dtype);
  bytes = withSignsApplied(std::move(bytes), view.dtype, view.isNegated, view.isConjugated);
  if (view.dtype != DType::F4) return tensor = stridedTensor(view.dtype, view.shape, view.strides, bytes, 0);
  if (view.shape.empty() || !isRowMajor(view.shape, view.strides)) {
    return tensor =
               standIn(Fault::Unsupported, DType::Unknown, {0}, tr("it is a float4 tensor that is not contiguous"));
  }
  view.shape.back() *= 2;
  return tensor = storedTensor(DType::F4, view.shape, bytes, 0);
}

TensorBuilder::Storage TensorBuilder::storageOf(const Value& value) {
  const auto idOf = [](const Value& persistent) {
    const std::optional<StorageId> id = as<Object>(persistent) ? storageIdOf(*as<Object>(persistent)) : std::nullopt;
    if (!id) throw Error("its storage is garbled or of an unknown type");
    return *id;
  };
  const auto find = [](const StorageId& id, const Storages& storages) {
    const auto found = storages.byKey.find(id.key);
    return Storage{id, found == storages.byKey.end() ? nullptr : found->second, storages.isBigEndian};
  };
  const auto* text = makerOf(value) == kEmbeddedStorage ? as<Text>(itemAt(as<Object>(value)->arguments, 0)) : nullptr;
  if (!text) return find(idOf(value), storages_);

  // Python's own pickle.dump embeds a whole legacy file for each storage.
  const auto [known, isNew] =
      embedded_.try_emplace(text->length > 0 ? std::to_string(text->offset) : std::string(text->contents));
  if (isNew) {
    pickle_.allowance().take(400 + 2 * std::ssize(known->first));
    const LegacyFile file = readLegacyTorchFile(pickle_.bytesOf(*text), pickle_.subject(), pickle_.allowance());
    known->second = find(idOf(file.contents->root()), file.storages);
    known->second.id.key = fmt::format("embedded {}", embedded_.size());
  }
  if (!known->second.bytes) throw Error("its storage is garbled");
  return known->second;
}

void TensorBuilder::payForTensor(const Shape& shape, int64_t otherBytes) const {
  pickle_.allowance().take(256 + 48 * std::ssize(shape) + otherBytes);
}

TensorPtr TensorBuilder::standIn(Fault fault, DType dtype, Shape shape, std::string problem) {
  if (problem.ends_with('.')) problem.pop_back();
  payForTensor(shape, std::ssize(problem));
  TensorPtr tensor = unreadableTensor(dtype, std::move(shape), std::move(problem));
  faults_[tensor] = fault;
  return tensor;
}

}  // namespace weighbridge
