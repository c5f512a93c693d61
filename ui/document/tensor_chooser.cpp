#include "ui/document/tensor_chooser.h"

#include <QHeaderView>
#include <QKeyEvent>

#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

struct TensorChooser::Listing {
  static Listing of(const Offer& offer, const QString& filter, Progress& progress) {
    const NameFilter names(filter.toStdString());
    const auto isListed = [&](const Entry& entry) { return names.accepts(entry.name) && offer.suits(entry); };
    return {offer.checkpoint, entriesWhere(offer.checkpoint, isListed, progress)};
  }

  const Entry& at(int row) const { return checkpoint.entries()[entries[row]]; }

  Checkpoint checkpoint;
  std::vector<int> entries;
};

class TensorChooser::Model : public CellTableModel {
 public:
  explicit Model(QObject* parent) : CellTableModel({{tr("Name")}, {tr("Shape")}, {tr("Type")}}, parent) {}

  const Listing& listing() const { return listing_; }
  void setListing(Listing listing) {
    beginResetModel();
    listing_ = std::move(listing);
    endResetModel();
  }

 private:
  int rows() const override { return static_cast<int>(listing_.entries.size()); }
  Cell cell(int row, int column) const override {
    const Entry& entry = listing_.at(row);
    if (column == 0) return Cell::text(displayText(entry.name));
    const Tensor& tensor = *entry.tensor;
    return Cell::text(column == 1 ? displayText(formatShape(tensor.shape())) : displayText(nameOf(tensor.dtype())),
                      Tone::Muted);
  }

  Listing listing_;
};

TensorChooser::TensorChooser(const QString& title, const std::string& name)
    : filter_(makeFilterField(tr("Filter"), (name + "Filter").c_str(), [this] { relist(); })),
      model_(new Model(this)),
      table_(new TableView(model_, (name + "Names").c_str())) {
  table_->setAccessibleName(title);
  table_->horizontalHeader()->hide();
  table_->setColumnWidths({0, 13, 7});
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setFilterField(filter_);
  setLayout(makeColumn({filter_, table_}, 6));
  connect(table_, &TableView::doubleClicked, this, &TensorChooser::doubleClicked);
}

void TensorChooser::offer(Offer offered) {
  offer_ = std::move(offered);
  relist();
}

const Entry* TensorChooser::chosen() {
  if (listing_.isRunning()) {
    listing_.abandon();
    Progress unwatched;
    showListing(Listing::of(offer_, filter_->text(), unwatched));
  }
  return table_->currentIndex().isValid() ? &model_->listing().at(table_->currentIndex().row()) : nullptr;
}

void TensorChooser::keyPressEvent(QKeyEvent* event) {
  if (!table_->followArrowKey(*event)) event->ignore();
}

void TensorChooser::relist() {
  listing_.start({}, std::bind_front(&Listing::of, offer_, filter_->text()),
                 [this](Listing listing) { showListing(std::move(listing)); });
}

void TensorChooser::showListing(Listing listing) {
  const Entry* preferred = listing.checkpoint.find(offer_.preferred);
  const auto found = std::ranges::find(listing.entries, preferred ? listing.checkpoint.indexOf(*preferred) : -1);
  const int row = found == listing.entries.end() ? 0 : static_cast<int>(found - listing.entries.begin());
  model_->setListing(std::move(listing));
  table_->setEmptyText(filter_->text().isEmpty() ? offer_.whyEmpty : tr("No name matches the filter."));
  table_->selectRow(row);
  emit listed(model_->rowCount() > 0);
}

}  // namespace weighbridge::ui
