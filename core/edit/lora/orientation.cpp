#include "core/edit/lora/orientation.h"

#include <re2/re2.h>

#include "core/analysis/roles.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/io/views.h"
#include "core/tensor/names.h"

namespace weighbridge::lora {
namespace {

/// `stored`, reshaped and then permuted to groups × rank × length.
std::shared_ptr<const Factor> factorFrom(const Part& stored, Shape shape, std::vector<int> axes) {
  return std::make_shared<Factor>(stored.name, permuted(reshaped(stored.tensor, std::move(shape)), std::move(axes)));
}

void requireFactorValues(const Part& part) {
  const Tensor& tensor = *part.tensor;
  if (const std::string why = whyNoValues(tensor); !why.empty()) {
    throw Error("{} cannot be read: {}.", inQuotes(part.name), why);
  }
  const DTypeInfo& type = info(tensor.dtype());
  if (type.kind != DTypeKind::Float || type.blockElements > 1 || tensor.rank() < 2 || tensor.count() == 0) {
    throw Error("{} is {} {}, and a factor is a floating-point matrix.", inQuotes(part.name), type.name,
                formatShape(tensor.shape()));
  }
}

/// GPT-2 keeps its matrices in Conv1D layers, as inputs × outputs. Other models use the same names for Linear ones.
Orientation orientationOfSquare(const AdapterConfig& config, const Entry& weight, const BaseFacts& base) {
  static const RE2 kConv1dName(R"((.*?)(?:(?:attn|crossattention|mlp)\.)?(?:c_attn|c_proj|c_fc|q_attn)\.weight)");
  static const RE2 kConv1dModel("gpt2|openai-gpt|imagegpt|decision_transformer|clvp");
  std::string block;
  if (!RE2::FullMatch(weight.name, kConv1dName, &block)) {
    const bool follows =
        config.setting("fan_in_fan_out") == true && base.modelType.empty() && !parentOf(weight.name).ends_with("_proj");
    return {follows, follows};
  }
  if (RE2::FullMatch(base.modelType, kConv1dModel)) return {true};
  // These neighbours have more outputs than inputs.
  for (const char* neighbour : {"attn.c_attn.weight", "mlp.c_fc.weight", "c_attn.weight", "c_fc.weight"}) {
    const Shape shape = base.shapeOf(block + neighbour);
    if (shape.size() == 2 && shape[0] != shape[1]) return {shape[0] < shape[1]};
  }
  return {base.modelType.empty(), base.modelType.empty()};
}

bool mayBeTransposed(const Module& module, const AdapterConfig& config, std::string_view weightName) {
  static const RE2 kConv1dLayer(R"((.*\.)?(c_attn|c_proj|c_fc|q_attn)\.weight)");
  // mlx-lm spells the factors of embeddings like any others.
  return module.dialect == Dialect::Mlx || config.setting("fan_in_fan_out") == true ||
         RE2::FullMatch(weightName, kConv1dLayer);
}

/// PEFT turned the factors of stacked experts round in 0.19, except for modules that say they are transposed.
Orientation orientationOfSquareExperts(const AdapterConfig& config, const Entry& weight, const BaseFacts& base) {
  if (!config.isFromNewerPeft() || base.modelType == "gpt_oss") return {true};
  throw Error("The experts of {} are square, so their factors fit either way round. Merge this adapter with PEFT.",
              inQuotes(weight.name));
}

}  // namespace

Update FactorPair::update(double scale, bool transposed) const {
  return {transposed ? a : b, transposed ? b : a, static_cast<float>(scale)};
}

bool FactorPair::fits(const Shape& weight, bool transposed) const {
  const int64_t rows = (transposed ? a : b)->length();
  const int64_t columns = (transposed ? b : a)->length();
  if (a->groups() > 1) return weight == Shape{a->groups(), rows, columns};
  return weight.size() >= 2 && weight[0] == rows && elementCount(weight) / rows == columns;
}

FactorPair factorsOf(const Module& module, int64_t experts) {
  if (!module.a || !module.b) throw Error("Factor {} is missing.", module.a ? "B" : "A");
  requireFactorValues(module.a);
  requireFactorValues(module.b);
  const Shape& a = module.a.tensor->shape();
  const Shape& b = module.b.tensor->shape();
  FactorPair pair;
  if (module.dialect == Dialect::Mlx && a.size() == 2 && b.size() == 2) {
    pair = {factorFrom(module.a, {1, a[0], a[1]}, {0, 2, 1}), factorFrom(module.b, {1, b[0], b[1]}, {0, 1, 2})};
  } else if (module.dialect == Dialect::Mlx && a.size() == 3 && b.size() == 3) {
    pair = {factorFrom(module.a, a, {0, 1, 2}), factorFrom(module.b, b, {0, 2, 1})};
  } else if (a[0] == b[1] && a[0] % experts == 0 && elementCount(b) == b[0] * b[1]) {
    // An expert has a run of A's rows, but every n-th of B's columns.
    const int64_t rank = a[0] / experts;
    pair = {factorFrom(module.a, {experts, rank, elementCount(a) / a[0]}, {0, 1, 2}),
            experts == 1 ? factorFrom(module.b, {1, b[0], rank}, {0, 2, 1})
                         : factorFrom(module.b, {b[0], rank, experts}, {2, 1, 0})};
  }
  if (!pair.a || pair.a->rank() != pair.b->rank() || pair.a->groups() != pair.b->groups()) {
    throw Error("{} ({}) and {} ({}) do not share a rank.{}", inQuotes(module.a.name), formatShape(a),
                inQuotes(module.b.name), formatShape(b),
                a.size() > 2 ? tr(" Grouped convolutions cannot be merged.") : "");
  }
  if (pair.rank() > kMaxLoraRank) {
    throw Error("{} has rank {}, and the limit is {}.", inQuotes(module.a.name), pair.rank(), kMaxLoraRank);
  }
  return pair;
}

Orientation orientationOf(const Module& module, const FactorPair& factors, const AdapterConfig& config,
                          const Entry& weight, const BaseFacts& base) {
  const Shape& shape = weight.tensor->shape();
  const Shape& shapeOfA = module.a.tensor->shape();
  const bool hasExperts = factors.a->groups() > 1;
  const bool bothAreKernels = !hasExperts && shapeOfA.size() > 2 && shape.size() > 2;
  const bool kernelsAgree =
      !bothAreKernels || std::equal(shapeOfA.begin() + 1, shapeOfA.end(), shape.begin() + 1, shape.end());
  const bool straight = !module.isEmbedding && kernelsAgree && factors.fits(shape, false);
  const bool mayTurn =
      module.isEmbedding ||
      (hasExperts ? module.dialect != Dialect::Mlx : shape.size() == 2 && mayBeTransposed(module, config, weight.name));
  const bool turned = mayTurn && factors.fits(shape, true);
  if (!straight && !turned) {
    throw Error("{} is {}, which the factors {} ({}) and {} ({}) do not fit. Was the adapter trained on this base?",
                inQuotes(weight.name), formatShape(shape), inQuotes(module.a.name), formatShape(shapeOfA),
                inQuotes(module.b.name), formatShape(module.b.tensor->shape()));
  }
  if (straight != turned) return {turned};
  if (hasExperts) return orientationOfSquareExperts(config, weight, base);
  if (module.dialect == Dialect::Mlx && isTokenEmbedding(parentOf(weight.name))) return {true};
  return orientationOfSquare(config, weight, base);
}

}  // namespace weighbridge::lora
