#pragma once

#include "core/analysis/spectrum.h"
#include "core/edit/lora/overview.h"
#include "ui/document/workspace.h"
#include "ui/lora/module_table.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

class HeatmapView;
class SpectrumView;

/// An adapter without its base: its modules with A and B paired, and the heatmap and spectrum of each update.
class AdapterPage : public QWidget {
  Q_OBJECT
 public:
  AdapterPage(Workspace& workspace, Document& document);

  void setOverview(std::shared_ptr<const lora::Overview> overview);

 private:
  struct Measure {
    Spectrum spectrum;
    std::string problem;
  };

  std::vector<ModuleTable::Column> columns() const;
  QWidget* makePictures();
  /// Null until it is known.
  const Spectrum* spectrumOf(int module) const;
  void listModules();
  void measureModules();
  void showCurrentModule();
  void showDoubts();
  void fillMergeMenu(QMenu& menu);
  void findNamedBase();
  void mergeInto(Document& base);

  Workspace& workspace_;
  Document& document_;
  std::shared_ptr<const lora::Overview> overview_;
  std::vector<Measure> measures_;
  double largestNorm_ = 0;
  Label* title_;
  Label* subtitle_;
  Banner* doubts_;
  ModuleTable* table_;
  Card* updateCard_;
  HeatmapView* heatmap_;
  SpectrumView* spectrum_;
  /// The model that the adapter's config names, if it is on this machine.
  Path namedBase_;
  Job locating_;
  Job job_;
};

}  // namespace weighbridge::ui
