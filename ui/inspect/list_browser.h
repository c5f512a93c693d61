#pragma once

#include "core/base/json.h"
#include "ui/jobs/job.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// The items of a long list in the metadata, such as a vocabulary: one to a row, beside its index.
class ListBrowser : public TableView {
  Q_OBJECT
 public:
  ListBrowser();

  static bool suits(const Json& value);
  /// `wanted` is in lower case.
  static bool matches(const Json& item, const std::string& wanted);
  /// Shows the items that match, or all of them if none does.
  void showItems(const std::shared_ptr<const Json>& list, std::string wanted);

 private:
  class Model;
  explicit ListBrowser(Model* model);

  Model* model_;
  Job job_;
};

}  // namespace weighbridge::ui
