#include "core/base/json.h"

#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class JsonTest : public Test {
  Q_OBJECT

  static std::string randomDocument(std::mt19937& random, int depth) {
    static const Names kLeaves{"null", "true", "-3", "18446744073709551615", "2.5e-3", R"("é\n")", "[]", "{}"};
    if (depth == 0 || random() % 4 == 0) return kLeaves[random() % kLeaves.size()];
    const bool isObject = random() % 2 == 0;
    Names items(1 + random() % 5);
    for (std::string& item : items) {
      item = (isObject ? fmt::format(R"("k{}":)", random() % 5) : "") + randomDocument(random, depth - 1);
    }
    return isObject ? fmt::format("{{{}}}", fmt::join(items, ",")) : fmt::format("[{}]", fmt::join(items, ","));
  }

 private slots:
  void documentsComeOutAsTheLibraryParsesThem() {
    std::mt19937 random(1);
    for (int round = 0; round < 200; ++round) {
      const std::string text = randomDocument(random, 4);
      QCOMPARE(parseJson(text, "It").dump(), Json::parse(text).dump());
    }
  }

  void aClassifierMayHaveManyLabels() {
    Names labels(100'000);
    for (size_t i = 0; i < labels.size(); ++i) labels[i] = fmt::format(R"("{0}":"label {0}")", i);
    const Json parsed = parseJson(fmt::format("{{{}}}", fmt::join(labels, ",")), "It");
    QCOMPARE(parsed.size(), labels.size());
    QCOMPARE(plainText(member(parsed, "99999")), "label 99999");
  }
};

WEIGHBRIDGE_TEST(JsonTest)

}  // namespace weighbridge::test

#include "json_test.moc"
