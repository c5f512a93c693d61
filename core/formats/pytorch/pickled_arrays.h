#pragma once

#include "core/formats/numpy/numpy_array.h"
#include "core/formats/pytorch/pickle.h"

namespace weighbridge {

/// A NumPy array or scalar inside a pickle.
struct PickledArray {
  NumpyArray array;
  /// Null for an array of Python objects, which are in `objects`.
  BytesPtr data;
  pickle::Value objects;
  /// How protocol 5 reorders the axes of an array in neither C nor Fortran order. Usually empty.
  std::vector<int> axes;
  bool isScalar = false;
};

bool isPickledArray(const pickle::Value& value);

/// Throws an Error that completes "cannot be read: …".
PickledArray pickledArrayOf(const pickle::Object& object, const pickle::Pickle& pickle);

/// The value of a scalar or of an array of text.
Json plainValueOf(const PickledArray& pickled);

/// A list of integers. Throws for anything else, and past the limit on axes.
Shape integersOf(const pickle::Value& list);

}  // namespace weighbridge
