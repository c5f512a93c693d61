#include "ui/inspect/findings_card.h"

#include "ui/jobs/job_center.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

enum FindingColumn { kSeverityColumn, kSubjectColumn, kWhatColumn, kLinkColumn };

std::string_view firstSentenceOf(std::string_view message) {
  if (message.ends_with('.')) message.remove_suffix(1);
  return message.substr(0, message.find(". "));
}

/// The page says where the checkpoint is, so its files go by their names.
QString messageOf(const Finding& finding, std::string_view message) {
  return displayText(message).replace(displayText(finding.file), displayText(Path(finding.file).filename().string()));
}

}  // namespace

class FindingsCard::Model : public CellTableModel {
 public:
  explicit Model(QObject* parent) : CellTableModel({{""}, {tr("Tensor")}, {tr("What")}, {""}}, parent) {}

  void reset(Findings findings, const Checkpoint& checkpoint) {
    beginResetModel();
    JobCenter::discard(std::make_shared<Findings>(std::exchange(findings_, std::move(findings))));
    checkpoint_ = checkpoint;
    endResetModel();
  }
  const Finding& at(int row) const { return findings_[row]; }
  bool leadsSomewhere(int row) const { return checkpoint_.find(at(row).tensor) != nullptr; }

 private:
  int rows() const override { return static_cast<int>(findings_.size()); }

  Cell cell(int row, int column) const override {
    const Finding& finding = at(row);
    switch (column) {
      case kSeverityColumn: {
        const QStringList titles{tr("Error"), tr("Warning"), tr("Note")};
        return Cell::text(markOf(finding.severity) + " " + titles[static_cast<int>(finding.severity)],
                          toneOf(finding.severity));
      }
      case kSubjectColumn:
        return finding.tensor.empty() ? Cell::text(displayText(Path(finding.file).filename().string()), Tone::Muted)
                                      : Cell::text(displayText(finding.tensor));
      case kWhatColumn:
        return Cell::text(messageOf(finding, firstSentenceOf(finding.message)), Tone::Normal,
                          displayText(finding.message));
      default:
        return leadsSomewhere(row) ? Cell::text(tr("Show"), Tone::Accent) : Cell();
    }
  }

  Findings findings_;
  Checkpoint checkpoint_;
};

FindingsCard::FindingsCard()
    : Card(tr("Findings")),
      model_(new Model(this)),
      table_(new TableView(model_, "findingsTable")),
      explanation_((new Label)->wrapping()) {
  table_->setAccessibleName(tr("Findings"));
  table_->setColumnWidths({10, 31, 0, 5});
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->fitRows(8);
  explanation_->setObjectName("findingExplanation");
  body()->addWidget(table_);
  body()->addWidget(explanation_);
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& index) { explain(index.row()); });
  connect(table_, &QTableView::activated, this, [this](const QModelIndex& index) { reveal(index.row()); });
  connect(table_, &QTableView::clicked, this, [this](const QModelIndex& index) {
    if (index.column() == kLinkColumn) reveal(index.row());
  });
}

void FindingsCard::setFindings(Findings findings, const Checkpoint& checkpoint, bool coverValues) {
  const bool isEmpty = findings.empty();
  const bool startsWithProblem = !isEmpty && findings.front().severity != Severity::Note;
  model_->reset(std::move(findings), checkpoint);
  table_->setHidden(isEmpty);
  hint()->setText(!coverValues ? tr("the values are not checked yet")
                  : isEmpty    ? tr("none; every value was checked")
                               : "");
  explain(-1);
  if (startsWithProblem) table_->selectRow(0);
}

void FindingsCard::explain(int row) {
  if (row < 0) return explanation_->hide();
  const Finding& finding = model_->at(row);
  explanation_->showText(messageOf(finding, finding.message),
                         finding.severity == Severity::Note ? Tone::Muted : Tone::Normal);
}

void FindingsCard::reveal(int row) {
  const Finding finding = model_->at(row);
  if (model_->leadsSomewhere(row)) emit revealRequested(finding.tensor, finding.index);
}

}  // namespace weighbridge::ui
