#include "ui/lora/module_table.h"

#include <QHeaderView>
#include <cmath>

namespace weighbridge::ui {

class ModuleTable::Model : public CellTableModel {
 public:
  explicit Model(std::vector<Column> all) : CellTableModel(titlesOf(all), nullptr), columns(std::move(all)) {}

  void show(std::vector<int> listed, int sortColumn, Qt::SortOrder order) {
    const auto& number = columns[std::max(0, sortColumn)].number;
    const auto keyOf = [&](int module) {
      const double value = number ? number(module) : -module;
      return std::pair(std::isnan(value) ? HUGE_VAL : value, -module);
    };
    std::ranges::sort(listed, std::greater(), keyOf);
    if (order == Qt::DescendingOrder) std::ranges::reverse(listed);
    beginResetModel();
    modules = std::move(listed);
    endResetModel();
  }

  const std::vector<Column> columns;
  std::vector<int> modules;

 private:
  static QList<ColumnTitle> titlesOf(const std::vector<Column>& all) {
    QList<ColumnTitle> titles;
    for (const Column& column : all) titles.append({column.title, column.number ? Qt::AlignRight : Qt::AlignLeft});
    return titles;
  }

  int rows() const override { return static_cast<int>(modules.size()); }
  Cell cell(int row, int column) const override { return columns[column].cell(modules[row]); }
};

ModuleTable::ModuleTable(std::vector<Column> columns, const char* name)
    : ModuleTable(new Model(std::move(columns)), name) {}

ModuleTable::ModuleTable(Model* model, const char* name) : TableView(model, name), model_(model) {
  model->setParent(this);
  std::vector<int> widths;
  std::ranges::transform(model->columns, std::back_inserter(widths), &Column::width);
  setColumnWidths(widths);
  QHeaderView* header = horizontalHeader();
  header->setSortIndicator(-1, Qt::AscendingOrder);
  header->setSortIndicatorShown(true);
  connect(header, &QHeaderView::sortIndicatorChanged, this, [this] { setModules(model_->modules); });
  connect(selectionModel(), &QItemSelectionModel::currentRowChanged, this, &ModuleTable::currentModuleChanged);
  connect(this, &QTableView::activated, this, [this] { emit moduleActivated(currentModule()); });
}

void ModuleTable::setModules(std::vector<int> modules) {
  const int current = currentModule();
  model_->show(std::move(modules), horizontalHeader()->sortIndicatorSection(),
               horizontalHeader()->sortIndicatorOrder());
  const auto row = std::ranges::find(model_->modules, current);
  if (row == model_->modules.end()) return;
  setAutoScroll(false);
  setCurrentIndex(model_->index(static_cast<int>(row - model_->modules.begin()), 0));
  setAutoScroll(true);
}

int ModuleTable::currentModule() const {
  return currentIndex().isValid() ? model_->modules[currentIndex().row()] : -1;
}

}  // namespace weighbridge::ui
