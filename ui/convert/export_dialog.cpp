#include "ui/convert/export_dialog.h"

#include <QDir>
#include <QFileDialog>

#include "core/base/text.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

/// Beside the source, unless that is in a cache, where nobody would look for it.
QString suggestedTarget(const Origin& origin) {
  const Path source = origin.folder.empty() ? origin.path : origin.folder;
  const bool isCached = std::ranges::count(source, Path("snapshots")) + std::ranges::count(source, Path(".cache")) > 0;
  const Path folder = isCached ? toPath(QDir::homePath()) : source.parent_path();
  const Path title = Path(origin.title).filename();
  return fromPath(folder / (origin.folder.empty() ? title.stem() : title)) + "-edited";
}

}  // namespace

ExportDialog::ExportDialog(Checkpoint checkpoint, QWidget* parent)
    : QDialog(parent),
      checkpoint_(checkpoint),
      form_(new QFormLayout),
      format_(new QComboBox),
      path_(new QLineEdit(suggestedTarget(checkpoint.origin()))),
      shardSize_(new QLineEdit("5GB")),
      ties_(new QComboBox),
      summary_((new Label({}, TextStyle::Strong))->wrapping()),
      findings_(makeColumn({nullptr}, 6)),
      confirm_(makePrimaryButton(tr("Export"), "confirmExport", [this] {
        emit confirmed(*plan_);
        accept();
      })) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Export"));
  format_->setObjectName("exportFormat");
  path_->setObjectName("exportPath");
  path_->setAccessibleName(tr("Save as"));
  shardSize_->setObjectName("shardSize");
  ties_->setObjectName("exportTies");
  format_->addItem(tr("Hugging Face folder"));
  for (const Format* format : allFormats()) {
    format_->addItem(tr("%1 file (%2)").arg(displayText(format->title), displayText(format->extensions.front())));
    if (checkpoint.origin().folder.empty() && format->name == checkpoint.origin().format) {
      format_->setCurrentIndex(format_->count() - 1);
    }
  }
  ties_->addItems({tr("Store once"), tr("Write a copy for each name")});

  QHBoxLayout* pathRow = makeRow({path_, makeButton(tr("Choose…"), "choosePath", [this] { browse(); })});
  form_->addRow(tr("&Format"), format_);
  form_->addRow(tr("Save as"), pathRow);
  form_->addRow(tr("Largest &shard"), shardSize_);
  form_->addRow(tr("&Tied tensors"), ties_);
  form_->setRowVisible(ties_, checkpoint.totals().aliases > 0);
  auto* outcome = new Card;
  outcome->body()->addWidget(summary_);
  outcome->body()->addWidget(makeScrolling(findings_), 1);
  QVBoxLayout* layout = makeColumn({}, 14);
  layout->addLayout(form_);
  layout->addWidget(outcome, 1);
  layout->addLayout(makeRow({nullptr, makeButton(tr("Cancel"), "cancel", [this] { reject(); }), confirm_}));
  layout->setContentsMargins(16, 16, 16, 16);
  setLayout(layout);
  resize(640, 400);
  confirm_->setDefault(true);

  connect(format_, &QComboBox::activated, this, &ExportDialog::applyFormatToPath);
  connect(path_, &QLineEdit::textChanged, this, &ExportDialog::replan);
  connect(shardSize_, &QLineEdit::textChanged, this, &ExportDialog::replan);
  connect(ties_, &QComboBox::currentIndexChanged, this, &ExportDialog::replan);
  applyFormatToPath();
  replan();
  path_->setFocus();
  path_->selectAll();
}

const Format* ExportDialog::chosenFormat() const {
  return format_->currentIndex() == 0 ? nullptr : allFormats()[format_->currentIndex() - 1];
}

