#include "core/analysis/spectrum.h"

#include <Eigen/Eigenvalues>
#include <random>

#include "core/analysis/gram_operator.h"
#include "core/analysis/matrix.h"
#include "core/analysis/statistics.h"
#include "core/base/text.h"
#include "core/kernels/thin_product.h"

namespace weighbridge {
namespace {

using Eigen::Index;
using Eigen::MatrixXd;
using Eigen::VectorXd;
using RowMajorMatrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

constexpr int64_t kMostNumbersHeld = 20 << 20;
/// Beside its basis, the iteration holds about this many blocks.
constexpr int64_t kWorkingBlocks = 5;
constexpr int64_t kFewestBasisBlocks = 3;
constexpr int64_t kMostBasisBlocks = 8;

int64_t roundUpToThinWidth(int64_t count) {
  return (count + kThinWidthStep - 1) / kThinWidthStep * kThinWidthStep;
}

RowMajorMatrix gramTimes(const GramOperator& gram, const RowMajorMatrix& block) {
  return RowMajorMatrix::Map(gram.apply(block.data(), block.cols()).data(), block.rows(), block.cols());
}

/// a · x for a column-major a.
RowMajorMatrix thinProduct(const Eigen::Ref<const MatrixXd>& a, bool transposed, const RowMajorMatrix& x) {
  const StridedMatrix layout{a.data(), a.rows(), a.cols(), 1, a.outerStride()};
  RowMajorMatrix product = RowMajorMatrix::Zero(transposed ? a.cols() : a.rows(), x.cols());
  addThinProduct(transposed ? layout.transposed() : layout, x.data(), x.cols(), product.data());
  return product;
}

VectorXd allEigenvalues(const GramOperator& gram) {
  const Index size = gram.size();
  const Index width = std::min<Index>(roundUpToThinWidth(size), 256);
  MatrixXd whole(size, size);
  for (Index first = 0; first < size; first += width) {
    RowMajorMatrix units = RowMajorMatrix::Zero(size, width);
    units.diagonal(-first).setOnes();
    const Index count = std::min(width, size - first);
    whole.middleCols(first, count) = gramTimes(gram, units).leftCols(count);
  }
  return Eigen::SelfAdjointEigenSolver<MatrixXd>(whole, Eigen::EigenvaluesOnly).eigenvalues().reverse();
}

/// Block Lanczos from a random start, with thick restarts. It runs until the residuals prove the values, so a flat
/// spectrum costs passes and not accuracy. A block as wide as the number of values finds repeated ones too.
class BlockLanczos {
 public:
  BlockLanczos(const GramOperator& gram, Index width, Index blocks)
      : gram_(gram), width_(width), basis_(gram.size(), width * blocks), projected_(width * blocks, width * blocks) {}

  VectorXd leadingEigenvalues(Index count) {
    constexpr int kMostPasses = 500;
    RowMajorMatrix block = orthonormalised(RowMajorMatrix::Zero(gram_.size(), width_));
    for (int pass = 0; pass < kMostPasses; ++pass) {
      basis_.middleCols(used_, width_) = block;
      used_ += width_;
      block = gramTimes(gram_, block);
      const RowMajorMatrix overlaps = thinProduct(basis_.leftCols(used_), true, block);
      // The solver reads the lower triangle only.
      projected_.block(used_ - width_, 0, width_, used_) = overlaps.transpose();
      const Eigen::SelfAdjointEigenSolver<MatrixXd> ritz(MatrixXd(projected_.topLeftCorner(used_, used_)));
      const VectorXd values = ritz.eigenvalues().reverse();
      const MatrixXd vectors = ritz.eigenvectors().rowwise().reverse();

      block -= thinProduct(basis_.leftCols(used_), false, overlaps);
      const VectorXd residuals = residualsOf(block, vectors.block(used_ - width_, 0, width_, width_)).head(count);
      if (pass >= 2 && (residuals.array() <= 1e-3 * values.head(count).array() + 1e-14 * values[0]).all()) {
        return values;
      }
      block = orthonormalised(std::move(block));
      if (used_ == basis_.cols()) restart(values, vectors);
    }
    throw Error("The singular values did not settle in {} passes.", kMostPasses);
  }

 private:
  static VectorXd residualsOf(const MatrixXd& remainder, const RowMajorMatrix& lastCoordinates) {
    return thinProduct(remainder, false, lastCoordinates).colwise().norm();
  }

