#include "ui/inspect/summary_page.h"

#include <QHeaderView>
#include <map>

#include "core/base/text.h"
#include "core/kernels/moments.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

enum SummaryFigure { kParameters, kSize, kTensors, kSparsity, kFindings };

}  // namespace

struct SummaryPage::Summary {
  Summary(const Checkpoint& checkpoint, std::string_view prefix) {
    for (const Entry& entry : checkpoint.entries()) {
      if (!entry.name.starts_with(prefix)) continue;
      ++totals.tensors;
      totals.aliases += entry.isAlias;
      if (entry.isAlias) continue;
      totals.parameters += entry.tensor->count();
      totals.bytes += entry.tensor->bytes();
      bytesByType[entry.tensor->dtype()] += entry.tensor->bytes();
      const auto moments = entry.tensor->memo().find<Moments>();
      if (moments) values.merge(*moments);
      isComplete &= moments || !whyNoValues(*entry.tensor).empty();
    }
  }

  Totals totals;
  std::map<DType, int64_t> bytesByType;
  Moments values;
  bool isComplete = true;
};

SummaryPage::SummaryPage(Document& document)
    : document_(document),
      title_((new Label({}, TextStyle::Title))->eliding()),
      subtitle_((new Label({}, TextStyle::Body, Tone::Muted))->eliding()),
      figures_(new FigureStrip({tr("Parameters"), tr("Size"), tr("Tensors"), tr("Sparsity"), tr("Findings")})),
      types_(new ShareBar),
      findingsCard_(new Card(tr("Findings"))),
      findingRows_(makeColumn({}, 6)),
      metadataCard_(new Card(tr("Metadata"))),
      metadata_(new CellListModel({{tr("Key")}, {tr("Value")}}, this)) {
  title_->setObjectName("summaryTitle");
  figures_->setObjectName("summaryFigures");
  auto* typesCard = new Card(tr("Where the bytes are"));
  typesCard->body()->addWidget(types_);
  findingsCard_->body()->addLayout(findingRows_);
  auto* table = new TableView(metadata_, "metadataTable");
  table->horizontalHeader()->hide();
  table->setColumnWidths({32, 0});
  table->fitRows(14);
  metadataCard_->body()->addWidget(table);

  QVBoxLayout* cards = makeColumn({figures_, typesCard, findingsCard_, metadataCard_, nullptr});
  cards->insertLayout(0, makeColumn({title_, subtitle_}, 0));
  setLayout(makeColumn({makeScrolling(cards)}));
}

void SummaryPage::showGroup(const std::string& prefix) {
  prefix_ = prefix;
  const Origin& origin = document_.shown().origin();
  title_->setText(prefix.empty() ? document_.title() : displayText(prefix).chopped(1));
  const std::string shards = origin.files.size() > 1 ? ", " + counted(std::ssize(origin.files), "shard") : "";
  subtitle_->setText(prefix.empty() ? displayText(origin.format + shards + " · " + origin.path.string())
                                    : tr("A group in %1").arg(document_.title()));
  showFindings();
  showMetadata();
  job_.abandon();
  refresh();
}

void SummaryPage::refresh() {
  job_.start(
      {}, [checkpoint = document_.shown(), prefix = prefix_](Progress&) { return Summary(checkpoint, prefix); },
      [this](const Summary& summary) { showSummary(summary); });
}

void SummaryPage::showSummary(const Summary& summary) {
  const Totals& totals = summary.totals;
  figures_->set(kParameters, displayText(formatCount(totals.parameters)), displayText(formatExact(totals.parameters)));
  figures_->set(kSize, displayText(formatBytes(totals.bytes)), displayText(counted(totals.bytes, "byte")));
  figures_->set(kTensors, displayText(formatExact(totals.tensors)), tr("%1 of them tied").arg(totals.aliases));
  if (summary.isComplete && summary.values.count > 0) {
    figures_->set(kSparsity, displayText(formatShare(summary.values.sparsity())),
                  displayText(counted(summary.values.zeros, "zero")));
  } else {
    figures_->set(kSparsity, summary.isComplete ? "–" : "…", {}, Tone::Muted);
  }
  QList<ShareBar::Share> shares;
  for (const auto& [dtype, bytes] : summary.bytesByType) shares.append({displayText(nameOf(dtype)), bytes});
  types_->setShares(shares);
}

void SummaryPage::showFindings() {
  constexpr size_t kMostShown = 50;
  findings_ = document_.shown().findings();
  std::erase_if(findings_, [this](const Finding& finding) { return !finding.tensor.starts_with(prefix_); });
  QStringList counts;
  for (const Severity severity : {Severity::Error, Severity::Warning}) {
    if (const int64_t count = countOf(findings_, severity)) counts << displayText(counted(count, nameOf(severity)));
  }
  figures_->set(kFindings, counts.isEmpty() ? tr("None") : counts.join(", "), {},
                counts.isEmpty() ? Tone::Normal : toneOf(findings_.front().severity));

  while (const std::unique_ptr<QLayoutItem> item{findingRows_->takeAt(0)}) item->widget()->deleteLater();
  for (const Finding& finding : std::span(findings_).first(std::min(findings_.size(), kMostShown))) {
    auto* row = new QWidget;
    QHBoxLayout* layout = makeRow({});
    layout->addWidget(new Label(markOf(finding.severity), TextStyle::Body, toneOf(finding.severity)), 0, Qt::AlignTop);
    layout->addWidget((new Label(displayText(finding.message)))->wrapping(), 1);
    if (document_.shown().find(finding.tensor)) {
      const auto reveal = [this, name = finding.tensor] { document_.select(Selection::tensor(name)); };
      layout->addWidget(makeLink(tr("Show"), "showFinding", reveal), 0, Qt::AlignTop);
    }
    row->setLayout(layout);
    findingRows_->addWidget(row);
  }
  findingsCard_->setHidden(findings_.empty());
}

void SummaryPage::showMetadata() {
  QList<QList<Cell>> rows;
  for (const MetadataEntry& entry : prefix_.empty() ? document_.shown().metadata() : Metadata()) {
    rows.append({Cell::text(displayText(entry.key), Tone::Muted), Cell::text(displayText(abbreviate(*entry.value)))});
  }
  metadataCard_->setHidden(rows.isEmpty());
  metadataCard_->hint()->setText(displayText(counted(rows.size(), "entry", "entries")));
  metadata_->setRows(rows);
}

}  // namespace weighbridge::ui
