#pragma once

#include "core/base/json.h"
#include "core/formats/pytorch/tensor_builder.h"

namespace weighbridge {

/// Turns a pickle's numbers, texts and nested lists of them into JSON.
class PlainValues {
 public:
  PlainValues(const pickle::Pickle& pickle, TensorBuilder& tensors) : pickle_(pickle), tensors_(tensors) {}

  /// The memory that the value would take as JSON; nothing for what may hold tensors or has named parts.
  std::optional<int64_t> bytesOf(const pickle::Value& value, int depth = 0);
  /// For a value that has `bytesOf`.
  Json jsonOf(const pickle::Value& value) const;
  /// What to show of such a value where there is no room for it: "(3,000,000 items)".
  std::string describe(const pickle::Value& value) const;

 private:
  const pickle::Pickle& pickle_;
  TensorBuilder& tensors_;
};

}  // namespace weighbridge
