#include "ui/convert/export_dialog.h"

#include <QDir>
#include <QFileDialog>

#include "core/base/text.h"
#include "core/edit/command_line.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

bool losesFiles(const ExportPlan& plan) {
  return plan.isFolder ? !plan.replacedFiles.empty() : plan.replaces;
}

Finding whatIsAtTheTarget(const ExportPlan& plan) {
  const QString what =
      plan.replacesSource ? ExportDialog::tr("This replaces the checkpoint you opened, once the new one is complete.")
      : !plan.isFolder    ? ExportDialog::tr("The file exists. It will be replaced once the new one is complete.")
      : losesFiles(plan)  ? ExportDialog::tr("The folder exists. This replaces its %1. Any other files stay.")
                               .arg(QString::fromStdString(listSome(plan.replacedFiles, kMostReplacedNamed)))
                         : ExportDialog::tr("The folder exists. Its files stay, and these are added.");
  return {losesFiles(plan) ? Severity::Warning : Severity::Note, "", what.toStdString()};
}

}  // namespace

Path suggestedTarget(const Origin& source, const Format* format) {
  const Path opened = source.folder.empty() ? source.path : source.folder;
  // Nobody would look for it in a cache.
  const bool isCached = std::ranges::count(opened, Path("snapshots")) + std::ranges::count(opened, Path(".cache")) > 0;
  const Path title = Path(source.title).filename();
  Path target =
      (isCached ? toPath(QDir::homePath()) : opened.parent_path()) / (source.folder.empty() ? title.stem() : title);
  return target += fmt::format("-edited{}", format ? format->extensions.front() : "");
}

