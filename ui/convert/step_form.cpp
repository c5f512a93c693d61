#include "ui/convert/step_form.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QCompleter>
#include <QFormLayout>
#include <QLineEdit>
#include <QStringListModel>

#include "core/base/text.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

bool holdsText(FieldType type) {
  return type == FieldType::Pattern || type == FieldType::Name || type == FieldType::Text ||
         type == FieldType::Location || type == FieldType::Choice || type == FieldType::DType;
}

/// Lists, numbers and objects are typed as JSON; what is not JSON stays text, for the step to refuse by name.
Json valueOfText(const Field& field, const QString& typed) {
  const std::string text = typed.toStdString();
  if (text.empty()) return {};
  const bool takesOneText = field.type == FieldType::Patterns || field.type == FieldType::Texts;
  if (holdsText(field.type) || (takesOneText && !text.starts_with('[')) || !Json::accept(text)) return text;
  return Json::parse(text);
}

}  // namespace

StepForm::StepForm(const StepKind& kind) {
  auto* layout = new QFormLayout(this);
  layout->setContentsMargins(8, 6, 8, 4);
  layout->setHorizontalSpacing(10);
  for (const Field& field : kind.fields) {
    const bool isFlag = field.type == FieldType::Flag;
    QWidget* widget = editors_.emplace_back(isFlag ? makeFlagEditor(field) : makeTextEditor(field)).widget;
    widget->setObjectName("field_" + displayText(field.name));
    isFlag ? layout->addRow(widget) : layout->addRow(displayText(field.label), widget);
  }
}

StepForm::Editor StepForm::makeFlagEditor(const Field& field) {
  auto* box = new QCheckBox(displayText(field.label));
  connect(box, &QCheckBox::clicked, this, [this, &field](bool on) {
    emit fieldEdited(std::string(field.name), field.fallback == on ? Json() : Json(on));
  });
  return {&field, box,
          [box, &field](const Json& value) { box->setChecked((value.is_null() ? field.fallback : value) == true); }};
}

StepForm::Editor StepForm::makeTextEditor(const Field& field) {
  auto* line = new QLineEdit;
  line->setPlaceholderText(displayText(field.hint));
  auto* completions = new QStringListModel(line);
  if (field.type == FieldType::Name || field.type == FieldType::Pattern || field.type == FieldType::Patterns) {
    auto* completer = new QCompleter(completions, line);
    completer->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    completer->popup()->setObjectName("completions");
    line->setCompleter(completer);
    connect(completer, qOverload<const QString&>(&QCompleter::activated), line, &QLineEdit::textEdited);
  }
  connect(line, &QLineEdit::textEdited, this, [this, &field, completions](const QString& text) {
    completions->setStringList(completionsOf(text));
    emit fieldEdited(std::string(field.name), valueOfText(field, text));
  });
  return {&field, line, [line, &field](const Json& value) {
            if (valueOfText(field, line->text()) == value) return;
            line->setText(value.is_null() ? QString() : QString::fromStdString(plainText(value)));
          }};
}

/// The names that go on from what is typed, up to their next dot.
QStringList StepForm::completionsOf(const QString& typed) const {
  constexpr int kMostCompletions = 40;
  const std::string start = typed.toStdString();
  const auto nameOf = [this](int index) -> std::string_view { return input_.entries()[index].name; };
  QStringList found;
  for (const int index : input_.naturalOrder()) {
    const std::string_view name = nameOf(index);
    if (!name.starts_with(start) || name == start) continue;
    const size_t dot = name.find('.', start.size());
    const QString completion = QString::fromStdString(std::string(name.substr(0, dot == name.npos ? dot : dot + 1)));
    if (found.isEmpty() || found.back() != completion) found << completion;
    if (found.size() == kMostCompletions) break;
  }
  return found;
}

void StepForm::setStep(const Step& step) {
  for (const Editor& editor : editors_) editor.show(member(step.fields, editor.field->name));
}

void StepForm::focusNextToFill() {
  QLineEdit* chosen = nullptr;
  for (const Editor& editor : editors_) {
    auto* line = qobject_cast<QLineEdit*>(editor.widget);
    if (line && editor.field->required && (!chosen || !chosen->text().isEmpty())) chosen = line;
  }
  if (chosen) chosen->setFocus();
}

}  // namespace weighbridge::ui
