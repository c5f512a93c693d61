#pragma once

#include <cstdint>

namespace weighbridge::pickle {

/// Named as Python's pickletools names them.
// clang-format off
enum class Op : uint8_t {
  Mark = '(', Stop = '.', Pop = '0', PopMark = '1', Dup = '2', Proto = 0x80, Frame = 0x95,
  None = 'N', NewTrue = 0x88, NewFalse = 0x89,
  Int = 'I', Long = 'L', Float = 'F', BinInt = 'J', BinInt1 = 'K', BinInt2 = 'M', Long1 = 0x8A, Long4 = 0x8B,
  BinFloat = 'G',
  BinString = 'T', ShortBinString = 'U', BinUnicode = 'X', ShortBinUnicode = 0x8C, BinUnicode8 = 0x8D,
  BinBytes = 'B', ShortBinBytes = 'C', BinBytes8 = 0x8E, ByteArray8 = 0x96, ReadonlyBuffer = 0x98,
  EmptyList = ']', EmptyTuple = ')', EmptySet = 0x8F, List = 'l', Tuple = 't', FrozenSet = 0x91,
  Tuple1 = 0x85, Tuple2 = 0x86, Tuple3 = 0x87, Append = 'a', Appends = 'e', AddItems = 0x90,
  EmptyDict = '}', Dict = 'd', SetItem = 's', SetItems = 'u',
  Get = 'g', BinGet = 'h', LongBinGet = 'j', Put = 'p', BinPut = 'q', LongBinPut = 'r', Memoize = 0x94,
  Global = 'c', StackGlobal = 0x93, Reduce = 'R', NewObj = 0x81, NewObjEx = 0x92, Inst = 'i', Obj = 'o',
  Build = 'b', BinPersId = 'Q',
};
// clang-format on

}  // namespace weighbridge::pickle