void ExportDialog::applyFormatToPath() {
  Path path = toPath(path_->text());
  if (formatOfOutput(path) == chosenFormat()) return;
  if (formatOfOutput(path)) path.replace_extension();
  if (chosenFormat()) path += chosenFormat()->extensions.front();
  path_->setText(fromPath(path));
}

void ExportDialog::browse() {
  const QString chosen =
      chosenFormat() ? QFileDialog::getSaveFileName(this, tr("Export As"), path_->text(), {}, nullptr,
                                                    QFileDialog::DontConfirmOverwrite)
                     : QFileDialog::getExistingDirectory(this, tr("Export Into"), QFileInfo(path_->text()).path());
  if (chosen.isEmpty()) return;
  const int format = format_->currentIndex();
  path_->setText(chosen);
  if (format_->currentIndex() == 0) format_->setCurrentIndex(format);
  applyFormatToPath();
}

void ExportDialog::replan() {
  const QString typed = path_->text().trimmed();
  const Path target = toPath(typed.startsWith("~/") ? QDir::homePath() + typed.mid(1) : typed);
  const Format* format = formatOfOutput(target);
  format_->setCurrentIndex(format ? static_cast<int>(std::ranges::find(allFormats(), format) - allFormats().begin()) + 1
                                  : 0);
  form_->setRowVisible(shardSize_, format == nullptr);
  confirm_->setEnabled(false);
  ExportOptions options{.target = target, .ties = static_cast<TieMode>(ties_->currentIndex()), .replace = true};
  planning_.start(
      {},
      [checkpoint = checkpoint_, options, shardSize = shardSize_->text().toStdString()](Progress&) {
        ExportOptions sized = options;
        if (!formatOfOutput(options.target)) sized.maxShardBytes = parseByteSize(shardSize);
        return planExport(checkpoint, sized);
      },
      [this](ExportPlan plan) { showPlan(std::move(plan)); },
      [this](const JobFailure& failure) {
        summary_->setText(tr("This cannot be exported."));
        showFindings({{Severity::Error, "", failure.message.toStdString()}});
      });
}

void ExportDialog::showPlan(ExportPlan plan) {
  const bool isPossible = plan.refusal().empty();
  const QString files =
      plan.weights.size() > 1 ? displayText(counted(std::ssize(plan.weights), "shard")) : tr("one file");
  QString summary = tr("%1, %2, in %3")
                        .arg(displayText(counted(plan.totals.tensors - plan.totals.aliases, "tensor")),
                             displayText(formatBytes(plan.totals.bytes)), files);
  if (!plan.sideFiles.empty())
    summary += tr(", with %1").arg(displayText(counted(std::ssize(plan.sideFiles), "other file")));
  summary_->setText(isPossible ? summary : tr("This cannot be exported."));
  Findings findings = plan.findings;
  if (plan.replaces && isPossible) {
    const QString what =
        plan.replacesSource ? tr("This replaces the checkpoint you opened, once the new one is complete.")
        : plan.isFolder     ? tr("The folder exists. Its model weights will be replaced; its other files stay.")
                            : tr("The file exists. It will be replaced once the new one is complete.");
    findings.insert(findings.begin(), {Severity::Warning, "", what.toStdString()});
  }
  showFindings(findings);
  confirm_->setText(plan.replaces ? tr("Replace") : tr("Export"));
  confirm_->setEnabled(isPossible);
  plan_ = std::move(plan);
}

void ExportDialog::showFindings(const Findings& findings) {
  constexpr size_t kMostShown = 30;
  while (findings_->count() > 1) delete std::unique_ptr<QLayoutItem>(findings_->takeAt(0))->widget();
  for (const Finding& finding : std::span(findings).first(std::min(findings.size(), kMostShown))) {
    auto* line = new Label(markOf(finding.severity) + " " + displayText(finding.message), TextStyle::Body,
                           toneOf(finding.severity));
    line->setObjectName("exportFinding");
    findings_->insertWidget(findings_->count() - 1, line->wrapping());
  }
}

}  // namespace weighbridge::ui
