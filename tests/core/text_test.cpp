#include "core/base/text.h"

#include <random>

#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class TextTest : public Test {
  Q_OBJECT

 private slots:
  void namesSortAsPeopleCount() {
    const Names ordered{"",    "a",   "a.2.w", "a.02.w", "a.10", "a.10.b", "a.99999999999999999999",
                        "a.b", "a-b", "a_b",   "b1",     "b10"};
    for (size_t i = 0; i < ordered.size(); ++i) {
      for (size_t j = 0; j < ordered.size(); ++j) QCOMPARE(naturalLess(ordered[i], ordered[j]), i < j);
    }
  }

  void naturalOrderIsTotal() {
    std::mt19937 random(1);
    Names names(400);
    for (std::string& name : names) {
      for (size_t length = random() % 6; length > 0; --length) name += "0019.-a\xE9"[random() % 8];
    }
    std::ranges::stable_sort(names, naturalLess);
    for (size_t i = 0; i < names.size(); ++i) {
      for (size_t j = i + 1; j < names.size(); ++j) {
        QVERIFY(naturalLess(names[i], names[j]) == (names[i] != names[j]) && !naturalLess(names[j], names[i]));
      }
    }
  }

  void countsAndSizesRoundIntoTheNextUnit() {
    QCOMPARE(formatExact(-123'456), "-123,456");
    QCOMPARE(formatCount(99'999), "99,999");
    QCOMPARE(formatCount(11'534'336), "11.5 M");
    QCOMPARE(formatCount(999'999), "1.00 M");
    QCOMPARE(formatBytes(512), "512 B");
    QCOMPARE(formatBytes(10 * 1024 - 1), "10.0 KiB");
    QCOMPARE(formatBytes(3LL << 29), "1.50 GiB");
  }

  void valuesKeepTheirSignificantDigits() {
    QCOMPARE(formatValue(0.018312), "0.0183");
    QCOMPARE(formatValue(3.1e-6), "3.1e-6");
    QCOMPARE(formatValue(65504), "65504");
    QCOMPARE(formatValue(-2e30), "-2e30");
    QCOMPARE(formatValue(NAN) + formatValue(-INFINITY), "NaN-Inf");
    QCOMPARE(formatChange(0.0841), "8.41%");
    QCOMPARE(formatChange(1.2e-5), "0.0012%");
  }

  void onlyNoneAndAllAreRoundShares() {
    QCOMPARE(formatShare(0), "0%");
    QCOMPARE(formatShare(1e-12), "<0.1%");
    QCOMPARE(formatShare(0.3456), "34.6%");
    QCOMPARE(formatShare(1 - 1e-12), ">99.9%");
    QCOMPARE(formatShare(1), "100%");
  }

  void listsAndPluralsReadAsEnglish() {
    QCOMPARE(listSome(Names{"a", "b", "c"}), "'a', 'b' and 'c'");
    QCOMPARE(listSome(Names{"a", "b", "c"}, 1), "'a' and 2 more");
    QCOMPARE(counted(1, "tensor"), "1 tensor");
    QCOMPARE(counted(1024, "alias", "aliases"), "1,024 aliases");
    QVERIFY(inQuotes(std::string(9000, 'x')).size() < 400);
  }

  void sizesAreDecimalOrBinary() {
    QCOMPARE(parseByteSize("5GB"), 5'000'000'000);
    QCOMPARE(parseByteSize("1.5 kib"), 1536);
    QCOMPARE(parseByteSize("12"), 12);
    for (const char* text : {"", "GB", "0", "-1GB", "5 bananas", "nan", "1e30TB"})
      VERIFY_REFUSED("not a size", parseByteSize(text));
  }

  void controlsAreSpelledOut() {
    QCOMPARE(escapeControls("a\n\x1b[0m\xC2\x9B"), R"(a\n\x1b[0m\u009b)");
    QCOMPARE(escapeControls(std::string{'\xE2', '\x80', '\xAE'}), "\\u202e");
    QCOMPARE(escapeControls("\x9B[2J\xE2\x80!\xC0\x9B"), R"(\x9b[2J\xe2\x80!\xc0\x9b)");
    QCOMPARE(escapeControls("é × 重み…"), "é × 重み…");
  }

  void dtypesAreKnownByAnySpelling() {
    QVERIFY(parseDType("torch.BFloat16") == DType::BF16);
    QVERIFY(parseDType("half") == DType::F16);
    QVERIFY(!parseDType("") && !parseDType("fp16 half") && !dtypeNamed("f16"));
  }
};

WEIGHBRIDGE_TEST(TextTest)

}  // namespace weighbridge::test

#include "text_test.moc"
