#pragma once

#include <functional>
#include <vector>

#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// A table with a row for each module, which a click on a column of numbers sorts, largest first.
class ModuleTable : public TableView {
  Q_OBJECT
 public:
  struct Column {
    QString title;
    /// As for `setColumnWidths`.
    int width;
    std::function<Cell(int module)> cell;
    /// Without one the column holds text, and sorting by it restores the modules' own order.
    std::function<double(int module)> number;
  };

  ModuleTable(std::vector<Column> columns, const char* name);

  /// The current module stays so if it is still listed.
  void setModules(std::vector<int> modules);
  /// -1 if there is none.
  int currentModule() const;

 signals:
  void currentModuleChanged();
  void moduleActivated(int module);

 private:
  class Model;

  ModuleTable(Model* model, const char* name);

  Model* model_;
};

}  // namespace weighbridge::ui
