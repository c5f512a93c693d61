#include "tests/support/decimal_comma.h"

#include <QDir>
#include <QLocale>
#include <QProcess>
#include <clocale>

namespace weighbridge::test {

DecimalCommaLocale::DecimalCommaLocale() {
  QDir().mkdir("locales");
  QProcess::execute("localedef", {"-i", "de_DE", "-f", "UTF-8", "locales/de_DE.UTF-8"});
  qputenv("LOCPATH", QFile::encodeName(QDir("locales").absolutePath()));
  qputenv("LC_ALL", "de_DE.UTF-8");
  std::setlocale(LC_ALL, "");
  QLocale::setDefault(QLocale::German);
}

DecimalCommaLocale::~DecimalCommaLocale() {
  qunsetenv("LOCPATH");
  qunsetenv("LC_ALL");
  std::setlocale(LC_ALL, "C.UTF-8");
  QLocale::setDefault(QLocale::c());
}

bool DecimalCommaLocale::isInForce() {
  return *std::localeconv()->decimal_point == ',';
}

}  // namespace weighbridge::test
