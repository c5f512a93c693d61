#include "tests/support/suite.h"

#include <QDir>
#include <QTemporaryDir>
#include <filesystem>
#include <map>
#include <optional>

namespace weighbridge::test {
namespace {

std::map<std::string, QObject* (*)()>& registeredTests() {
  static std::map<std::string, QObject* (*)()> tests;
  return tests;
}

std::optional<QTemporaryDir> workingFolder;

}  // namespace

bool registerTest(const char* sourceFile, QObject* (*create)()) {
  return registeredTests().emplace(std::filesystem::path(sourceFile).stem().string(), create).second;
}

int runSuite(int argc, char** argv) {
  const bool named = argc > 1 && registeredTests().contains(argv[1]);
  int failures = 0;
  for (const auto& [name, create] : registeredTests()) {
    if (named && name != argv[1]) continue;
    const std::unique_ptr<QObject> test(create());
    failures += QTest::qExec(test.get(), argc - named, argv + named);
  }
  return failures > 0;
}

void Test::init() {
  QVERIFY(QDir::setCurrent(workingFolder.emplace().path()));
  setUp();
}

void Test::cleanup() {
  tearDown();
  QDir::setCurrent(QDir::tempPath());
  workingFolder.reset();
}

std::string partOrWhole(std::string_view text, std::string_view part) {
  return std::string(text.find(part) == std::string_view::npos ? text : part);
}

std::string errorOf(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace weighbridge::test
