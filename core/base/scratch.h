#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

namespace weighbridge {

/// Uninitialised, 64-byte aligned memory on loan from the calling thread, so that a chunk loop keeps reusing the
/// same warm cache lines. Loans nest; they must end on the thread that took them.
class Scratch {
 public:
  explicit Scratch(int64_t bytes);
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  template <class T = std::byte>
  T* data() const {
    return reinterpret_cast<T*>(block_.lines.get());
  }

  struct alignas(64) Line {
    std::byte bytes[64];
  };
  struct Block {
    std::unique_ptr<Line[]> lines;
    int64_t size = 0;
  };

 private:
  Block block_;
};

}  // namespace weighbridge
