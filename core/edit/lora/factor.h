#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "core/tensor/tensor.h"

namespace weighbridge::lora {

/// One side of a low-rank product, read a panel at a time. All factors share one small store of recent panels, so
/// memory does not grow with the adapter.
class Factor {
 public:
  static constexpr int64_t kPanelWidth = 512;
  using Panel = std::shared_ptr<const float[]>;

  /// `values` is groups × rank × length; there is one group for each expert. `name` is for messages.
  Factor(std::string name, TensorPtr values) : name_(std::move(name)), values_(std::move(values)) {}

  const TensorPtr& values() const { return values_; }
  int64_t groups() const { return values_->shape()[0]; }
  int64_t rank() const { return values_->shape()[1]; }
  int64_t length() const { return values_->shape()[2]; }

  /// The columns from `index` · kPanelWidth on, packed for the kernel. Throws if one is NaN or infinite.
  Panel panel(int64_t group, int64_t index) const;

 private:
  Panel pack(int64_t group, int64_t index) const;

  std::string name_;
  TensorPtr values_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<int64_t, std::weak_ptr<const float[]>> panels_;
};

/// For each group, the matrix scale · leftᵀ · right; the groups are stacked.
struct Update {
  std::shared_ptr<const Factor> left;
  std::shared_ptr<const Factor> right;
  float scale = 1;

  Shape shape() const { return {left->groups() * left->length(), right->length()}; }
  /// Adds that part of the matrix to `values`.
  void addTo(const Box& box, float* values) const;
};

/// Throws an Error that names the adapter's tensor if a value is NaN or infinite.
void requireFinite(const float* values, int64_t count, std::string_view name);

}  // namespace weighbridge::lora
