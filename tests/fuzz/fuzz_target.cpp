#include "tests/fuzz/fuzz_target.h"

#include <sys/mman.h>

#include <sstream>

#include "core/edit/evaluation.h"
#include "core/edit/pattern.h"
#include "core/export/export_plan.h"
#include "core/formats/open.h"
#include "core/io/descriptor.h"
#include "core/io/stored_tensor.h"
#include "core/io/values.h"

namespace weighbridge {
namespace {

void allowingErrors(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error&) {
    return;
  }
}

void readCorners(const Tensor& tensor) {
  Box box{Shape(tensor.rank()), rowMajorTile(tensor.shape(), 512)};
  std::vector<double> values(box.count());
  readValues(tensor, box, values.data());
  std::ranges::transform(tensor.shape(), box.extent, box.start.begin(), std::minus());
  readValues(tensor, box, values.data());
}

void tryReadingAndPlanning(const Checkpoint& checkpoint) {
  constexpr size_t kMostTensors = 64;
  Progress progress;
  for (const Entry& entry :
       std::span(checkpoint.entries()).first(std::min(kMostTensors, checkpoint.entries().size()))) {
    allowingErrors([&] { entry.tensor->verify(progress); });
    if (entry.tensor->count() > 0) allowingErrors([&] { readCorners(*entry.tensor); });
  }
  for (const MetadataEntry& entry : checkpoint.metadata()) abbreviate(*entry.value);
  for (const Format* format : allFormats()) planExport(checkpoint, {fmt::format("out{}", format->extensions.front())});
}

void tryWeightFile(std::string_view contents) {
  const Descriptor memory(::memfd_create("input", MFD_CLOEXEC));
  if (::write(memory.number(), contents.data(), contents.size()) != std::ssize(contents)) std::abort();
  tryReadingAndPlanning(openCheckpoint(fmt::format("/proc/self/fd/{}", memory.number())));
}

Checkpoint smallModel() {
  const BytesPtr bytes = bytesInMemory(std::string(512, '1'));
  const TensorPtr tied = storedTensor(DType::F32, {4, 6}, bytes, 0);
  return Checkpoint({.entries = {{"w", tied},
                                 {"head", tied},
                                 {"a.q", storedTensor(DType::BF16, {4, 2}, bytes, 0)},
                                 {"a.k", storedTensor(DType::BF16, {2, 2}, bytes, 0)},
                                 {"b", storedTensor(DType::I64, {2, 3, 2}, bytes, 0)},
                                 {"c", storedTensor(DType::Q8_0, {2, 32}, bytes, 0)},
                                 {"d", storedTensor(DType::F64, {}, bytes, 0)}}});
}

void tryRecipe(std::string_view text) {
  const Recipe recipe = parseRecipe(text, "The recipe");
  if (formatRecipe(parseRecipe(formatRecipe(recipe), "The saved recipe")) != formatRecipe(recipe)) std::abort();
  const auto openNothing = [](const Path& /*named*/) { return Path("/dev/null"); };
  Progress progress;
  tryReadingAndPlanning(evaluate({smallModel()}, withPathsChanged(recipe, openNothing), progress).result());
}

void tryPattern(const std::string& text) {
  std::istringstream stream(text);
  std::array<std::string, 4> lines;
  for (std::string& line : lines) std::getline(stream, line);
  const Pattern pattern(lines[1]);
  const auto captures = pattern.captures(lines[3]);
  if (captures.has_value() != pattern.matches(lines[3])) std::abort();
  if (captures) NameTemplate(lines[2], pattern).fill(*captures);
}

}  // namespace
}  // namespace weighbridge

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace weighbridge;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  // Keeps a corpus from drifting to the other parsers.
  static const char* const kRequiredStart = std::getenv("FUZZ_START");
  if (kRequiredStart && !input.starts_with(kRequiredStart)) return -1;
  allowingErrors([&] {
    if (input.starts_with("pattern\n")) return tryPattern(std::string(input));
    input.starts_with(R"({"version")") ? tryRecipe(input) : tryWeightFile(input);
  });
  return 0;
}
