#pragma once

// QCOMPARE asks whether a Json converts to qfloat16, which <QTest> only declares.
#include <QFloat16>
#include <QTest>
#include <functional>
#include <string>

#include "core/base/error.h"

namespace weighbridge::test {

bool registerTest(const char* sourceFile, QObject* (*create)());

/// Runs the test class of the file named by the first argument ("pattern_test"), or all of them. Each test function
/// starts in an empty temporary folder of its own.
int runSuite(int argc, char** argv);

/// The base of every test class.
class Test : public QObject {
  Q_OBJECT
 private slots:
  void init();
  void cleanup();

 protected:
  virtual void setUp() {}
  virtual void tearDown() {}
};

/// The message of the Error that `action` throws, or "no error".
std::string errorOf(const std::function<void()>& action);

/// `part` if the text contains it, and otherwise the whole text, for a failure to show.
std::string partOrWhole(std::string_view text, std::string_view part);

}  // namespace weighbridge::test

#define WEIGHBRIDGE_TEST(Class)                           \
  [[maybe_unused]] static const bool kRegistered##Class = \
      registerTest(__FILE__, []() -> QObject* { return new (Class); });

#define VERIFY_CONTAINS(text, part) \
  QCOMPARE(QString::fromStdString(partOrWhole(text, part)), QString::fromStdString(std::string(part)))

/// Checks that the statement is refused with a message that contains `part`.
#define VERIFY_REFUSED(part, ...) VERIFY_CONTAINS(errorOf([&] { __VA_ARGS__; }), part)

#define VERIFY_NEAR(actual, expected, margin)                                   \
  QVERIFY2(std::abs(static_cast<long double>(actual) - (expected)) <= (margin), \
           fmt::format("{} is not {}", static_cast<double>(actual), static_cast<double>(expected)).c_str())
