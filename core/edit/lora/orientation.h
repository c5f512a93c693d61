#pragma once

#include <functional>

#include "core/edit/lora/adapter.h"
#include "core/edit/lora/factor.h"

// How the product of two factors lies on a weight.
namespace weighbridge::lora {

/// A module's factors, whatever way its dialect stores them.
struct FactorPair {
  /// Groups × rank × inputs.
  std::shared_ptr<const Factor> a;
  /// Groups × rank × outputs.
  std::shared_ptr<const Factor> b;

  int64_t rank() const { return a->rank(); }
  /// Outputs × inputs, or the transpose.
  Update update(double scale, bool transposed) const;
  /// Whether that update has the layout of the weight.
  bool fits(const Shape& weight, bool transposed) const;
};

/// `experts` is how many experts PEFT has folded into the factors' rank. Throws if A and B do not go together.
FactorPair factorsOf(const Module& module, int64_t experts = 1);

struct Orientation {
  /// Whether the weight is stored as inputs × outputs.
  bool transposed = false;
  /// Set where nothing but a name or a flag speaks for it.
  bool isAssumed = false;
};

/// What tells how a square weight is stored.
struct BaseFacts {
  /// From config.json; empty if there is none.
  std::string modelType;
  /// Empty for a name that the base does not have.
  std::function<Shape(std::string_view name)> shapeOf;
};

/// Throws an Error that gives all three shapes if the factors do not fit the weight.
Orientation orientationOf(const Module& module, const FactorPair& factors, const AdapterConfig& config,
                          const Entry& weight, const BaseFacts& base);

}  // namespace weighbridge::lora
