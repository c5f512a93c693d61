#include "core/analysis/matrix_profile.h"

#include <cmath>
#include <mutex>

#include "core/analysis/matrix.h"
#include "core/base/text.h"
#include "core/kernels/lines.h"

namespace weighbridge {
namespace {

LineProfile blankLines(int64_t count, int64_t length) {
  return {length, std::vector<double>(count), std::vector<int64_t>(count)};
}

}  // namespace

std::vector<int64_t> LineProfile::dead() const {
  std::vector<int64_t> lines;
  for (int64_t i = 0; i < std::ssize(zeros); ++i) {
    if (zeros[i] == length) lines.push_back(i);
  }
  return lines;
}

MatrixProfile matrixProfile(const Tensor& matrix, double nearZeroThreshold, Progress& progress) {
  const int64_t rows = matrix.shape()[0];
  const int64_t columns = matrix.shape()[1];
  if (rows + columns > kMaxProfileLines) {
    throw Error("It has {} rows and columns, and at most {} can be measured one by one.", formatExact(rows + columns),
                formatExact(kMaxProfileLines));
  }
  // The norms hold sums of squares until the end.
  MatrixProfile profile{blankLines(rows, columns), blankLines(columns, rows)};
  profile.groups = columns % 4 == 0 ? matrix.count() / 4 : 0;
  std::mutex mutex;
  forEachTile(matrix, Box::whole(matrix.shape()), progress, [&](const Box& tile) {
    LineProfile part = blankLines(tile.extent[1], tile.extent[0]);
    std::vector<RowTally> tallies;
    forEachRow<double>(matrix, tile, [&](int64_t /*row*/, std::span<const double> values) {
      tallies.push_back(tallyRow(values, nearZeroThreshold, part.norms.data(), part.zeros.data()));
    });
    const std::scoped_lock lock(mutex);
    for (int64_t i = 0; i < tile.extent[0]; ++i) {
      profile.rows.norms[tile.start[0] + i] += tallies[i].squares;
      profile.rows.zeros[tile.start[0] + i] += tallies[i].zeros;
      profile.zeros += tallies[i].zeros;
      profile.nearZeros += tallies[i].nearZeros;
      if (profile.groups > 0) profile.sparseGroups += tallies[i].sparseGroups;
    }
    for (int64_t i = 0; i < tile.extent[1]; ++i) {
      profile.columns.norms[tile.start[1] + i] += part.norms[i];
      profile.columns.zeros[tile.start[1] + i] += part.zeros[i];
    }
  });
  for (LineProfile* lines : {&profile.rows, &profile.columns}) {
    for (double& norm : lines->norms) norm = std::sqrt(norm);
  }
  return profile;
}

}  // namespace weighbridge
