#pragma once

#include <QLineEdit>
#include <functional>

#include "ui/document/workspace.h"

namespace weighbridge::ui {

/// An editor for each field of one kind of step, made from the table of steps.
class StepForm : public QWidget {
  Q_OBJECT
 public:
  StepForm(const StepKind& kind, const Workspace& workspace);

  /// Leaves alone an editor that already means this value, so that typing is not disturbed.
  void setStep(const Step& step);
  /// Patterns are completed from the step's input, and new names from the reference.
  void setNames(Checkpoint input, Checkpoint reference);
  /// "May match nothing" shows only where it matters.
  void offerOptional(bool offered);
  void addRemarks(QWidget* remarks) { layout()->addWidget(remarks); }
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

  Editor makeEditor(const Field& field);
  Editor makeFlagEditor(const Field& field);
  Editor makeChoiceEditor(const Field& field);
  Editor makeLinesEditor(const Field& field);
  Editor makeTextEditor(const Field& field);
  void addCompletion(QLineEdit* line, const Field& field);
  QWidget* withChooser(QWidget* editor, const Field& field);
  void report(const Field& field, const Json& value) { emit fieldEdited(std::string(field.name), value); }

  const Workspace& workspace_;
  std::vector<Editor> editors_;
  Checkpoint input_;
  Checkpoint reference_;
  Job completing_;
};

}  // namespace weighbridge::ui
