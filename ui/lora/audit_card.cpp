#include "ui/lora/audit_card.h"

#include <cmath>
#include <numeric>

#include "core/base/text.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

using lora::Coverage;

AuditCard::AuditCard(Workspace& workspace, Document& document)
    : Card(tr("LoRA audit")),
      document_(document),
      banner_(new Banner("loraAdvice")),
      table_(new ModuleTable(columns(), "loraAudit")),
      showModules_(makeToggle(tr("Each module"), "loraAuditModules", [this](bool on) { table_->setVisible(on); })) {
  hint()->setObjectName("loraAuditSummary");
  table_->setAccessibleName(tr("Merged modules"));
  table_->fitRows(5);
  addControl(showModules_);
  body()->addWidget(banner_);
  body()->addWidget(table_);
  table_->hide();
  hide();

  connect(&document, &Document::evaluated, this, &AuditCard::estimate);
  connect(table_, &ModuleTable::moduleActivated, this, [this, &workspace](int module) {
    document_.setShowsOriginal(false);
    document_.select(Selection::tensor(audit_[module].writtenAs));
    workspace.setMode(Mode::Inspect);
  });
  estimate();
}

QString AuditCard::approximate(const std::string& figure) const {
  return (coverage_ == Coverage::SomeRows ? "≈ " : "") + displayText(figure);
}

std::vector<ModuleTable::Column> AuditCard::columns() const {
  const auto record = [this](int i) -> const lora::MergeRecord& { return *audit_[i].record; };
  const auto target = [record](int i) {
    const QString name = displayText(record(i).target);
    Cell cell = Cell::text(name, Tone::Normal, tr("%1\nfrom %2").arg(name, displayText(record(i).adapter)));
    if (!record(i).kind.empty()) cell.marks.append({"  " + displayText(record(i).kind), Tone::Muted});
    return cell;
  };
  const auto scaleFrom = [this, record](int i) {
    const QString from = displayText((hasSeveralAdapters_ ? record(i).adapter + ": " : "") + record(i).scale.from);
    return Cell::text(from, Tone::Muted, from);
  };
  const auto size = [this](int i) {
    const double relative = audit_[i].relativeSize();
    const double bar = largestUpdate_ > 0 && std::isfinite(relative) ? relative / largestUpdate_ : 0;
    return Cell::number(approximate(formatChange(relative)), exactValueText(relative), bar);
  };
  const auto lost = [this](int i) {
    const lora::AuditRow& row = audit_[i];
    const bool isLarge = row.lostFraction() >= lora::kLargeLoss;
    const QString mark = isLarge ? markOf(Severity::Warning) + " " : "";
    return Cell::number(mark + approximate(formatShare(row.lostFraction())),
                        tr("Rounding to %1 leaves %2 of %3 updated elements unchanged")
                            .arg(displayText(nameOf(row.dtype)), displayText(formatExact(row.tally->lost)),
                                 displayText(formatExact(row.tally->updated))),
                        0, isLarge ? Tone::Warning : Tone::Normal);
  };
  return {{tr("Target"), 0, target},
          {tr("Rank"), 6, [record](int i) { return Cell::number(QString::number(record(i).rank)); },
           [record](int i) { return record(i).rank; }},
          {tr("Scale"), 7,
           [record](int i) {
             return Cell::number(valueText(record(i).scale.value), exactValueText(record(i).scale.value));
           },
           [record](int i) { return record(i).scale.value; }},
          {tr("Scale from"), 0, scaleFrom},
          {tr("‖Δ‖ / ‖W‖"), 11, size, [this](int i) { return audit_[i].relativeSize(); }},
          {tr("Lost"), 10, lost, [this](int i) { return audit_[i].lostFraction(); }}};
}

void AuditCard::estimate() {
  job_.start(
      {},
      [result = document_.result()](Progress& progress) {
        lora::Audit audit = lora::listMerges(result);
        lora::measureAudit(audit, Coverage::SomeRows, progress);
        return audit;
      },
      [this](lora::Audit audit) {
        showAudit(std::move(audit), Coverage::SomeRows);
        measure();
      },
      [this](const JobFailure& failure) {
        showAudit({}, Coverage::SomeRows);
        showFailure(failure);
      });
}

void AuditCard::showEvent(QShowEvent* /*event*/) {
  // In a low window the table would crowd out the preview, so there it waits to be asked for.
  constexpr int kRoomyHeight = 800;
  if (!std::exchange(wasShown_, true)) showModules_->setChecked(window()->height() >= kRoomyHeight);
  measure();
}

void AuditCard::measure() {
  if (!isVisible() || audit_.empty() || coverage_ == Coverage::EveryElement || job_.isRunning()) return;
  job_.start(
      tr("Auditing the merge"),
      [estimated = audit_](Progress& progress) {
        lora::Audit audit = estimated;
        lora::measureAudit(audit, Coverage::EveryElement, progress);
        return audit;
      },
      [this](lora::Audit audit) { showAudit(std::move(audit), Coverage::EveryElement); },
      [this](const JobFailure& failure) { showFailure(failure); });
}

void AuditCard::showAudit(lora::Audit audit, Coverage coverage) {
  if (audit.size() < audit_.size()) table_->setModules({});
  audit_ = std::move(audit);
  coverage_ = coverage;
  largestUpdate_ = 0;
  hasSeveralAdapters_ = false;
  for (const lora::AuditRow& row : audit_) {
    hasSeveralAdapters_ |= row.record->adapter != audit_.front().record->adapter;
    if (std::isfinite(row.relativeSize())) largestUpdate_ = std::max(largestUpdate_, row.relativeSize());
  }
  std::vector<int> all(audit_.size());
  std::iota(all.begin(), all.end(), 0);
  table_->setModules(std::move(all));
  hint()->setText(audit_.empty() ? QString()
                                 : tr("%1 · rounding undoes %2 of the updated elements")
                                       .arg(displayText(counted(std::ssize(audit_), "module")),
                                            approximate(formatShare(lora::lostFraction(audit_)))));
  const Findings warnings = advice();
  banner_->showMessage(warnings.empty() ? QString() : withoutOptions(displayText(warnings.front().message)),
                       Tone::Warning, {{tr("Cast to F32"), [this] { exportWider(); }}});
  setHidden(audit_.empty());
}

void AuditCard::showFailure(const JobFailure& failure) {
  banner_->showMessage(
      failure.stopped ? tr("The audit was stopped. These figures are from a few rows.") : failure.message,
      failure.stopped ? Tone::Normal : Tone::Error, {{tr("Try again"), [this] { estimate(); }}});
  show();
}

/// A later cast cannot bring back what an earlier one has rounded away, so those after the merge are widened instead.
void AuditCard::exportWider() {
  Recipe recipe = document_.recipe();
  bool coversAll = false;
  for (auto step = std::ranges::find(recipe, "merge_lora", &Step::op); step != recipe.end(); ++step) {
    if (step->op == "merge_lora") coversAll = false;
    if (step->op != "cast" || !step->enabled()) continue;
    step->fields["dtype"] = "F32";
    coversAll |= fieldOf(*step, "match") == "*";
  }
  if (!coversAll) recipe.push_back({"cast", {{"dtype", "F32"}}});
  document_.setRecipe(std::move(recipe), tr("Cast to F32"));
}

}  // namespace weighbridge::ui
