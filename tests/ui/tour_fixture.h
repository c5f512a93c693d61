#pragma once

#include "tests/ui/inspect_fixture.h"

namespace weighbridge::test {

/// Has the models "a" and "b", of which the second holds NaNs, and "adapter".
class TourFixture : public InspectFixture {
 protected:
  void setUp() override;

  /// Through the command list.
  void runCommand(const QString& words);
  /// Shows each page and dialog in turn.
  void visitEveryPage(const std::function<void(QWidget* root)>& check);
};

}  // namespace weighbridge::test
