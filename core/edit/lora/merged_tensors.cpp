#include "core/edit/lora/merged_tensors.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "core/base/scratch.h"
#include "core/io/chunks.h"
#include "core/io/values.h"

namespace weighbridge::lora {
namespace {

class UpdatedMatrix : public Tensor {
 public:
  UpdatedMatrix(TensorPtr weight, Update update)
      : Tensor(DType::F32, update.shape()), weight_(std::move(weight)), update_(std::move(update)) {}

  void read(const Box& box, std::byte* out) const override {
    auto* values = reinterpret_cast<float*>(out);
    if (weight_) {
      weight_->read(box, out);
    } else {
      std::fill_n(values, box.count(), 0.0F);
    }
    update_.addTo(box, values);
  }

  /// The kernel is fastest on rows in eights, which share each load of the other factor.
  Shape tile() const override {
    constexpr int64_t kRowsAtOnce = 8;
    constexpr int64_t kTileElements = 128 << 10;
    if (Shape preferred = weight_ ? weight_->tile() : Shape(); !preferred.empty()) return preferred;
    const int64_t width = std::min(shape()[1], kTileElements);
    return {std::min(shape()[0], std::max<int64_t>(1, kTileElements / width / kRowsAtOnce) * kRowsAtOnce), width};
  }

  std::vector<TensorPtr> inputs() const override {
    std::vector<TensorPtr> all{update_.left->values(), update_.right->values()};
    if (weight_) all.push_back(weight_);
    return all;
  }

 private:
  TensorPtr weight_;
  Update update_;
};

class RescaledMatrix : public Tensor {
 public:
  RescaledMatrix(TensorPtr weight, TensorPtr direction, Magnitudes magnitudes, float strength)
      : Tensor(DType::F32, weight->shape()),
        weight_(std::move(weight)),
        direction_(std::move(direction)),
        magnitudes_(std::move(magnitudes)),
        strength_(strength) {}

  void read(const Box& box, std::byte* out) const override {
    const std::vector<float>& all = gains();
    auto* values = reinterpret_cast<float*>(out);
    direction_->read(box, out);
    const int64_t width = box.extent[1];
    for (int64_t row = 0; row < box.extent[0]; ++row) {
      float* line = values + row * width;
      if (magnitudes_.perRow) {
        std::transform(line, line + width, line, std::bind_front(std::multiplies(), all[box.start[0] + row]));
      } else {
        std::transform(line, line + width, all.begin() + box.start[1], line, std::multiplies());
      }
    }
    if (strength_ == 1) return;
    const Scratch before(box.count() * sizeof(float));
    weight_->read(box, before.data());
    std::transform(values, values + box.count(), before.data<float>(), values,
                   [this](float after, float weight) { return weight + strength_ * (after - weight); });
  }

  Shape tile() const override { return direction_->tile(); }
  std::vector<TensorPtr> inputs() const override { return {direction_, magnitudes_.values}; }

 private:
  struct Squares {
    std::map<int64_t, std::vector<double>> runs;

    void merge(const Squares& other) {
      for (const auto& [first, sums] : other.runs) {
        std::vector<double>& total = runs[first];
        total.resize(sums.size());
        std::ranges::transform(total, sums, total.begin(), std::plus());
      }
    }
  };

  /// The sums of squares of the box's rows or columns, under the position of the first.
  Squares squaresOf(const Box& box) const {
    const Scratch buffer(box.count() * sizeof(float));
    direction_->read(box, buffer.data());
    const auto square = [](double value) { return value * value; };
    const int axis = magnitudes_.perRow ? 0 : 1;
    std::vector<double> sums(box.extent[axis]);
    for (int64_t row = 0; row < box.extent[0]; ++row) {
      const float* line = buffer.data<float>() + row * box.extent[1];
      if (magnitudes_.perRow) {
        sums[row] = std::transform_reduce(line, line + box.extent[1], 0.0, std::plus(), square);
      } else {
        for (int64_t column = 0; column < box.extent[1]; ++column) sums[column] += square(line[column]);
      }
    }
    return {{{box.start[axis], std::move(sums)}}};
  }

  /// What each row or column is multiplied by. The first read works it out, in one pass over the matrix.
  const std::vector<float>& gains() const {
    const std::scoped_lock lock(mutex_);
    if (!gains_.empty()) return gains_;
    std::vector<float> lengths(magnitudes_.values->count());
    readValues(*magnitudes_.values, Box::whole(magnitudes_.values->shape()), lengths.data());
    requireFinite(lengths.data(), std::ssize(lengths), magnitudes_.name);

    Progress unwatched;
    const auto squares =
        reduceChunks<Squares>(ChunkPlan(*direction_), unwatched, [this](const Box& box) { return squaresOf(box); });
    const int64_t span = shape()[magnitudes_.perRow ? 0 : 1] / std::ssize(lengths);
    std::vector<double> channels(lengths.size());
    for (const auto& [first, sums] : squares.runs) {
      for (int64_t i = 0; i < std::ssize(sums); ++i) channels[(first + i) / span] += sums[i];
    }
    for (size_t i = 0; i < lengths.size(); ++i) {
      gains_.insert(gains_.end(), span, channels[i] == 0 ? 0 : static_cast<float>(lengths[i] / std::sqrt(channels[i])));
    }
    return gains_;
  }

  TensorPtr weight_;
  TensorPtr direction_;
  Magnitudes magnitudes_;
  float strength_;
  mutable std::mutex mutex_;
  mutable std::vector<float> gains_;
};

class PatchedMatrix : public Tensor {
 public:
  PatchedMatrix(TensorPtr weight, const std::vector<int64_t>& indices, TensorPtr rows)
      : Tensor(DType::F32, weight->shape()), weight_(std::move(weight)), rows_(std::move(rows)) {
    for (int64_t i = 0; i < std::ssize(indices); ++i) sourceOfRow_[indices[i]] = i;
  }

  void read(const Box& box, std::byte* out) const override {
    weight_->read(box, out);
    const auto end = sourceOfRow_.lower_bound(box.start[0] + box.extent[0]);
    for (auto row = sourceOfRow_.lower_bound(box.start[0]); row != end; ++row) {
      rows_->read({{row->second, box.start[1]}, {1, box.extent[1]}},
                  out + (row->first - box.start[0]) * box.extent[1] * sizeof(float));
    }
  }

  Shape tile() const override { return weight_->tile(); }
  std::vector<TensorPtr> inputs() const override { return {weight_, rows_}; }

 private:
  TensorPtr weight_;
  TensorPtr rows_;
  std::map<int64_t, int64_t> sourceOfRow_;
};

}  // namespace

TensorPtr withUpdate(TensorPtr weight, Update update) {
  return std::make_shared<UpdatedMatrix>(std::move(weight), std::move(update));
}

TensorPtr withMagnitudes(TensorPtr weight, TensorPtr direction, Magnitudes magnitudes, float strength) {
  return std::make_shared<RescaledMatrix>(std::move(weight), std::move(direction), std::move(magnitudes), strength);
}

TensorPtr withRows(TensorPtr weight, const std::vector<int64_t>& indices, TensorPtr rows) {
  return std::make_shared<PatchedMatrix>(std::move(weight), indices, std::move(rows));
}

}  // namespace weighbridge::lora
