#include "ui/lora/adapter_page.h"

#include <cmath>

#include "core/base/text.h"
#include "core/formats/hub_cache.h"
#include "core/formats/open.h"
#include "core/io/parallel.h"
#include "ui/document/checkpoint_menu.h"
#include "ui/plots/heatmap_view.h"
#include "ui/plots/spectrum_view.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

Cell factorCell(const lora::Part& factor) {
  if (!factor) return Cell::text(AdapterPage::tr("missing"), Tone::Error);
  const Tensor& tensor = *factor.tensor;
  return Cell::text(displayText(formatShape(tensor.shape())), Tone::Muted,
                    displayText(fmt::format("{}, {}", factor.name, nameOf(tensor.dtype()))));
}

Cell moduleCell(const lora::ModuleOverview& module) {
  const QString path = displayText(module.module.path);
  Cell cell = Cell::text(path, Tone::Normal, module.problem.empty() ? path : displayText(module.problem));
  if (module.module.magnitude) cell.marks.append({"  DoRA", Tone::Muted});
  if (!module.problem.empty()) cell.marks.append({"  " + markOf(Severity::Error), Tone::Error});
  return cell;
}

Cell scaleCell(const std::optional<lora::Scale>& scale) {
  return scale ? Cell::number(valueText(scale->value), displayText(scale->from))
               : Cell::number("?", {}, 0, Tone::Muted);
}

}  // namespace

AdapterPage::AdapterPage(Workspace& workspace, Document& document)
    : workspace_(workspace),
      document_(document),
      overview_(std::make_shared<const lora::Overview>()),
      title_((new Label({}, TextStyle::Title))->eliding()),
      subtitle_(makeCaption()),
      doubts_(new Banner("adapterDoubts")),
      table_(new ModuleTable(columns(), "adapterModules")),
      updateCard_(new Card(tr("Update"))),
      heatmap_(new HeatmapView),
      spectrum_(new SpectrumView) {
  subtitle_->setObjectName("adapterSummary");
  table_->setAccessibleName(tr("Modules of the adapter"));
  table_->setEmptyText(tr("No module lies in this group."));
  QPushButton* merge = makeMenuButton(tr("Merge into"), "mergeInto");
  QHBoxLayout* heading = makeRow({merge});
  heading->insertLayout(0, makeColumn({title_, subtitle_}, 0), 1);
  auto* modules = new Card;
  modules->body()->addWidget(table_);
  QVBoxLayout* column = makeColumn({doubts_});
  column->insertLayout(0, heading);
  column->addWidget(modules, 2);
  column->addWidget(makePictures(), 3);
  setLayout(column);

  connect(merge->menu(), &QMenu::aboutToShow, this, [this, merge] { fillMergeMenu(*merge->menu()); });
  connect(&document, &Document::selectionChanged, this, &AdapterPage::listModules);
  connect(table_, &ModuleTable::currentModuleChanged, this, &AdapterPage::showCurrentModule);
}

QWidget* AdapterPage::makePictures() {
  Label* readout = makeCaption();
  connect(heatmap_, &HeatmapView::readoutChanged, readout, &Label::setText);
  updateCard_->body()->addWidget(heatmap_, 1);
  updateCard_->body()->addWidget(readout);
  auto* spectrumCard = new Card(tr("Spectrum"));
  spectrumCard->body()->addWidget(spectrum_, 1);
  auto* pictures = new QWidget;
  QHBoxLayout* row = makeRow({updateCard_, spectrumCard}, kGap);
  for (Card* card : {updateCard_, spectrumCard}) {
    card->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    row->setStretchFactor(card, 1);
  }
  pictures->setLayout(row);
  return pictures;
}

const Spectrum* AdapterPage::spectrumOf(int module) const {
  return measures_.empty() || !measures_[module].problem.empty() ? nullptr : &measures_[module].spectrum;
}

std::vector<ModuleTable::Column> AdapterPage::columns() const {
  const auto at = [this](int i) -> const lora::ModuleOverview& { return overview_->modules[i]; };
  const auto norm = [this](int i) { return spectrumOf(i) ? spectrumOf(i)->frobeniusNorm : NAN; };
  const auto stableRank = [this](int i) { return spectrumOf(i) ? spectrumOf(i)->stableRank() : NAN; };
  const auto measured = [this](int i, double value, double bar) {
    if (measures_.empty()) return Cell::number("…", {}, 0, Tone::Muted);
    if (std::isnan(value)) return Cell::number("–", displayText(measures_[i].problem), 0, Tone::Muted);
    return Cell::number(valueText(value), exactValueText(value), bar);
  };
  return {
      {tr("Module"), 0, [at](int i) { return moduleCell(at(i)); }},
      {tr("A"), 10, [at](int i) { return factorCell(at(i).module.a); }},
      {tr("B"), 10, [at](int i) { return factorCell(at(i).module.b); }},
      {tr("Scale"), 6, [at](int i) { return scaleCell(at(i).scale); },
       [at](int i) { return at(i).scale ? at(i).scale->value : NAN; }},
      {tr("‖Δ‖"), 8, [=, this](int i) { return measured(i, norm(i), norm(i) > 0 ? norm(i) / largestNorm_ : 0); }, norm},
      {tr("Stable rank"), 11, [=](int i) { return measured(i, stableRank(i), 0); }, stableRank}};
}

