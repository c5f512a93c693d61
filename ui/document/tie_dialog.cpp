#include "ui/document/tie_dialog.h"

#include <QCoreApplication>
#include <QHeaderView>
#include <QKeyEvent>

#include "ui/widgets/label.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

TieDialog::TieDialog(Checkpoint checkpoint, const std::string& alias, QWidget* parent)
    : QDialog(parent),
      checkpoint_(checkpoint),
      alias_(checkpoint_.find(alias)),
      filter_(makeFilterField(tr("Filter"), "tieFilter", [this] { refill(); })),
      model_(new CellListModel({{tr("Name")}, {tr("Type")}}, this)),
      table_(new TableView(model_, "tieCandidates")),
      tie_(makePrimaryButton(tr("Tie"), "confirmTie", [this] { choose(); })) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Tie To"));
  const QString shape = displayText(formatShape(alias_->tensor->shape()));
  auto* question = new Label(tr("%1 becomes another name for the tensor you choose. These have its shape, %2:")
                                 .arg(displayText(alias), shape));
  table_->setColumnWidths({0, 8});
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->horizontalHeader()->hide();
  table_->setEmptyText(tr("No other tensor is %1.").arg(shape));
  connect(table_, &TableView::doubleClicked, this, &TieDialog::choose);
  tie_->setDefault(true);

  QVBoxLayout* layout = makeColumn({question->wrapping(), filter_, table_});
  layout->addLayout(makeRow({nullptr, makeButton(tr("Cancel"), "cancel", [this] { reject(); }), tie_}));
  layout->setContentsMargins(16, 16, 16, 16);
  setLayout(layout);
  resize(560, 400);
  refill();
}

void TieDialog::keyPressEvent(QKeyEvent* event) {
  if (!table_->followArrowKey(*event)) QDialog::keyPressEvent(event);
}

void TieDialog::refill() {
  constexpr size_t kMostShown = 1000;
  const std::string wanted = filter_->text().toStdString();
  candidates_.clear();
  QList<QList<Cell>> rows;
  for (const int index : checkpoint_.naturalOrder()) {
    const Entry& entry = checkpoint_.entries()[index];
    if (entry.isAlias || &entry == alias_ || entry.tensor->shape() != alias_->tensor->shape()) continue;
    if (entry.name.find(wanted) == std::string::npos) continue;
    candidates_.push_back(&entry);
    rows.append(
        {Cell::text(displayText(entry.name)), Cell::text(displayText(nameOf(entry.tensor->dtype())), Tone::Muted)});
    if (candidates_.size() == kMostShown) break;
  }
  model_->setRows(rows);
  table_->selectRow(0);
  tie_->setEnabled(!candidates_.empty());
}

void TieDialog::choose() {
  if (!table_->currentIndex().isValid()) return;
  emit chosen(candidates_[table_->currentIndex().row()]->name);
  accept();
}

}  // namespace weighbridge::ui
