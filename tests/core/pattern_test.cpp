#include "core/edit/pattern.h"

#include <random>

#include "tests/support/suite.h"

namespace weighbridge::test {

class PatternTest : public Test {
  Q_OBJECT

  static std::string renamed(const char* from, const char* to, std::string_view name) {
    const Pattern pattern(from);
    const NameTemplate target(to, pattern);
    const auto captures = pattern.captures(name);
    return captures ? target.fill(*captures) : "no match";
  }

 private slots:
  void matchesWholeNames() {
    QVERIFY(Pattern("model.*").matches("model.layers.0.weight"));
    QVERIFY(!Pattern("layers.*").matches("model.layers.0.weight"));
    QVERIFY(!Pattern("a.b").matches("axb"));
    QVERIFY(!Pattern("ab*ba").matches("aba"));
    QVERIFY(Pattern("*").matches("line\nbreak \xFF"));
  }

  void bracesStopAtDots() {
    QCOMPARE(renamed("layers.{n}.w", "l_{n}.w", "layers.10.w"), "l_10.w");
    QCOMPARE(renamed("layers.{n}.w", "l_{n}.w", "layers.1.sub.w"), "no match");
    QCOMPARE(renamed("{a}.{b}", "{b}.{a}.{b}", "x.y"), "y.x.y");
  }

  void starsAreGreedyAndFillInOrder() { QCOMPARE(renamed("*.*", "*/*", "a.b.c"), "a.b/c"); }

  void aRepeatedNameMatchesTheSameText() {
    QVERIFY(Pattern("{n}.x.{n}").matches("3.x.3"));
    QVERIFY(!Pattern("{n}.x.{n}").matches("3.x.4"));
  }

  void expressionsUseNumberedGroups() { QCOMPARE(renamed(R"(re:h\.(\d+)\.(.*))", R"(\2_\1)", "h.12.w"), "w_12"); }

  void mistakesAreNamed() {
    VERIFY_REFUSED("'a.{n'", Pattern("a.{n"));
    VERIFY_REFUSED("'re:('", Pattern("re:("));
    VERIFY_REFUSED("{m}", renamed("{n}", "{m}", "x"));
    VERIFY_REFUSED("does not fill", renamed("*", "*.*", "x"));
    VERIFY_REFUSED("no such group", renamed("re:(x)", R"(\2)", "x"));
  }

  void anEscapedNameStandsForItself() {
    std::mt19937 random(1);
    const std::string_view alphabet = "re:*{}\\.a";
    for (int round = 0; round < 500; ++round) {
      std::string name = round % 2 ? "re:" : "";
      for (int i = 0; i < 6; ++i) name += alphabet[random() % alphabet.size()];
      const std::string escaped = Pattern::escape(name);
      QCOMPARE(renamed(escaped.c_str(), escaped.c_str(), name), name);
      QVERIFY(!Pattern(escaped).matches(name + "a"));
    }
  }
};

WEIGHBRIDGE_TEST(PatternTest)

}  // namespace weighbridge::test

#include "pattern_test.moc"