  /// Also against the basis. Random directions take the place of any that the block lacks.
  RowMajorMatrix orthonormalised(RowMajorMatrix block) {
    for (int round = 0; round < 3; ++round) {
      if (round > 0)
        block -= thinProduct(basis_.leftCols(used_), false, thinProduct(basis_.leftCols(used_), true, block));
      MatrixXd columns = block;
      bool isSettled = round > 0;
      for (Index j = 0; j < width_; ++j) {
        for (Index i = 0; i < j; ++i) columns.col(j) -= columns.col(i).dot(columns.col(j)) * columns.col(i);
        const double norm = columns.col(j).norm();
        isSettled = isSettled && norm > 0.5;
        if (norm < 1e-100 || (round > 0 && norm < 1e-6)) {
          for (Index i = 0; i < columns.rows(); ++i) columns(i, j) = noise_(random_);
        }
        columns.col(j).normalize();
      }
      block = columns;
      if (isSettled) break;
    }
    return block;
  }

  /// Keeps the better half of the basis.
  void restart(const VectorXd& values, const MatrixXd& vectors) {
    constexpr Index kRowsAtOnce = 256;
    used_ = (used_ / width_ + 1) / 2 * width_;
    const RowMajorMatrix kept = vectors.leftCols(used_);
    for (Index row = 0; row < basis_.rows(); row += kRowsAtOnce) {
      auto rows = basis_.middleRows(row, std::min(kRowsAtOnce, basis_.rows() - row));
      rows.leftCols(used_) = thinProduct(rows, false, kept);
    }
    projected_.topLeftCorner(used_, used_) = values.head(used_).asDiagonal();
  }

  const GramOperator& gram_;
  Index width_;
  MatrixXd basis_;
  MatrixXd projected_;
  Index used_ = 0;
  std::mt19937 random_;
  std::uniform_real_distribution<double> noise_{-1, 1};
};

VectorXd leadingEigenvalues(const GramOperator& gram, int count) {
  const int64_t width = roundUpToThinWidth(count);
  const int64_t size = gram.size();
  if (size <= (kMostBasisBlocks + 2) * width && 2 * size * size <= kMostNumbersHeld) return allEigenvalues(gram);
  const int64_t blocks = std::min(kMostBasisBlocks, kMostNumbersHeld / (size * width) - kWorkingBlocks);
  if (blocks < kFewestBasisBlocks) {
    const int64_t most = kMostNumbersHeld / size / (kFewestBasisBlocks + kWorkingBlocks);
    throw Error("At most {} singular values of a matrix this large fit in memory. Ask for fewer, or for a slice.",
                most / kThinWidthStep * kThinWidthStep);
  }
  return BlockLanczos(gram, width, blocks).leadingEigenvalues(count);
}

}  // namespace

double Spectrum::stableRank() const {
  return singularValues.empty() ? std::nan("") : std::pow(frobeniusNorm / singularValues.front(), 2);
}

double Spectrum::energyOfLeading(size_t count) const {
  double energy = 0;
  for (size_t i = 0; i < std::min(count, singularValues.size()); ++i) {
    energy += std::pow(singularValues[i] / frobeniusNorm, 2);
  }
  // The norm itself is known to a millionth.
  return energy > 1 - 2e-6 ? 1 : energy;
}

Spectrum spectrum(const TensorPtr& tensor, int count, Progress& progress) {
  if (tensor->rank() < 2) throw Error("Singular values need two axes or more, and it has {}.", tensor->rank());
  progress.expect(tensor->bytes());
  const Moments moments = statistics(*tensor, progress);
  if (moments.finite() < moments.count) {
    throw Error("It has no singular values, since {} not finite.",
                counted(moments.count - moments.finite(), "element is", "elements are"));
  }
  const TensorPtr matrix = flattenedToMatrix(tensor);
  count = static_cast<int>(std::min<int64_t>(count, std::ranges::min(matrix->shape())));
  Spectrum result{std::vector<double>(count), moments.l2()};
  if (moments.zeros == moments.count) return result;
  // The iteration takes fourth powers, which must stay well inside a double's range.
  const int exponent = std::clamp(std::ilogb(moments.largestMagnitude()), -1000, 1000);
  const double scale = std::abs(exponent) < 40 ? 1 : std::ldexp(1.0, -exponent);
  const VectorXd squares = leadingEigenvalues(GramOperator(matrix, scale, progress), count);
  for (int i = 0; i < count; ++i) result.singularValues[i] = std::sqrt(std::max(0.0, squares[i])) / scale;
  return result;
}

}  // namespace weighbridge