ExportDialog::ExportDialog(Checkpoint source, Checkpoint result, const ExportChoice& initial, Findings cautions,
                           QWidget* parent)
    : QDialog(parent),
      source_(source),
      checkpoint_(result),
      cautions_(std::move(cautions)),
      form_(new QFormLayout),
      format_(new QComboBox),
      path_(new QLineEdit(fromPath(initial.options.target))),
      shardSize_(new QLineEdit(displayText(byteSizeText(initial.options.maxShardBytes.value_or(kDefaultShardBytes))))),
      ties_(new QComboBox),
      verify_(new QCheckBox(tr("&Verify: read it back and compare every byte with the preview"))),
      formatSummary_((new Label)->eliding(Qt::ElideRight)),
      summary_((new Label({}, TextStyle::Strong))->wrapping()),
      accounting_((new Label({}, TextStyle::Body, Tone::Muted))->wrapping()),
      cast_(makeButton(tr("Add a cast to F32"), "castForExport",
                       [this] {
                         reject();
                         emit castRequested(choice());
                       })),
      copy_(makeButton(tr("Copy as command"), "copyExportCommand", [this] { emit commandRequested(choice()); })),
      findings_(makeColumn({nullptr}, 6)),
      confirm_(makePrimaryButton(tr("Export"), "confirmExport", [this] {
        emit confirmed(*plan_, choice());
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
  }
  ties_->addItems({tr("Store once"), tr("Write a copy for each name")});
  ties_->setCurrentIndex(static_cast<int>(initial.options.ties));
  verify_->setObjectName("verify");
  verify_->setChecked(initial.verify);
  accounting_->setObjectName("exportAccounting");
  cast_->hide();

  QHBoxLayout* pathRow = makeRow({path_, makeButton(tr("Choose…"), "choosePath", [this] { browse(); })});
  form_->addRow(tr("&Format"), format_);
  form_->addRow(QString(), formatSummary_);
  form_->addRow(tr("Save as"), pathRow);
  form_->addRow(tr("Largest &shard"), shardSize_);
  form_->addRow(tr("&Tied tensors"), ties_);
  form_->setRowVisible(ties_, result.totals().aliases > 0);
  form_->addRow(QString(), verify_);
  auto* outcome = new Card;
  outcome->body()->addWidget(summary_);
  findings_->insertWidget(0, accounting_);
  outcome->body()->addWidget(makeScrolling(findings_), 1);
  QVBoxLayout* layout = makeColumn({}, 14);
  layout->addLayout(form_);
  layout->addWidget(outcome, 1);
  layout->addLayout(
      makeRow({copy_, cast_, nullptr, makeButton(tr("Cancel"), "cancel", [this] { reject(); }), confirm_}));
  layout->setContentsMargins(16, 16, 16, 16);
  setLayout(layout);
  resize(660, 460);
  confirm_->setDefault(true);

  connect(format_, &QComboBox::activated, this, &ExportDialog::applyFormatToPath);
  connect(path_, &QLineEdit::textChanged, this, &ExportDialog::replan);
  connect(shardSize_, &QLineEdit::textChanged, this, &ExportDialog::replan);
  connect(ties_, &QComboBox::currentIndexChanged, this, &ExportDialog::replan);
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
  formatSummary_->showText(
      format ? displayText(format->summary) : tr("safetensors shards, with the config and tokenizer beside them."),
      Tone::Muted);
  confirm_->setEnabled(false);
  copy_->setEnabled(false);
  ExportOptions options{.target = target, .ties = static_cast<TieMode>(ties_->currentIndex()), .replace = true};
  planning_.start(
      {},
      [source = source_, checkpoint = checkpoint_, options, shardSize = shardSize_->text().toStdString()](Progress&) {
        ExportOptions sized = options;
        if (!formatOfOutput(options.target)) sized.maxShardBytes = parseByteSize(shardSize);
        const ExportPlan plan = planExport(checkpoint, sized);
        return std::tuple(plan, sized, Accounting(source, checkpoint, plan.totals));
      },
      [this](std::tuple<ExportPlan, ExportOptions, Accounting> planned) {
        auto& [plan, sized, accounting] = planned;
        options_ = sized;
        options_.replace = plan.replaces;
        showPlan(std::move(plan), accounting);
      },
      [this](const JobFailure& failure) {
        summary_->setText(tr("This cannot be exported."));
        showFindings({{Severity::Error, "", failure.message.toStdString()}});
      });
}

ExportChoice ExportDialog::choice() const {
  return {options_, verify_->isChecked()};
}

void ExportDialog::showPlan(ExportPlan plan, const Accounting& accounting) {
  const bool isPossible = plan.refusal().empty();
  const QString files = !plan.components.empty()  ? displayText(counted(std::ssize(plan.components), "folder"))
                        : plan.weights.size() > 1 ? displayText(counted(std::ssize(plan.weights), "shard"))
                                                  : tr("one file");
  QString summary = tr("%1, %2, in %3")
                        .arg(displayText(counted(plan.totals.tensors - plan.totals.aliases, "tensor")),
                             displayText(formatBytes(plan.totals.bytes)), files);
  if (!plan.sideFiles.empty())
    summary += tr(", with %1").arg(displayText(counted(std::ssize(plan.sideFiles), "other file")));
  summary_->setText(isPossible ? summary : tr("This cannot be exported."));
  QStringList account{displayText(accounting.headline()) + "."};
  for (const std::string& line : accounting.drops()) account << displayText(line);
  accounting_->setText(account.join('\n'));
  cast_->setVisible(std::ranges::any_of(plan.findings, [](const Finding& finding) {
    return finding.code == "unsupported_dtype" && finding.message.find("--dtype") != std::string::npos;
  }));
  copy_->setEnabled(isPossible);
  Findings findings = plan.findings;
  findings.insert(findings.begin() + countOf(findings, Severity::Error), cautions_.begin(), cautions_.end());
  if (plan.replaces && isPossible) findings.insert(findings.begin(), whatIsAtTheTarget(plan));
  showFindings(findings);
  confirm_->setText(losesFiles(plan) ? tr("Replace") : tr("Export"));
  confirm_->setEnabled(isPossible);
  plan_ = std::move(plan);
}

void ExportDialog::showFindings(const Findings& findings) {
  constexpr size_t kMostShown = 30;
  while (findings_->count() > 2) delete std::unique_ptr<QLayoutItem>(findings_->takeAt(1))->widget();
  for (const Finding& finding : std::span(findings).first(std::min(findings.size(), kMostShown))) {
    auto* line = new Label(markOf(finding.severity) + " " + withoutOptions(displayText(finding.message)),
                           TextStyle::Body, toneOf(finding.severity));
    line->setObjectName("exportFinding");
    findings_->insertWidget(findings_->count() - 1, line->wrapping());
  }
}

}  // namespace weighbridge::ui
