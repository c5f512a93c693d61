#pragma once

#include <string>
#include <string_view>
#include <vector>

// What the name of a tensor in an adapter says about it.
namespace weighbridge::lora {

enum class Dialect { Peft, Kohya, Diffusers, Mlx };

std::string_view nameOf(Dialect dialect);

enum class KeyRole {
  /// A, or "down".
  FactorA,
  /// B, or "up".
  FactorB,
  BiasOfB,
  Alpha,
  Magnitude,
  TokenRows,
  /// A copy of a tensor of the base, which names tied to it share.
  BaseCopy,
  /// A trained tensor that PEFT keeps apart from the base's.
  TrainedCopy,
  /// A tensor under its name in the model.
  Plain,
};

struct Key {
  KeyRole role = KeyRole::Plain;
  /// The module's path, or for copies and plain tensors the tensor's name. PEFT's wrappers are removed.
  std::string path;
  /// As far as one key tells: PEFT and diffusers spell factors alike.
  Dialect dialect = Dialect::Peft;
  bool isEmbedding = false;
  /// PEFT's name for the adapter, such as "default", where it was saved.
  std::string adapterName;
};

Key parseKey(std::string_view name);
bool isFactorName(std::string_view name);

/// "LoHa", "IA³" and so on, for a tensor of another kind of adapter; otherwise empty.
std::string_view otherAdapterKind(std::string_view name);

/// Whether the path starts with a component of a diffusion pipeline.
bool isInPipelineComponent(std::string_view path);

}  // namespace weighbridge::lora
