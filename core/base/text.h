#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

// Wording shared by the window, the command line and messages. None of it depends on the locale.
namespace weighbridge {

/// In single quotes, shortened if it is very long.
std::string inQuotes(std::string_view text);
/// "'a', 'b', 'c' and 9 more".
std::string listSome(std::span<const std::string> names, size_t most = 3);
/// "1 tensor", "1,024 tensors". Without `many` the plural adds an s. The noun is translated.
std::string counted(int64_t count, std::string_view one, std::string_view many = {});

/// "11,534,336".
std::string formatExact(int64_t count);
/// "2,048", "11.5 M", "1.03 B".
std::string formatCount(int64_t count);
/// "512 B", "1.93 GiB".
std::string formatBytes(int64_t bytes);
/// "0.0183", "3.1e-6", "NaN", to `digits` significant digits.
std::string formatValue(double value, int digits = 3);
/// "34.6%". Only exactly none is "0%", and only exactly all is "100%".
std::string formatShare(double fraction);
/// A relative change, which may be tiny or far above one: "8.41%", "0.0012%".
std::string formatChange(double fraction);

/// "5GB" is decimal and "5GiB" binary, in any case; a bare number is bytes.
int64_t parseByteSize(std::string_view text);

/// Spells out control characters and direction overrides, so that the text cannot steer a terminal or a label.
std::string escapeControls(std::string_view text);
/// ASCII letters only.
std::string lowercase(std::string_view text);

/// Orders layer 2 before layer 10, and keeps the names under one dotted prefix together.
bool naturalLess(std::string_view a, std::string_view b);

}  // namespace weighbridge
