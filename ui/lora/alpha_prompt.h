#pragma once

#include "core/edit/step.h"
#include "ui/jobs/job.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The part of a merge step's form that asks for alpha. It shows while neither the adapter nor the step gives one.
class AlphaPrompt : public QWidget {
  Q_OBJECT
 public:
  AlphaPrompt();

  void setStep(const Step& step);

 signals:
  void fieldEdited(const std::string& name, const Json& value);

 private:
  void showChoices();

  std::string adapter_;
  bool hasAlpha_ = false;
  /// 0 while no alpha is needed.
  int64_t rank_ = 0;
  Label* question_;
  QPushButton* sameAsRank_;
  QPushButton* usual_;
  Job job_;
};

}  // namespace weighbridge::ui