void AdapterPage::setOverview(std::shared_ptr<const lora::Overview> overview) {
  table_->setModules({});
  overview_ = std::move(overview);
  measures_.clear();
  title_->setText(displayText(overview_->title));
  QStringList facts{tr("%1 adapter").arg(displayText(nameOf(overview_->dialect))),
                    displayText(counted(std::ssize(overview_->modules), "module")), displayText(overview_->summary)};
  if (!overview_->otherTensors.empty())
    facts << tr("also holds %1").arg(displayText(listSome(overview_->otherTensors, 2)));
  // A base that was trained on from a folder goes by that folder's name.
  const Path base = overview_->baseModel;
  if (!base.empty()) facts << tr("for %1").arg(displayText(base.is_absolute() ? titleOf(base) : base.string()));
  subtitle_->setText(facts.join(" · "));
  listModules();
  showDoubts();
  measureModules();
  findNamedBase();
}

void AdapterPage::listModules() {
  const Selection& selection = document_.selection();
  std::vector<int> listed;
  for (int i = 0; i < std::ssize(overview_->modules); ++i) {
    const lora::Module& module = overview_->modules[i].module;
    if (!selection.isGroup || module.a.name.starts_with(selection.name) || module.b.name.starts_with(selection.name)) {
      listed.push_back(i);
    }
  }
  table_->setModules(std::move(listed));
  if (table_->currentModule() < 0) table_->setCurrentIndex(table_->model()->index(0, 0));
  showCurrentModule();
}

void AdapterPage::measureModules() {
  job_.start(
      tr("Measuring the updates"),
      [overview = overview_](Progress& progress) {
        const std::vector<lora::ModuleOverview>& modules = overview->modules;
        for (const lora::ModuleOverview& one : modules) {
          if (one.update) progress.expect(one.module.a.tensor->bytes() + one.module.b.tensor->bytes());
        }
        std::vector<Measure> measures(modules.size());
        parallelFor(std::ssize(modules), [&](int64_t i) {
          try {
            measures[i].spectrum = lora::spectrumOf(modules[i], progress);
          } catch (const Error& error) {
            measures[i].problem = error.what();
          }
        });
        return measures;
      },
      [this](std::vector<Measure> measures) {
        measures_ = std::move(measures);
        largestNorm_ = 0;
        for (const Measure& one : measures_) largestNorm_ = std::max(largestNorm_, one.spectrum.frobeniusNorm);
        listModules();
        showDoubts();
      },
      [this](const JobFailure& failure) {
        doubts_->showMessage(failure.stopped ? tr("Measuring the updates was stopped.") : failure.message, Tone::Normal,
                             {{tr("Resume"), [this] { setOverview(overview_); }}});
      });
}

void AdapterPage::showCurrentModule() {
  const int current = table_->currentModule();
  const lora::ModuleOverview* module = current < 0 ? nullptr : &overview_->modules[current];
  const TensorPtr update = module ? module->update : nullptr;
  if (heatmap_->tensor() != update) heatmap_->setTensor(update);
  const Spectrum* known = module ? spectrumOf(current) : nullptr;
  known ? spectrum_->setSpectrum(*known) : spectrum_->setTensor(nullptr);
  const QString product = !module || module->scale ? tr("scale · B · A") : tr("B · A");
  updateCard_->hint()->setText(update ? product + ", " + displayText(formatShape(update->shape())) : QString());
}

void AdapterPage::showDoubts() {
  std::vector<std::string> untrained;
  std::string problem = overview_->problem;
  for (size_t i = 0; i < measures_.size(); ++i) {
    const std::string& path = overview_->modules[i].module.path;
    if (measures_[i].problem.empty() && measures_[i].spectrum.frobeniusNorm == 0) untrained.push_back(path);
    if (problem.empty() && !measures_[i].problem.empty()) problem = inQuotes(path) + ": " + measures_[i].problem;
  }
  if (!problem.empty()) {
    doubts_->showMessage(displayText(problem), Tone::Error);
  } else if (!untrained.empty()) {
    doubts_->showMessage(tr("Untrained: the update is all zero in %1.").arg(displayText(listSome(untrained))),
                         Tone::Warning);
  } else if (overview_->rankNeedingAlpha > 0) {
    doubts_->showMessage(tr("No config gives its alpha, so the updates are shown unscaled. A merge will ask for it."),
                         Tone::Warning);
  } else {
    doubts_->hide();
  }
}

void AdapterPage::fillMergeMenu(QMenu& menu) {
  emptyMenu(&menu);
  // A merge reads the adapter's file, which does not have the edits.
  if (!document_.recipe().empty()) return menu.addAction(tr("Export the edited adapter first"))->setEnabled(false);
  const auto openAndMerge = [this](const Path& path) { mergeInto(*workspace_.open(path)); };
  if (overview_->holdsItsBase) {
    menu.addAction(tr("The Base in This File"), this, [this] { mergeInto(document_); })
        ->setObjectName("mergeIntoItself");
  }
  if (!namedBase_.empty()) {
    menu.addAction(tr("Its Base, %1").arg(withoutMnemonics(displayText(titleOf(namedBase_)))), this,
                   [this, openAndMerge] { openAndMerge(namedBase_); })
        ->setObjectName("mergeIntoNamedBase");
  }
  addCheckpointChoices(&menu, workspace_, openAndMerge);
}

void AdapterPage::findNamedBase() {
  namedBase_.clear();
  locating_.start(
      {},
      [name = overview_->baseModel](Progress&) {
        std::error_code ignored;
        const Path path = resolveModelName(name);
        return !name.empty() && std::filesystem::is_directory(path, ignored) ? path : Path();
      },
      [this](Path found) { namedBase_ = std::move(found); });
}

void AdapterPage::mergeInto(Document& base) {
  workspace_.setCurrent(&base);
  workspace_.setMode(Mode::Convert);
  base.addStep({"merge_lora", {{"adapter", document_.path().string()}}});
  workspace_.chooseSides({&base, true}, {&base});
}

}  // namespace weighbridge::ui
