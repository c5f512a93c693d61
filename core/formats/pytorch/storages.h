#pragma once

#include <unordered_map>

#include "core/formats/pytorch/pickle.h"

// The flat buffers that PyTorch's tensors are views of, and how a pickle refers to them.
namespace weighbridge {

/// The class of a storage of this type, such as "FloatStorage". Empty for the types that have none.
std::string_view storageClassOf(DType dtype);
/// The type's name in the module `torch`, such as "bfloat16". Empty for the types that PyTorch lacks.
std::string_view torchNameOf(DType dtype);
/// Unknown for anything but one of those names.
DType dtypeOfTorchGlobal(std::string_view global);

/// A persistent id: ("storage", class, key, device, count), and in the legacy layout a view of it.
struct StorageId {
  std::string key;
  /// U8 for an untyped storage, and the integers beneath for a quantized one.
  DType dtype = DType::Unknown;
  int64_t count = 0;
  int64_t viewStart = 0;
  int64_t viewCount = 0;

  int64_t bytes() const { return bytesOf(dtype, count); }
  /// What it takes to keep track of the storage.
  int64_t overhead() const { return 320 + 2 * std::ssize(key); }
};

/// Nothing if the id is of another form.
std::optional<StorageId> storageIdOf(const pickle::Object& persistentId);

struct Storages {
  /// A storage that is cut short has the bytes that are left.
  std::unordered_map<std::string, BytesPtr> byKey;
  bool isBigEndian = false;
  /// Whether a storage that is short or missing is so because the file ends early.
  bool isTruncated = false;
};

/// A file in the layout from before PyTorch 1.6: a few pickles, and then the storages.
struct LegacyFile {
  std::unique_ptr<pickle::Pickle> contents;
  Storages storages;
  /// What the whole file would have.
  int64_t size = 0;
};

bool isLegacyTorchFile(std::string_view head);
LegacyFile readLegacyTorchFile(const BytesPtr& bytes, const std::string& subject, pickle::Allowance& allowance);

}  // namespace weighbridge
