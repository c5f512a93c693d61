#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/edit/recipe.h"
#include "core/export/export_plan.h"
#include "core/io/stored_tensor.h"

namespace weighbridge::test {

using Names = std::vector<std::string>;
using Values = std::vector<double>;
using NamedTensors = std::vector<std::pair<std::string, TensorPtr>>;

/// A tensor in memory with exactly these bytes. Without a shape it is a vector.
template <class Element>
TensorPtr tensorOf(DType dtype, const std::vector<Element>& elements, std::optional<Shape> shape = {}) {
  std::string bytes(reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element));
  return storedTensor(dtype, std::move(shape).value_or(Shape{std::ssize(elements)}), bytesInMemory(std::move(bytes)),
                      0);
}
TensorPtr floats(const std::vector<float>& values, std::optional<Shape> shape = {});
/// F32 elements 0, 1, 2, …
TensorPtr counting(const Shape& shape);
/// Seeded F32 noise.
TensorPtr noise(const Shape& shape, unsigned seed, float deviation = 1, float mean = 0);

/// Entries that are given the same tensor are tied.
Checkpoint checkpointOf(const NamedTensors& tensors, Json config = {});
/// `steps` is the inside of a recipe's JSON list.
Checkpoint edited(const Checkpoint& checkpoint, std::string_view steps);

Values valuesOf(const Tensor& tensor);
Values valuesOf(const Checkpoint& checkpoint, std::string_view name);
std::string storedBytesOf(const Tensor& tensor);
/// In natural order.
Names namesOf(const Checkpoint& checkpoint);
/// Sorted.
Names codesOf(const Findings& findings);

/// Folders on the way are created.
Path writeFile(const Path& path, std::string_view contents);
/// Written by hand from the format's description, not by the code under test.
Path writeRawSafetensors(const Path& path, std::string_view header, std::string_view data = {});
Path writeSafetensors(const Path& path, const NamedTensors& tensors,
                      const std::map<std::string, std::string>& metadata = {});
/// Sorted, hidden ones included.
Names filesIn(const Path& folder);
/// A file under tests/data.
Path dataFile(const Path& name);

ExportPlan exported(const Checkpoint& checkpoint, const ExportOptions& options);

struct CliRun {
  int exitCode;
  std::string out;
  std::string err;

  Json json() const { return Json::parse(out); }
};
CliRun runCli(const Names& arguments);

}  // namespace weighbridge::test
