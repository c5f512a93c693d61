#pragma once

#include "tests/support/fixtures.h"

namespace weighbridge::test {

/// A and B of one module, as PEFT names them. Unless others are given, B · A is {{3, 6}, {4, 8}}.
inline NamedTensors loraPair(const std::string& module, TensorPtr a = floats({1, 2}, Shape{1, 2}),
                             TensorPtr b = floats({3, 4}, Shape{2, 1})) {
  return {{module + ".lora_A.weight", std::move(a)}, {module + ".lora_B.weight", std::move(b)}};
}

inline NamedTensors operator+(NamedTensors first, const NamedTensors& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

inline TensorPtr zeros(const Shape& shape) {
  return floats(std::vector<float>(elementCount(shape)), shape);
}

/// `settings` is the inside of adapter_config.json.
inline void writeAdapter(const NamedTensors& tensors, std::string_view settings = R"("lora_alpha": 1)",
                         const Path& folder = "adapter") {
  std::filesystem::remove_all(folder);
  writeSafetensors(folder / "adapter_model.safetensors", tensors);
  if (!settings.empty()) writeFile(folder / "adapter_config.json", fmt::format("{{{}}}", settings));
}

/// `fields` starts with a comma.
inline std::string mergeStep(std::string_view fields = {}, std::string_view adapter = "adapter") {
  return fmt::format(R"({{"op": "merge_lora", "adapter": "{}"{}}})", adapter, fields);
}

}  // namespace weighbridge::test
