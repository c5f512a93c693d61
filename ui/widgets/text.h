#pragma once

#include <QString>
#include <filesystem>
#include <string_view>

#include "core/tensor/totals.h"

namespace weighbridge::ui {

/// One line for display, with control characters spelled out. Not for text that goes back into a name.
QString displayText(std::string_view text);
/// The same, but line breaks are kept.
QString messageText(std::string_view text);
/// Qt guesses whether a tooltip is rich text; this one always shows `text` as it is.
QString plainTooltip(const QString& text);
/// Without the command-line options, such as " (--dtype F32)", that the core's messages name.
QString withoutOptions(QString message);
/// For buttons, tabs and menus, where an ampersand would mark a shortcut.
QString withoutMnemonics(QString text);

/// As `formatValue`, with a real minus sign.
QString valueText(double value, int digits = 3);
/// The shortest text that gives the number back.
QString exactValueText(long double value);
/// The parameters and bytes, and how many tensors they leave out.
QString exactAmountsOf(const Totals& totals);
/// Quoted, and kept from passing for a formula.
std::string csvCell(std::string_view text);

std::filesystem::path toPath(const QString& path);
QString fromPath(const std::filesystem::path& path);

}  // namespace weighbridge::ui
