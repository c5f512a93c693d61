#include <numeric>

#include "core/base/translation.h"
#include "core/edit/edit.h"
#include "core/edit/splice.h"
#include "core/edit/steps/steps.h"
#include "core/io/views.h"

namespace weighbridge {
namespace {

std::vector<int> axisOrder(const Tensor& tensor, const Json& given) {
  std::vector<int> all(tensor.rank());
  std::iota(all.rbegin(), all.rend(), 0);
  if (given.is_null()) return all;
  std::vector<int> axes;
  for (const int64_t axis : given) axes.push_back(axisOf(tensor, axis));
  if (!std::ranges::is_permutation(axes, all)) {
    throw Error("it is {}, so 'axes' must name each of its {} axes once", formatShape(tensor.shape()), tensor.rank());
  }
  return axes;
}

void applyTranspose(Edit& edit) {
  edit.replaceTensors(edit.match("match"), [&](const Entry& entry) {
    return permuted(entry.tensor, axisOrder(*entry.tensor, edit.field("axes")));
  });
}

std::string summariseTranspose(const Step& step) {
  const Json& axes = fieldOf(step, "axes");
  return summariseMatch(step) + (axes.is_null() ? "" : tr(" to axes {}", formatIndex(axes.get<Shape>())));
}

Shape resolvedShape(const Tensor& tensor, const Shape& wanted) {
  Shape shape = wanted;
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    *open = 1;
    *open = tensor.count() / std::max<int64_t>(1, checkedElementCount(shape));
  }
  if (checkedElementCount(shape) != tensor.count()) {
    throw Error("it is {}, and its elements do not fill {}", formatShape(tensor.shape()), formatShape(wanted));
  }
  const int block = info(tensor.dtype()).blockElements;
  if (block > 1 && (shape.empty() || shape.back() % block != 0)) {
    throw Error("its rows must stay whole {} blocks of {} elements", nameOf(tensor.dtype()), block);
  }
  return shape;
}

void applyReshape(Edit& edit) {
  const auto wanted = edit.field("shape").get<Shape>();
  if (std::ranges::count(wanted, -1) > 1) throw Error("Only one size in 'shape' may be -1.");
  edit.replaceTensors(edit.match("match"),
                      [&](const Entry& entry) { return reshaped(entry.tensor, resolvedShape(*entry.tensor, wanted)); });
}

std::string summariseReshape(const Step& step) {
  return tr("{} to {}", summariseMatch(step), formatShape(fieldOf(step, "shape").get<Shape>()));
}

TensorPtr sliceOfRank(const TensorPtr& tensor, int axis, int64_t rank, int64_t ranks) {
  Box box = Box::whole(tensor->shape());
  if (box.extent[axis] % ranks != 0) {
    throw Error("{} along axis {} cannot be divided evenly among {} ranks", box.extent[axis], axis, ranks);
  }
  box.extent[axis] /= ranks;
  box.start[axis] = rank * box.extent[axis];
  return sliced(tensor, box);
}

void applyShard(Edit& edit) {
  const int64_t rank = edit.integer("rank");
  const int64_t ranks = edit.integer("of");
  if (rank < 0 || rank >= ranks) throw Error("There is no rank {} of {}; ranks count from 0.", rank, ranks);
  edit.replaceTensors(edit.match("match"), [&](const Entry& entry) {
    const int axis = axisOf(*entry.tensor, edit.integer("axis"));
    if (edit.field("parts").empty()) return sliceOfRank(entry.tensor, axis, rank, ranks);
    std::vector<TensorPtr> parts = splitInto(entry.tensor, axis, edit.field("parts").get<Shape>());
    for (TensorPtr& part : parts) part = sliceOfRank(part, axis, rank, ranks);
    return fused(std::move(parts), axis);
  });
}

std::string summariseShard(const Step& step) {
  return tr("Rank {} of {} along axis {}: {}", plainText(fieldOf(step, "rank")), plainText(fieldOf(step, "of")),
            plainText(fieldOf(step, "axis")), summariseMatch(step));
}

}  // namespace

const StepKind& transposeStep() {
  static const StepKind kKind{"transpose",
                              tr("Transpose"),
                              tr("Reorders the axes of the tensors that match; without an order, reverses them."),
                              {{"match", tr("Match"), FieldType::Patterns, "*.c_attn.weight"},
                               {"axes", tr("Axes"), FieldType::Integers, tr("reversed, or 0, 2, 1"), false}},
                              applyTranspose,
                              summariseTranspose};
  return kKind;
}

const StepKind& reshapeStep() {
  static const StepKind kKind{"reshape",
                              tr("Reshape"),
                              tr("Gives the same elements another shape. One size may be -1, for whatever is left."),
                              {{"match", tr("Match"), FieldType::Patterns, "*.conv1d.weight"},
                               {"shape", tr("Shape"), FieldType::Integers, "-1, 4"}},
                              applyReshape,
                              summariseReshape};
  return kKind;
}

const StepKind& shardStep() {
  static const StepKind kKind{"shard",
                              tr("Shard"),
                              tr("Takes one rank's equal slice of each match, or of each of its parts if it is fused."),
                              {{"match", tr("Match"), FieldType::Patterns, "*.o_proj.weight"},
                               {"axis", tr("Axis"), FieldType::Integer, "0"},
                               {"rank", tr("Rank"), FieldType::Integer, tr("from 0")},
                               {"of", tr("Of"), FieldType::Integer, tr("number of ranks")},
                               {"parts", tr("Parts"), FieldType::Integers, tr("sizes, if fused"), false}},
                              applyShard,
                              summariseShard};
  return kKind;
}

}  // namespace weighbridge
