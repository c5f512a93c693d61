#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/analysis/spectrum.h"
#include "core/edit/lora/orientation.h"

// What can be said about an adapter without its base.
namespace weighbridge::lora {

/// With the rank itself, the alpha that is most often trained with.
inline constexpr int kUsualAlpha = 32;

struct ModuleOverview {
  Module module;
  /// Why the factors make no update; if so, the rest is empty.
  std::string problem;
  FactorPair factors;
  /// Nothing where the adapter does not say; `update` then has scale 1.
  std::optional<Scale> scale;
  /// The lazy F32 matrix scale · B · A; for an embedding, its transpose.
  TensorPtr update;
};

struct Overview {
  std::string title;
  Dialect dialect = Dialect::Peft;
  /// What its config says it was trained on.
  std::string baseModel;
  std::vector<ModuleOverview> modules;
  /// Names of the tensors that are no part of a module.
  std::vector<std::string> otherTensors;
  /// Why it cannot be merged; empty if nothing is known against it.
  std::string problem;
  /// "rank 16 · scale 2 (adapter_config.json)"
  std::string summary;
  /// The rank of the first module whose scale is unknown, or 0.
  int64_t rankNeedingAlpha = 0;
  /// Whether the adapted weights were saved in the same file.
  bool holdsItsBase = false;
};

/// Reads the config and any stored alphas, and no factors.
Overview overviewOf(const Checkpoint& adapter);

/// All singular values of the module's update, largest first. They come from the two factors, so their cost does not
/// depend on the size of the product. Advances by the factors' bytes.
Spectrum spectrumOf(const ModuleOverview& module, Progress& progress);

/// Whether the factor that training starts at zero still is. Stops at the first value that is not.
bool isUntrained(const Module& module, Progress& progress);

/// "rank 16 · scale 2 (adapter_config.json)", with ranges where modules differ.
std::string describeScales(const std::vector<int64_t>& ranks, const std::vector<Scale>& scales);

}  // namespace weighbridge::lora
