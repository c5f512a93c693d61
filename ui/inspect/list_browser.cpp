#include "ui/inspect/list_browser.h"

#include <numeric>

#include "core/base/text.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

std::vector<int> itemsContaining(const Json& list, const std::string& wanted, Progress& progress) {
  std::vector<int> found;
  for (int i = 0; i < std::ssize(list) && !wanted.empty(); ++i) {
    progress.throwIfStopped();
    if (ListBrowser::matches(list[i], wanted)) found.push_back(i);
  }
  if (found.empty()) {
    found.resize(list.size());
    std::iota(found.begin(), found.end(), 0);
  }
  return found;
}

}  // namespace

class ListBrowser::Model : public CellTableModel {
 public:
  Model() : CellTableModel({{tr("Index"), Qt::AlignRight}, {tr("Item")}}, nullptr) {}

  void reset(std::shared_ptr<const Json> list, std::vector<int> shown) {
    beginResetModel();
    JobCenter::discard(std::exchange(list_, std::move(list)));
    shown_ = std::move(shown);
    endResetModel();
  }

 private:
  int rows() const override { return static_cast<int>(shown_.size()); }
  Cell cell(int row, int column) const override {
    if (column == 0) return Cell::number(QString::number(shown_[row]));
    const Json& item = (*list_)[shown_[row]];
    if (item.is_number_float()) return Cell::text(exactValueText(item.get<double>()));
    // Quotes show the spaces that tell one token from another.
    return Cell::text(displayText(item.is_string() ? "“" + abbreviate(item) + "”" : abbreviate(item)));
  }

  std::shared_ptr<const Json> list_;
  std::vector<int> shown_;
};

ListBrowser::ListBrowser() : ListBrowser(new Model) {}

ListBrowser::ListBrowser(Model* model) : TableView(model, "listItems"), model_(model) {
  model->setParent(this);
  setAccessibleName(tr("Items of the list"));
  setColumnWidths({10, 0});
  fitRows(10);
}

bool ListBrowser::suits(const Json& value) {
  return value.is_array() && value.size() > 8;
}

bool ListBrowser::matches(const Json& item, const std::string& wanted) {
  // Spelling out a million scores is slow, and needless for a word.
  if (item.is_number() && wanted.find_first_not_of("0123456789.+-e") != std::string::npos) return false;
  return lowercase(plainText(item)).find(wanted) != std::string::npos;
}

void ListBrowser::showItems(const std::shared_ptr<const Json>& list, std::string wanted) {
  model_->reset(nullptr, {});
  job_.start(
      {}, [list, wanted = std::move(wanted)](Progress& progress) { return itemsContaining(*list, wanted, progress); },
      [this, list](std::vector<int> shown) { model_->reset(list, std::move(shown)); });
}

}  // namespace weighbridge::ui
