// The linker takes this main from the library only for a suite that has none of its own.
#include <QCoreApplication>

#include "tests/support/suite.h"

int main(int argc, char** argv) {
  const QCoreApplication application(argc, argv);
  return weighbridge::test::runSuite(argc, argv);
}
