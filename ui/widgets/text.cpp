#include "ui/widgets/text.h"

#include <fmt/format.h>

#include <QFile>
#include <QRegularExpression>
#include <QStringList>
#include <cmath>
#include <ranges>

#include "core/base/text.h"

namespace weighbridge::ui {

QString displayText(std::string_view text) {
  return QString::fromStdString(escapeControls(text));
}

QString messageText(std::string_view text) {
  QStringList lines;
  for (const auto line : std::views::split(text, '\n')) lines << displayText({line.begin(), line.end()});
  return lines.join('\n');
}

QString plainTooltip(const QString& text) {
  constexpr int kLongest = 2000;
  if (text.isEmpty()) return {};
  return QString("<p style='white-space:%1'>%2</p>")
      .arg(text.size() > 100 ? "pre-wrap" : "pre", text.left(kLongest).toHtmlEscaped());
}

QString withoutOptions(QString message) {
  return message.remove(QRegularExpression(R"( \(--[a-z]+ \w+\))"));
}

QString withoutMnemonics(QString text) {
  return text.replace("&", "&&");
}

QString valueText(double value, int digits) {
  return QString::fromStdString(formatValue(value, digits)).replace('-', QChar(0x2212));
}

QString exactValueText(long double value) {
  const bool isInteger = value == std::floor(value) && std::abs(value) < 0x1p64L;
  return QString::fromStdString(isInteger ? fmt::format("{:.0f}", value) : fmt::to_string(static_cast<double>(value)));
}

QString exactAmountsOf(const Totals& totals) {
  QString known = displayText(counted(totals.parameters, "parameter") + ", " + counted(totals.bytes, "byte"));
  if (totals.unsized == 0) return known;
  return QObject::tr("%1, and %2 of unknown size").arg(known, displayText(counted(totals.unsized, "tensor")));
}

std::string csvCell(std::string_view text) {
  std::string field = "\"";
  // A spreadsheet would run text that starts like a formula.
  if (text.find_first_of("=+-@\t\r") == 0) field += '\'';
  for (const char c : text) field.append(c == '"' ? 2 : 1, c);
  return field + '"';
}

std::filesystem::path toPath(const QString& path) {
  return QFile::encodeName(path).toStdString();
}

QString fromPath(const std::filesystem::path& path) {
  return QFile::decodeName(path.c_str());
}

}  // namespace weighbridge::ui
