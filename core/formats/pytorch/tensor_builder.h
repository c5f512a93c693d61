#pragma once

#include <unordered_map>

#include "core/formats/pytorch/storages.h"

namespace weighbridge {

/// Makes tensors of the objects in a pickle that stand for them. The very same view gives the very same tensor.
class TensorBuilder {
 public:
  TensorBuilder(const pickle::Pickle& pickle, const Storages& storages);

  /// Null if the value is no tensor, storage or numeric array. One that cannot be decoded gives a stand-in.
  TensorPtr tensorOf(const pickle::Value& value);

  enum class Fault { None, Unsupported, Malformed, CutOff };
  /// Why a tensor from `tensorOf` is a stand-in.
  Fault faultOf(const TensorPtr& tensor) const;

 private:
  struct View;
  struct Storage {
    StorageId id;
    /// Null if the file lacks it.
    BytesPtr bytes;
    bool isBigEndian;
  };

  TensorPtr build(const pickle::Value& value, int depth);
  TensorPtr buildUnsupported(std::string_view kind, const pickle::Value& arguments, int depth);
  TensorPtr call(std::string_view maker, const pickle::Value& arguments, int depth);
  TensorPtr buildArray(const pickle::Object& object);
  TensorPtr buildView(const Storage& storage, View view);
  Storage storageOf(const pickle::Value& value);
  TensorPtr standIn(Fault fault, DType dtype, Shape shape, std::string problem);
  void payForTensor(const Shape& shape, int64_t otherBytes) const;

  const pickle::Pickle& pickle_;
  const Storages& storages_;
  std::unordered_map<const pickle::Object*, TensorPtr> byObject_;
  std::unordered_map<std::string, TensorPtr> byView_;
  std::unordered_map<TensorPtr, Fault> faults_;
  /// By where their bytes are in the pickle, or else by their contents.
  std::unordered_map<std::string, Storage> embedded_;
  int64_t expandedBytes_ = 0;
};

}  // namespace weighbridge
