#include "core/formats/pytorch/pickled_arrays.h"

#include <numeric>

#include "core/io/values.h"

namespace weighbridge {
namespace {

constexpr std::string_view kArrayMaker = "numpy.core.multiarray._reconstruct";
constexpr std::string_view kBufferMaker = "numpy.core.numeric._frombuffer";
constexpr std::string_view kScalarMaker = "numpy.core.multiarray.scalar";

NumpyType pickledTypeOf(const pickle::Value& dtype) {
  using namespace pickle;
  if (makerOf(dtype) != "numpy.dtype") throw Error("its NumPy type is of an unknown kind");
  const Object& object = *as<Object>(dtype);
  // ml_dtypes gives a class where NumPy gives a code, so here a void is only a void.
  std::string_view code = wordOf(itemAt(object.arguments, 0));
  if (code.starts_with('V')) code = "[";
  code.remove_prefix(code.rfind('.') + 1);
  return parseNumpyType((wordOf(itemAt(object.state, 1)) == ">" ? ">" : "<") + std::string(code));
}

std::vector<int> axisOrderOf(const pickle::Value& list, size_t rank) {
  const Shape order = integersOf(list);
  Shape axes(rank);
  std::iota(axes.begin(), axes.end(), 0);
  if (!std::ranges::is_permutation(order, axes)) throw Error("its axis order is garbled");
  return {order.begin(), order.end()};
}

}  // namespace

bool isPickledArray(const pickle::Value& value) {
  const std::string_view maker = pickle::makerOf(value);
  return maker == kArrayMaker || maker == kBufferMaker || maker == kScalarMaker;
}

PickledArray pickledArrayOf(const pickle::Object& object, const pickle::Pickle& pickle) {
  using namespace pickle;
  const Value& arguments = object.arguments;
  PickledArray pickled{.isScalar = globalOf(object.callable) == kScalarMaker};
  Value data;
  if (pickled.isScalar) {
    pickled.array = {pickledTypeOf(itemAt(arguments, 0))};
    data = itemAt(arguments, 1);
  } else if (globalOf(object.callable) == kBufferMaker) {
    const std::string_view order = wordOf(itemAt(arguments, 3));
    pickled.array = {pickledTypeOf(itemAt(arguments, 1)), integersOf(itemAt(arguments, 2)), order == "F"};
    if (order == "K") pickled.axes = axisOrderOf(itemAt(arguments, 4), pickled.array.shape.size());
    data = itemAt(arguments, 0);
  } else {
    const Value& state = object.state;
    if (itemsOf(state).size() != 5) throw Error("it is a NumPy array of a special kind, such as a masked one");
    const bool isFortran = itemAt(state, 3) == Value(true) || integerOf(itemAt(state, 3)) == 1;
    pickled.array = {pickledTypeOf(itemAt(state, 2)), integersOf(itemAt(state, 1)), isFortran};
    data = itemAt(state, 4);
  }
  if (!as<Text>(data)) {
    pickled.objects = data;
    return pickled;
  }
  if (!pickled.array.type.problem.empty()) throw Error("{}", pickled.array.type.problem);
  pickled.data = pickle.bytesOf(*as<Text>(data), pickled.array.bytes());
  if (pickled.data->size() != pickled.array.bytes()) throw Error("its bytes do not match its shape");
  return pickled;
}

Json plainValueOf(const PickledArray& pickled) {
  if (pickled.array.isText()) return textOfArray(pickled.array, *pickled.data);
  const DType dtype = pickled.array.type.dtype;
  ExactValue value;
  readValues(*tensorOfArray(pickled.array, pickled.data), Box(), &value);
  if (dtype == DType::Bool) return value.real() != 0;
  if (dtype == DType::U64) return static_cast<uint64_t>(value.real());
  if (info(dtype).kind == DTypeKind::Integer) return static_cast<int64_t>(value.real());
  if (info(dtype).kind == DTypeKind::Float) return static_cast<double>(value.real());
  return fmt::format("({}{:+}j)", static_cast<double>(value.real()), static_cast<double>(value.imag()));
}

Shape integersOf(const pickle::Value& list) {
  const std::span<const pickle::Value> items = pickle::itemsOf(list);
  if (items.size() > kMaxRank) throw Error("it has {} axes, and the limit is {}", items.size(), kMaxRank);
  if (!pickle::as<pickle::List>(list) ||
      !std::ranges::all_of(items, [](auto& item) { return pickle::integerOf(item).has_value(); })) {
    throw Error("its shape or strides are not lists of integers");
  }
  Shape integers;
  for (const pickle::Value& item : items) integers.push_back(*pickle::integerOf(item));
  return integers;
}

}  // namespace weighbridge
