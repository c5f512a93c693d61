#include "core/edit/lora/merge.h"

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/rounding.h"
#include "core/io/values.h"
#include "core/io/views.h"

namespace weighbridge::lora {

void requireChangeable(Edit& edit, int entry) {
  const std::string name = inQuotes(edit.draft.entries[entry].name);
  const DType dtype = edit.draft.entries[entry].tensor->dtype();
  const bool isOld = entry < std::ssize(edit.input.entries());
  const auto refusal = [&](std::string_view why) {
    return TensorsError(fmt::format("{} {}", name, why), isOld ? std::vector{entry} : std::vector<int>());
  };
  const QuantizedWeight* quantized = isOld ? edit.quantization().weightAt(entry) : nullptr;
  const bool isDecodable = info(dtype).kind == DTypeKind::Block || info(dtype).kind == DTypeKind::Float;
  if (quantized ? quantized->scale < 0 : !isDecodable) {
    throw refusal(tr("is packed ({}). Merge into the unquantized base instead.", nameOf(dtype)));
  }
  if (dtype == DType::F64) throw refusal(tr("is F64, and a merge works in F32. Cast it to F32 first."));
  if (quantized || (dtype != DType::F32 && dtype != DType::BF16 && dtype != DType::F16)) {
    throw refusal(tr("is quantized ({}). Cast it to BF16 or F32 first.", nameOf(dtype)));
  }
}

TensorPtr preciseMatrix(const TensorPtr& tensor, Shape shape) {
  TensorPtr precise = tensor->unrounded();
  if (!precise) precise = asFloat32(tensor);
  return precise->shape() == shape ? precise : reshaped(precise, std::move(shape));
}

TensorPtr storedLike(const Tensor& original, TensorPtr matrix) {
  if (matrix->shape() != original.shape()) matrix = reshaped(matrix, original.shape());
  return roundedResult(std::move(matrix), original.dtype());
}

}  // namespace weighbridge::lora
