#pragma once

#include "core/base/json.h"

// Python's json module reads and writes NaN, Infinity and -Infinity, which JSON lacks. Published configs have them.
namespace weighbridge {

/// Turns those words into marked strings, which any parser takes.
std::string markNonFinite(std::string text);
/// Turns the marked strings in a parsed value into numbers.
void restoreNonFinite(Json& value);

Json parsePythonJson(std::string text, std::string_view subject);
std::string dumpPythonJson(Json value, int indent = -1);

}  // namespace weighbridge
