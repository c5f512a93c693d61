#include "tests/core/samples.h"

#include <fmt/format.h>
#include <hwy/targets.h>

#include <random>

#include "core/kernels/encode.h"

namespace weighbridge::test {
namespace {

class Sampler {
 public:
  Sampler(int64_t count, unsigned seed) : count_(count), random_(seed) {}

  double normal() { return normal_(random_); }
  uint64_t bits() { return random_(); }
  double rarely(double rare, double usual) { return bits() % 1000 == 0 ? rare : usual; }

  template <class Element>
  void add(std::string_view title, DType dtype, const std::function<Element()>& draw) {
    std::vector<Element> elements(count_);
    std::ranges::generate(elements, draw);
    addBytes(title, dtype, {reinterpret_cast<const char*>(elements.data()), elements.size() * sizeof(Element)});
  }

  void addRounded(std::string_view title, DType dtype, const std::function<double()>& draw) {
    std::vector<double> values(count_);
    std::ranges::generate(values, draw);
    std::string bytes(bytesOf(dtype, count_), '\0');
    encode(dtype, values.data(), count_, reinterpret_cast<std::byte*>(bytes.data()));
    addBytes(title, dtype, std::move(bytes));
  }

  std::vector<Sample> samples;

 private:
  void addBytes(std::string_view title, DType dtype, std::string bytes) {
    Sample& sample = samples.emplace_back(fmt::format("{} {} {}", count_, title, nameOf(dtype)), dtype,
                                          std::move(bytes), std::vector<ExactValue>(count_));
    decode(dtype, sample.data(), count_, sample.values.data());
  }

  int64_t count_;
  std::mt19937_64 random_;
  std::normal_distribution<double> normal_;
};

}  // namespace

std::vector<Sample> hardSamples(int64_t count, unsigned seed) {
  Sampler s(count, seed);
  for (const DType dtype : {DType::F32, DType::BF16, DType::F16, DType::F8_E5M2, DType::F8_E4M3}) {
    s.addRounded("ordinary", dtype, [&] { return s.normal() * 0.02; });
    s.addRounded("sparse", dtype, [&] { return s.rarely(s.normal(), s.bits() % 2 ? 0.0 : -0.0); });
    s.addRounded("constant", dtype, [] { return 0.1; });
    s.addRounded("offset", dtype, [&] { return 100 + s.normal(); });
    s.addRounded("negative", dtype, [&] { return -0.5 - std::pow(s.normal(), 2); });
    s.addRounded("NaN among", dtype, [&] { return s.rarely(NAN, s.normal()); });
    s.addRounded("infinite among", dtype, [&] { return s.rarely(s.normal() * INFINITY, s.normal()); });
  }
  for (const DType dtype : {DType::F32, DType::BF16}) {
    for (const double scale : {1e-41, 1e-30, 1e-14, 1e17, 1e37}) {
      s.addRounded(fmt::to_string(scale), dtype, [&] { return s.normal() * scale; });
    }
    s.addRounded("outlying", dtype, [&] { return s.rarely(1e9, s.normal() * 1e-9); });
  }
  for (const double scale : {1e-315, 1e-300, 1e-160, 1.0, 1e160, 1e305}) {
    s.add<double>(fmt::to_string(scale), DType::F64, [&] { return s.normal() * scale; });
  }
  s.add<float>("far offset", DType::F32, [&] { return 1e6 + s.normal(); });
  s.add<double>("far offset", DType::F64, [&] { return 1e12 + s.normal(); });
  s.add<float>("only NaN", DType::F32, [] { return NAN; });
  s.add<float>("only zero", DType::F32, [] { return 0; });
  for (const DType dtype : {DType::U8, DType::I8, DType::F8_E4M3})
    s.add<uint8_t>("any", dtype, [&] { return s.bits(); });
  for (const DType dtype : {DType::I16, DType::F16}) s.add<uint16_t>("any", dtype, [&] { return s.bits(); });
  for (const DType dtype : {DType::I32, DType::U32}) s.add<uint32_t>("any", dtype, [&] { return s.bits(); });
  for (const DType dtype : {DType::I64, DType::U64}) s.add<uint64_t>("any", dtype, [&] { return s.bits(); });
  s.add<uint8_t>("offset", DType::U8, [&] { return s.rarely(254, 255); });
  s.add<int32_t>("far offset", DType::I32, [&] { return INT32_MAX - s.bits() % 50; });
  s.add<int32_t>("small", DType::I32, [&] { return static_cast<int32_t>(s.bits() % 5) - 2; });
  s.add<int64_t>("small", DType::I64, [&] { return s.bits() % 5; });
  s.add<std::complex<float>>("ordinary", DType::C64, [&] { return std::complex<float>(s.normal(), s.normal()); });
  s.add<std::complex<double>>("NaN among", DType::C128,
                              [&] { return std::complex<double>(s.normal() * 1e200, s.rarely(NAN, 1e199)); });
  return std::move(s.samples);
}

void onEveryInstructionSet(const std::function<void()>& check) {
  for (const auto target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    check();
  }
  hwy::SetSupportedTargetsForTest(0);
}

bool isWithin(long double actual, long double expected, long double fraction) {
  return actual == expected ||
         (std::isfinite(expected) && std::abs(actual - expected) <= fraction * std::abs(expected)) ||
         (std::isnan(actual) && std::isnan(expected));
}

}  // namespace weighbridge::test
