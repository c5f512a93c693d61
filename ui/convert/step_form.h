#pragma once

#include <QWidget>
#include <functional>

#include "core/edit/step.h"
#include "core/tensor/checkpoint.h"

namespace weighbridge::ui {

/// An editor for each field of one kind of step, made from the table of steps.
class StepForm : public QWidget {
  Q_OBJECT
 public:
  explicit StepForm(const StepKind& kind);

  /// Leaves alone an editor that already means this value, so that typing is not disturbed.
  void setStep(const Step& step);
  /// The step's input, whose names the editors complete.
  void setInput(Checkpoint input) { input_ = input; }
  void focusNextToFill();

 signals:
  /// A null value removes the field.
  void fieldEdited(const std::string& name, const Json& value);

 private:
  struct Editor {
    const Field* field;
    QWidget* widget;
    std::function<void(const Json&)> show;
  };

  Editor makeFlagEditor(const Field& field);
  Editor makeTextEditor(const Field& field);
  QStringList completionsOf(const QString& typed) const;

  std::vector<Editor> editors_;
  Checkpoint input_;
};

}  // namespace weighbridge::ui
