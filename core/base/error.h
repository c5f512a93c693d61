#pragma once

#include <stdexcept>
#include <utility>

#include "core/base/translation.h"

namespace weighbridge {

/// A refusal whose message is fit to show: it names what is at fault and, where it can, what to do.
class Error : public std::runtime_error {
 public:
  template <class... Arguments>
  explicit Error(fmt::format_string<Arguments...> message, Arguments&&... arguments)
      : std::runtime_error(tr(message, std::forward<Arguments>(arguments)...)) {}
};

/// Not an Error, so that code which survives a bad tensor still stops when asked to.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error(tr("Stopped.")) {}
};

}  // namespace weighbridge
