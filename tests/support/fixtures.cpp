#include "tests/support/fixtures.h"

#include <QProcess>
#include <fstream>
#include <numeric>
#include <random>

#include "core/edit/evaluation.h"
#include "core/export/run_export.h"
#include "core/io/values.h"

namespace weighbridge::test {

TensorPtr floats(const std::vector<float>& values, std::optional<Shape> shape) {
  return tensorOf(DType::F32, values, std::move(shape));
}

TensorPtr counting(const Shape& shape) {
  std::vector<float> values(elementCount(shape));
  std::iota(values.begin(), values.end(), 0.0F);
  return floats(values, shape);
}

TensorPtr noise(const Shape& shape, unsigned seed, float deviation, float mean) {
  std::mt19937 random(seed);
  std::normal_distribution<float> normal(mean, deviation);
  std::vector<float> values(elementCount(shape));
  for (float& value : values) value = normal(random);
  return floats(values, shape);
}

Checkpoint checkpointOf(const NamedTensors& tensors, Json config) {
  Draft draft{.config = std::move(config)};
  for (const auto& [name, tensor] : tensors) {
    draft.entries.push_back({.name = name, .tensor = tensor, .sources = {static_cast<int>(draft.entries.size())}});
  }
  return Checkpoint(std::move(draft));
}

Checkpoint edited(const Checkpoint& checkpoint, std::string_view steps) {
  Progress progress;
  return applyRecipe(checkpoint, parseRecipe(fmt::format(R"({{"version": 1, "steps": [{}]}})", steps), "recipe"),
                     progress);
}

Values valuesOf(const Tensor& tensor) {
  Values values(tensor.count());
  readValues(tensor, Box::whole(tensor.shape()), values.data());
  return values;
}

Values valuesOf(const Checkpoint& checkpoint, std::string_view name) {
  const Entry* entry = checkpoint.find(name);
  return entry ? valuesOf(*entry->tensor) : Values();
}

std::string storedBytesOf(const Tensor& tensor) {
  std::string bytes(tensor.bytes(), '\0');
  tensor.readRange(0, tensor.count(), reinterpret_cast<std::byte*>(bytes.data()));
  return bytes;
}

Names namesOf(const Checkpoint& checkpoint) {
  Names names;
  for (const int index : checkpoint.naturalOrder()) names.push_back(checkpoint.entries()[index].name);
  return names;
}

Names codesOf(const Findings& findings) {
  Names codes;
  for (const Finding& finding : findings) codes.push_back(finding.code);
  std::ranges::sort(codes);
  return codes;
}

Path writeFile(const Path& path, std::string_view contents) {
  if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
  std::ofstream(path, std::ios::binary) << contents;
  return path;
}

Path writeRawSafetensors(const Path& path, std::string_view header, std::string_view data) {
  const uint64_t length = header.size();
  return writeFile(path,
                   std::string(reinterpret_cast<const char*>(&length), sizeof length).append(header).append(data));
}

Path writeSafetensors(const Path& path, const NamedTensors& tensors,
                      const std::map<std::string, std::string>& metadata) {
  Json header = Json::object();
  if (!metadata.empty()) header["__metadata__"] = metadata;
  std::string data;
  for (const auto& [name, tensor] : tensors) {
    header[name] = {{"dtype", nameOf(tensor->dtype())},
                    {"shape", tensor->shape()},
                    {"data_offsets", {data.size(), data.size() + tensor->bytes()}}};
    data += storedBytesOf(*tensor);
  }
  return writeRawSafetensors(path, header.dump(), data);
}

Names filesIn(const Path& folder) {
  Names names;
  for (const auto& entry : std::filesystem::directory_iterator(folder))
    names.push_back(entry.path().filename().string());
  std::ranges::sort(names);
  return names;
}

Path dataFile(const Path& name) {
  return Path(TEST_DATA_FOLDER) / name;
}

ExportPlan exported(const Checkpoint& checkpoint, const ExportOptions& options) {
  Progress progress;
  ExportPlan plan = planExport(checkpoint, options);
  runExport(plan, progress);
  return plan;
}

CliRun runCli(const Names& arguments) {
  QStringList words;
  for (const std::string& argument : arguments) words << QString::fromStdString(argument);
  QProcess process;
  process.start(CLI_PROGRAM, words);
  process.waitForFinished(-1);
  return {process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
          process.readAllStandardOutput().toStdString(), process.readAllStandardError().toStdString()};
}

}  // namespace weighbridge::test
