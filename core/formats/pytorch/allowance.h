#pragma once

#include <cstdint>
#include <string>

namespace weighbridge::pickle {

/// What an item of a std::set or a hash table takes, about.
inline constexpr int64_t kBytesPerMapNode = 64;

/// The memory and time that reading one file's pickles may take, from the first opcode to the last name. A few bytes
/// of pickle can ask for any amount of both, so whatever builds on one pays here first. Past a limit it throws.
class Allowance {
 public:
  /// A state dict needs about 1.5 KB a tensor, so an archive with very many `members` is allowed more.
  explicit Allowance(std::string subject, int64_t members = 0);

  int64_t bytesLeft() const { return bytesLeft_; }

  void take(int64_t bytes) {
    bytesLeft_ -= bytes;
    if (bytesLeft_ < 0) refuseMemory();
  }

  void countOpcode() {
    stepsLeft_ += 2;
    if (--opcodesLeft_ < 0) refuseOpcodes();
  }

  /// For walking the result. A shared container is visited once for each path to it, which can double at every level.
  void spendSteps(int64_t steps) {
    stepsLeft_ -= steps;
    if (stepsLeft_ < 0) refuseSteps();
  }

  /// Memory that is given back when its holder goes.
  class Loan {
   public:
    explicit Loan(Allowance& lender) : lender_(lender) {}
    ~Loan() { lender_.bytesLeft_ += bytes_; }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;

    void take(int64_t bytes) {
      bytes_ += bytes;
      lender_.take(bytes);
    }

   private:
    Allowance& lender_;
    int64_t bytes_ = 0;
  };

 private:
  [[noreturn]] void refuseMemory() const;
  [[noreturn]] void refuseOpcodes() const;
  [[noreturn]] void refuseSteps() const;

  std::string subject_;
  int64_t bytes_;
  int64_t bytesLeft_;
  int64_t opcodesLeft_;
  int64_t stepsLeft_;
};

}  // namespace weighbridge::pickle
