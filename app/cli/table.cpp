#include "app/cli/table.h"

#include <algorithm>

#include "app/cli/terminal.h"
#include "core/base/text.h"

namespace weighbridge::cli {
namespace {

/// One very long name should not push every row apart.
constexpr size_t kWidestColumn = 100;

size_t widthOf(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

}  // namespace

Table::Table(std::vector<Column> columns) : columns_(std::move(columns)), widths_(columns_.size()) {
  for (size_t i = 0; i < columns_.size(); ++i) addCell(i, columns_[i].title);
}

void Table::addRow(std::initializer_list<std::string_view> cells) {
  for (size_t i = 0; i < columns_.size(); ++i) addCell(i, i < cells.size() ? cells.begin()[i] : "");
  hasRows_ = true;
}

void Table::addCell(size_t column, std::string_view text) {
  const std::string safe = escapeControls(text);
  widths_[column] = std::max(widths_[column], std::min(widthOf(safe), kWidestColumn));
  cells_.append(safe).push_back('\n');
}

void Table::print() const {
  std::string line;
  for (size_t at = 0; hasRows_ && at < cells_.size(); line.clear()) {
    for (size_t column = 0; column < columns_.size(); ++column) {
      const std::string_view cell = std::string_view(cells_).substr(at, cells_.find('\n', at) - at);
      const size_t padding = widths_[column] - std::min(widths_[column], widthOf(cell));
      const bool right = columns_[column].align == Align::Right;
      line.append(right ? padding : 0, ' ').append(cell).append(right ? 2 : padding + 2, ' ');
      at += cell.size() + 1;
    }
    line.erase(line.find_last_not_of(' ') + 1).push_back('\n');
    cli::print(line);
  }
}

}  // namespace weighbridge::cli
