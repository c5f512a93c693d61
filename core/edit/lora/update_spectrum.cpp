#include <Eigen/Eigenvalues>
#include <numeric>

#include "core/edit/lora/overview.h"
#include "core/io/values.h"

namespace weighbridge::lora {
namespace {

/// F · Fᵀ for one group's rank × length matrix F.
Eigen::MatrixXd gramOf(const Factor& factor, int64_t group, Progress& progress) {
  Eigen::MatrixXd gram = Eigen::MatrixXd::Zero(factor.rank(), factor.rank());
  Eigen::MatrixXd transposed;
  for (int64_t first = 0; first < factor.length(); first += Factor::kPanelWidth) {
    transposed.resize(std::min(Factor::kPanelWidth, factor.length() - first), factor.rank());
    readValues(*factor.values(), {{group, 0, first}, {1, factor.rank(), transposed.rows()}}, transposed.data());
    gram.noalias() += transposed.transpose() * transposed;
    progress.advance(bytesOf(factor.values()->dtype(), transposed.size()));
  }
  if (!gram.allFinite()) throw Error("A factor holds NaN or infinity.");
  return gram;
}

}  // namespace

Spectrum spectrumOf(const ModuleOverview& module, Progress& progress) {
  if (!module.update) throw Error("{}", module.problem);
  const FactorPair& factors = module.factors;
  if (factors.rank() > kMaxSingularValues) throw Error("Spectra are computed up to rank {}.", kMaxSingularValues);
  const double scale = std::abs(module.scale ? module.scale->value : 1);
  std::vector<double> values;
  for (int64_t group = 0; group < factors.a->groups(); ++group) {
    // With A·Aᵀ = R·Rᵀ, the squared singular values of B·A are the eigenvalues of Rᵀ·BᵀB·R.
    Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(gramOf(*factors.a, group, progress));
    const Eigen::MatrixXd root = solver.eigenvectors() * solver.eigenvalues().cwiseMax(0).cwiseSqrt().asDiagonal();
    const Eigen::MatrixXd inner = root.transpose() * gramOf(*factors.b, group, progress) * root;
    for (const double square : solver.compute(inner, Eigen::EigenvaluesOnly).eigenvalues()) {
      values.push_back(scale * std::sqrt(std::max(0.0, square)));
    }
  }
  std::ranges::sort(values, std::greater());
  const double norm = std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
  return {std::move(values), norm};
}

}  // namespace weighbridge::lora
