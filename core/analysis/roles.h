#pragma once

#include <string_view>

// What a tensor is for, going by its name alone.
namespace weighbridge {

/// Within a layer, in the order that values flow through them.
enum class Role { Embedding, Norm, Attention, StateSpace, Convolution, Mlp, Experts, Head, Adapter, Optimizer, Other };

inline constexpr int kRoleCount = static_cast<int>(Role::Other) + 1;

Role roleOf(std::string_view name);
std::string nameOf(Role role);
/// Whether it lies under a key that says so, such as "optimizer.state.". Groups can be asked about too.
bool isOptimizerState(std::string_view name);

/// Running statistics, counters, masks and position tables: saved with the weights, but not learned.
bool isBuffer(std::string_view name, int rank);

/// A table with one row for each token of the vocabulary, on the input side.
bool isTokenEmbedding(std::string_view name);
/// The same on the output side.
bool isTokenHead(std::string_view name);

}  // namespace weighbridge
