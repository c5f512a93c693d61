#pragma once

namespace weighbridge::test {

/// While it lives, this program and those it starts are in a German locale, which it compiles into the current folder.
class DecimalCommaLocale {
 public:
  DecimalCommaLocale();
  ~DecimalCommaLocale();
  DecimalCommaLocale(const DecimalCommaLocale&) = delete;
  DecimalCommaLocale& operator=(const DecimalCommaLocale&) = delete;

  /// Whether the C library now really writes a comma.
  static bool isInForce();
};

}  // namespace weighbridge::test
