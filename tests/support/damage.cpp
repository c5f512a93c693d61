#include "tests/support/damage.h"

#include "tests/support/fixtures.h"

namespace weighbridge::test {

Path formatFixture(const Path& name) {
  return dataFile("formats" / name);
}

Path alteredFixture(const Path& name, std::string_view from, std::string_view to) {
  std::string contents = readSmallFile(formatFixture(name));
  return writeFile(name, contents.replace(contents.find(from), from.size(), to));
}

Path writeHollowSafetensors(const Path& path, int64_t rows, int64_t columns) {
  const int64_t bytes = 2 * rows * columns;
  writeRawSafetensors(
      path, fmt::format(R"({{"w":{{"dtype":"BF16","shape":[{},{}],"data_offsets":[0,{}]}}}})", rows, columns, bytes));
  std::filesystem::resize_file(path, std::filesystem::file_size(path) + bytes);
  return path;
}

void verifyAll(const Checkpoint& checkpoint) {
  Progress progress;
  for (const Entry& entry : checkpoint.entries()) entry.tensor->verify(progress);
}

const char* cliProgram() {
  return CLI_PROGRAM;
}

}  // namespace weighbridge::test
