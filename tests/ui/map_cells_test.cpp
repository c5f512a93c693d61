#include "ui/plots/map_cells.h"

#include "tests/support/suite.h"

namespace weighbridge::test {

class MapCellsTest : public Test {
  Q_OBJECT

  static double placeAmong(double value, const std::vector<double>& values) {
    std::vector<ui::MapCell> cells;
    std::ranges::transform(values, std::back_inserter(cells), ui::MapCell::of);
    return ui::CellSpread(cells).placeOf(value);
  }

 private slots:
  void oneTinyValueLeavesTheScaleLinear() { QCOMPARE(placeAmong(501, {1, 501, 800, 1001}), 0.5); }
  void oneHugeValueMakesItLogarithmic() { QCOMPARE(placeAmong(100, {1, 10, 100, 10'000}), 0.5); }
};

WEIGHBRIDGE_TEST(MapCellsTest)

}  // namespace weighbridge::test

#include "map_cells_test.moc"
