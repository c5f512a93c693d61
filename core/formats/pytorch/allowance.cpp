#include "core/formats/pytorch/allowance.h"

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace weighbridge::pickle {
namespace {

constexpr int64_t kUsualBytes = 150 << 20;
constexpr int64_t kBytesPerMember = 3 << 10;
/// A state dict takes about 30 for each tensor.
constexpr int64_t kMaxOpcodes = 60'000'000;
constexpr int64_t kFreeSteps = 2'000'000;

}  // namespace

Allowance::Allowance(std::string subject, int64_t members)
    : subject_(std::move(subject)),
      bytes_(std::max(kUsualBytes, members * kBytesPerMember)),
      bytesLeft_(bytes_),
      opcodesLeft_(kMaxOpcodes),
      stepsLeft_(kFreeSteps) {}

void Allowance::refuseMemory() const {
  throw Error("The pickle in {} needs more than {} of memory, which is the limit.", subject_, formatBytes(bytes_));
}

void Allowance::refuseOpcodes() const {
  throw Error("The pickle in {} has more than {} opcodes, which is the limit.", subject_, formatExact(kMaxOpcodes));
}

void Allowance::refuseSteps() const {
  throw Error("The pickle in {} refers to its own parts so often that listing them is past the limit.", subject_);
}

}  // namespace weighbridge::pickle
