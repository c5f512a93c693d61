#include "tests/fuzz/fuzz_target.h"

#include <sys/mman.h>

#include <sstream>

#include "core/edit/pattern.h"
#include "core/edit/recipe.h"
#include "core/export/export_plan.h"
#include "core/formats/open.h"
#include "core/io/descriptor.h"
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

void tryWeightFile(std::string_view contents) {
  constexpr size_t kMostTensors = 64;
  const Descriptor memory(::memfd_create("input", MFD_CLOEXEC));
  if (::write(memory.number(), contents.data(), contents.size()) != std::ssize(contents)) std::abort();
  const Checkpoint checkpoint = openCheckpoint(fmt::format("/proc/self/fd/{}", memory.number()));
  Progress progress;
  for (const Entry& entry :
       std::span(checkpoint.entries()).first(std::min(kMostTensors, checkpoint.entries().size()))) {
    allowingErrors([&] { entry.tensor->verify(progress); });
    if (entry.tensor->count() > 0) allowingErrors([&] { readCorners(*entry.tensor); });
  }
  for (const MetadataEntry& entry : checkpoint.metadata()) abbreviate(*entry.value);
  for (const Format* format : allFormats()) planExport(checkpoint, {fmt::format("out{}", format->extensions.front())});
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
  allowingErrors([&] {
    if (input.starts_with("pattern\n")) return tryPattern(std::string(input));
    if (!input.starts_with(R"({"version")")) return tryWeightFile(input);
    formatRecipe(parseRecipe(input, "The recipe"));
  });
  return 0;
}
