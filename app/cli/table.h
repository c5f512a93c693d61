#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace weighbridge::cli {

/// Aligned columns for the terminal. Cells may come from a file: their control characters are spelled out.
class Table {
 public:
  enum class Align { Left, Right };
  struct Column {
    std::string_view title;
    Align align = Align::Left;
  };

  explicit Table(std::vector<Column> columns);

  /// Missing cells at the end are empty.
  void addRow(std::initializer_list<std::string_view> cells);
  /// Prints nothing for a table without rows.
  void print() const;

 private:
  void addCell(size_t column, std::string_view text);

  std::vector<Column> columns_;
  std::vector<size_t> widths_;
  /// All cells, each ended by a line break.
  std::string cells_;
  bool hasRows_ = false;
};

}  // namespace weighbridge::cli
