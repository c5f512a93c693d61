#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/tensor/shape.h"

namespace weighbridge {

/// Most severe first.
enum class Severity { Error, Warning, Note };

/// Something the user should know about a checkpoint. The message gives the cause and, if there is one, the remedy.
struct Finding {
  Severity severity;
  std::string code;
  std::string message;
  std::string tensor;
  std::string file;
  /// The element to show, where the finding is about one.
  std::optional<Shape> index;
};

using Findings = std::vector<Finding>;

inline std::string_view nameOf(Severity severity) {
  return severity == Severity::Error ? "error" : severity == Severity::Warning ? "warning" : "note";
}

inline int64_t countOf(const Findings& findings, Severity severity) {
  return std::ranges::count(findings, severity, &Finding::severity);
}

}  // namespace weighbridge
