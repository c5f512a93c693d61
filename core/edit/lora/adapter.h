#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/base/translation.h"
#include "core/edit/lora/adapter_config.h"
#include "core/edit/lora/keys.h"
#include "core/tensor/checkpoint.h"

namespace weighbridge::lora {

inline constexpr int64_t kMaxLoraRank = 8192;
/// Scale::source where a dialect does without an alpha.
inline std::string noAlphaSource() {
  return tr("no alpha in the file");
}

/// A tensor of the adapter, or none.
struct Part {
  std::string name;
  TensorPtr tensor;

  explicit operator bool() const { return tensor != nullptr; }
};

/// What an adapter holds for one module of the base.
struct Module {
  std::string path;
  Dialect dialect = Dialect::Peft;
  bool isEmbedding = false;
  Part a;
  Part b;
  Part biasOfB;
  Part alpha;
  Part magnitude;
};

/// A tensor that takes the place of the base's, or of some of its rows.
struct Replacement {
  KeyRole role;
  /// The tensor's name in the model; for token rows, the module's.
  std::string path;
  Part part;
};

/// An adapter as its files describe it, before any base is known.
struct Adapter {
  std::string title;
  Dialect dialect = Dialect::Peft;
  /// In natural order.
  std::vector<Module> modules;
  std::vector<Replacement> replacements;
  /// By the prefix of the modules each is for: diffusers keeps one for each component.
  std::vector<std::pair<std::string, AdapterConfig>> configs;
  /// Why it cannot be merged into any base; empty if nothing is known against it.
  std::string problem;

  /// An empty config if there is none.
  const AdapterConfig& configFor(std::string_view path) const;
  /// The paths that its config may know a module by. `target` is the module's path in the base, if that is known.
  ModulePaths pathsOf(const Module& module, std::string_view target = {}) const;
  /// Nothing where neither the adapter nor `alpha` says. Reads the module's alpha, if it stores one.
  std::optional<Scale> scaleOf(const Module& module, const ModulePaths& paths, int64_t rank,
                               std::optional<double> alpha) const;
};

/// Whether any name is that of a LoRA factor.
bool holdsFactors(const Checkpoint& checkpoint);

/// Pairs the checkpoint's factors, and reads the config that lies beside its file or in its metadata.
Adapter readAdapter(const Checkpoint& checkpoint);

/// Like openCheckpoint, but of a folder it opens the adapter's file whatever else is there.
Checkpoint openAdapterFile(const Path& path);

}  // namespace weighbridge::lora
