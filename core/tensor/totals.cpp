#include "core/tensor/totals.h"

#include "core/base/text.h"

namespace weighbridge {
namespace {

std::string asFarAsKnown(const Totals& totals, const std::string& figure) {
  if (totals.unsized == 0) return figure;
  return totals.unsized + totals.aliases == totals.tensors ? "?" : "≥ " + figure;
}

}  // namespace

Totals Totals::of(const Tensor& tensor, bool isAlias) {
  if (isAlias) return {.tensors = 1, .aliases = 1};
  const bool isUnsized = tensor.dtype() == DType::Unknown && tensor.count() == 0;
  return {.tensors = 1, .parameters = tensor.count(), .bytes = tensor.bytes(), .unsized = isUnsized};
}

Totals& Totals::operator+=(const Totals& other) {
  tensors += other.tensors;
  aliases += other.aliases;
  parameters += other.parameters;
  bytes += other.bytes;
  unsized += other.unsized;
  return *this;
}

std::string Totals::parametersText() const {
  return asFarAsKnown(*this, formatCount(parameters));
}

std::string Totals::bytesText() const {
  return asFarAsKnown(*this, formatBytes(bytes));
}

}  // namespace weighbridge
