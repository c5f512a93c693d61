#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace weighbridge {

/// A refusal whose message is fit to show: it names what is at fault and, where it can, what to do.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> message, Arguments&&... arguments)
      : std::runtime_error(fmt::format(message, std::forward<Arguments>(arguments)...)) {}
};

/// Not an Error, so that code which survives a bad tensor still stops when asked to.
class Cancelled : public std::exception {
 public:
  const char* what() const noexcept override { return "Stopped."; }
};

}  // namespace weighbridge
