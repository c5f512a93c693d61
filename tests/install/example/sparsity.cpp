// Prints the share of zeros in each tensor of a checkpoint.
#include "core/analysis/statistics.h"
#include "core/base/text.h"
#include "core/formats/open.h"

int main(int argc, char** argv) try {
  if (argc != 2) return 2;
  const weighbridge::Checkpoint checkpoint = weighbridge::openCheckpoint(argv[1]);
  weighbridge::Progress progress;
  for (const weighbridge::Entry& entry : checkpoint.entries()) {
    const weighbridge::Moments moments = weighbridge::statistics(*entry.tensor, progress);
    fmt::print("{}: {} zeros\n", weighbridge::escapeControls(entry.name), weighbridge::formatShare(moments.sparsity()));
  }
} catch (const weighbridge::Error& error) {
  fmt::print(stderr, "{}\n", weighbridge::escapeControls(error.what()));
  return 2;
}
