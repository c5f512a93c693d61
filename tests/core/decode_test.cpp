#include "core/kernels/decode.h"

#include "tests/core/samples.h"
#include "tests/support/fixtures.h"
#include "tests/support/suite.h"

namespace weighbridge::test {

class DecodeTest : public Test {
  Q_OBJECT

  enum class Specials { Ieee, AllOnesIsNaN, NegativeZeroIsNaN };
  struct Layout {
    DType dtype;
    int exponentBits;
    int mantissaBits;
    int bias;
    Specials specials;
  };

  static double valueByDefinition(const Layout& layout, int code) {
    const int mantissaSize = 1 << layout.mantissaBits;
    const int topExponent = (1 << layout.exponentBits) - 1;
    const int mantissa = code % mantissaSize;
    const int exponent = code / mantissaSize & topExponent;
    const double sign = code / mantissaSize > topExponent ? -1 : 1;
    if (layout.specials == Specials::Ieee && exponent == topExponent) return mantissa == 0 ? sign * INFINITY : NAN;
    if (layout.specials == Specials::AllOnesIsNaN && code % 128 == 127) return NAN;
    if (layout.specials == Specials::NegativeZeroIsNaN && code == 128) return NAN;
    const double fraction = static_cast<double>(mantissa) / mantissaSize;
    return sign *
           (exponent == 0 ? std::ldexp(fraction, 1 - layout.bias) : std::ldexp(1 + fraction, exponent - layout.bias));
  }

  /// From an odd address, and in two calls so that both end inside a vector.
  template <class Number>
  static std::vector<Number> allCodesDecoded(DType dtype) {
    const int width = info(dtype).blockBytes;
    const int count = 1 << 8 * width;
    std::vector<std::byte> bytes(1 + count * width);
    for (int code = 0; code < count; ++code) std::memcpy(&bytes[1 + code * width], &code, width);
    std::vector<Number> values(count);
    decode(dtype, &bytes[1], 7, values.data());
    decode(dtype, &bytes[1 + 7 * width], count - 7, &values[7]);
    return values;
  }

  static void checkEveryCode(DType dtype, const std::function<double(int)>& valueOf) {
    onEveryInstructionSet([&] {
      const auto singles = allCodesDecoded<float>(dtype);
      const auto doubles = allCodesDecoded<double>(dtype);
      for (int code = 0; code < std::ssize(singles); ++code) {
        const double expected = valueOf(code);
        const auto isRight = [&](double x) {
          return std::isnan(expected) ? std::isnan(x) : x == expected && std::signbit(x) == std::signbit(expected);
        };
        if (!isRight(singles[code]) || !isRight(doubles[code]))
          QFAIL(fmt::format("{} {:#x}", nameOf(dtype), code).c_str());
      }
    });
  }

 private slots:
  void everyFloatCodeHasTheValueOfItsDefinition() {
    for (const Layout& layout :
         {Layout{DType::F16, 5, 10, 15, Specials::Ieee}, Layout{DType::BF16, 8, 7, 127, Specials::Ieee},
          Layout{DType::F8_E5M2, 5, 2, 15, Specials::Ieee}, Layout{DType::F8_E4M3, 4, 3, 7, Specials::AllOnesIsNaN},
          Layout{DType::F8_E4M3FNUZ, 4, 3, 8, Specials::NegativeZeroIsNaN},
          Layout{DType::F8_E5M2FNUZ, 5, 2, 16, Specials::NegativeZeroIsNaN}}) {
      checkEveryCode(layout.dtype, [&](int code) { return valueByDefinition(layout, code); });
    }
    checkEveryCode(DType::F8_E8M0, [](int code) { return code == 255 ? NAN : std::pow(2.0, code - 127); });
  }

  void everyIntegerCodeHasItsValue() {
    checkEveryCode(DType::Bool, [](int code) { return code != 0; });
    checkEveryCode(DType::U8, [](int code) { return code; });
    checkEveryCode(DType::U16, [](int code) { return code; });
    checkEveryCode(DType::I8, [](int code) { return code < 128 ? code : code - 256; });
    checkEveryCode(DType::I16, [](int code) { return code < 32768 ? code : code - 65536; });
  }

  void wideElementsAreExactOnRequest() {
    const uint64_t bits = UINT64_MAX - 2;
    ExactValue value;
    decode(DType::U64, reinterpret_cast<const std::byte*>(&bits), 1, &value);
    QVERIFY(value == 0x1p64L - 3);
    decode(DType::I64, reinterpret_cast<const std::byte*>(&bits), 1, &value);
    QVERIFY(value == -3.0L);
  }

  void complexElementsGiveTheirMagnitude() {
    const Values values = valuesOf(*tensorOf<std::complex<float>>(DType::C64, {{3, -4}, {INFINITY, NAN}}));
    QCOMPARE(values[0], 5.0);
    QVERIFY(std::isnan(values[1]));
  }

  void aTypeThatIsOnlyCopiedIsRefused() {
    const std::byte packed{};
    std::array<float, 2> values{};
    VERIFY_REFUSED("F4", decode(DType::F4, &packed, 2, values.data()));
  }
};

WEIGHBRIDGE_TEST(DecodeTest)

}  // namespace weighbridge::test

#include "decode_test.moc"
