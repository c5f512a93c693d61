#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/tensor/dtype.h"
#include "core/tensor/memo.h"
#include "core/tensor/shape.h"

namespace weighbridge {

class File;
class Tensor;
using TensorPtr = std::shared_ptr<const Tensor>;

/// Where a tensor's bytes lie, exactly as `read` gives them.
struct FileRange {
  const File* file;
  int64_t offset;
};

/// An immutable, nameless array that produces its elements on demand, from any thread.
/// Its address is its identity: ties share one, and results are remembered in its memo.
class Tensor {
 public:
  Tensor(DType dtype, Shape shape);
  virtual ~Tensor() = default;
  Tensor(const Tensor&) = delete;
  Tensor& operator=(const Tensor&) = delete;

  DType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  int rank() const { return static_cast<int>(shape_.size()); }
  int64_t count() const { return count_; }
  int64_t bytes() const { return bytesOf(dtype_, count_); }
  const Memo& memo() const { return memo_; }

  /// Fills `out` with the box in the tensor's dtype: little-endian, row-major. The box covers whole blocks.
  virtual void read(const Box& box, std::byte* out) const = 0;
  /// The same for a row-major range of elements.
  virtual void readRange(int64_t first, int64_t count, std::byte* out) const;

  /// The box size that reads fastest, or empty if any run of rows does.
  virtual Shape tile() const { return {}; }
  /// Set where an export can leave the copying to the operating system.
  virtual std::optional<FileRange> fileRange() const { return std::nullopt; }
  /// The tensors this one is computed from.
  virtual std::vector<TensorPtr> inputs() const { return {}; }
  /// For a tensor whose values are computed and then rounded: the F32 tensor from before the rounding.
  virtual TensorPtr unrounded() const { return nullptr; }
  /// Why it is known, from headers alone, that the tensor cannot be read. Empty if it can.
  virtual std::string problem() const;
  /// Throws if the stored bytes fail a check that their format offers. Covers the inputs too.
  virtual void verify(Progress& progress) const;

 private:
  DType dtype_;
  Shape shape_;
  int64_t count_;
  Memo memo_;
};

/// Stands in for a tensor that is truncated, missing or of a kind we cannot decode, so that it is still listed.
/// `problem` completes "cannot be read: …".
TensorPtr unreadableTensor(DType dtype, Shape shape, std::string problem);

/// Why the tensor yields no numbers, whether it is unreadable or of a type that is only copied. Empty if it does.
std::string whyNoValues(const Tensor& tensor);

}  // namespace weighbridge
