#include "ui/convert/step_form.h"

#include <QAbstractItemView>
#include <QCheckBox>
#include <QComboBox>
#include <QCompleter>
#include <QFormLayout>
#include <QPlainTextEdit>
#include <QStringListModel>

#include "core/edit/generalise.h"
#include "ui/convert/field_text.h"
#include "ui/document/checkpoint_menu.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

bool namesExistingTensors(const Field& field) {
  return field.type == FieldType::Name || isPattern(field.type);
}

/// Whether the text need not be replaced in order to show the value.
bool means(const QString& text, const Field& field, const Json& value) {
  return textOfValue(field.type, valueOfText(field.type, text)) == textOfValue(field.type, value);
}

}  // namespace

StepForm::StepForm(const StepKind& kind, const Workspace& workspace) : workspace_(workspace) {
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(8, 6, 8, 4);
  auto* layout = new QFormLayout;
  column->addLayout(layout);
  layout->setHorizontalSpacing(10);
  for (const Field& field : kind.fields) editors_.push_back(makeEditor(field));
  editors_.push_back(makeEditor(optionalField()));
  for (const auto& [field, widget, show] : editors_) {
    widget->setObjectName("field_" + displayText(field->name));
    widget->setAccessibleName(displayText(field->label));
    field->type == FieldType::Flag ? layout->addRow(widget)
                                   : layout->addRow(displayText(field->label), withChooser(widget, *field));
  }
  offerOptional(false);
}

StepForm::Editor StepForm::makeEditor(const Field& field) {
  if (field.type == FieldType::Flag) return makeFlagEditor(field);
  if (field.type == FieldType::Choice || field.type == FieldType::DType) return makeChoiceEditor(field);
  return field.type == FieldType::Object ? makeLinesEditor(field) : makeTextEditor(field);
}

StepForm::Editor StepForm::makeFlagEditor(const Field& field) {
  auto* box = new QCheckBox(displayText(field.label));
  connect(box, &QCheckBox::clicked, this,
          [this, &field](bool on) { report(field, field.fallback == on ? Json() : Json(on)); });
  return {&field, box,
          [box, &field](const Json& value) { box->setChecked((value.is_null() ? field.fallback : value) == true); }};
}

StepForm::Editor StepForm::makeChoiceEditor(const Field& field) {
  const bool isDType = field.type == FieldType::DType;
  auto* box = new QComboBox;
  for (const std::string_view choice : isDType ? castTargets() : field.choices) box->addItem(displayText(choice));
  connect(box, &QComboBox::textActivated, this, [this, &field](const QString& text) {
    report(field, field.fallback == text.toStdString() ? Json() : Json(text.toStdString()));
  });
  return {&field, box, [box, &field, isDType](const Json& value) {
            const std::string text = plainText(value.is_null() ? field.fallback : value);
            box->setCurrentIndex(
                box->findText(displayText(isDType ? nameOf(parseDType(text).value_or(DType::Unknown)) : text)));
          }};
}

StepForm::Editor StepForm::makeLinesEditor(const Field& field) {
  auto* lines = new QPlainTextEdit;
  lines->setPlaceholderText(tr("%1\none to a line").arg(displayText(field.hint)));
  lines->setTabChangesFocus(true);
  lines->setFixedHeight(5 * fontMetrics().height());
  connect(lines, &QPlainTextEdit::textChanged, this,
          [this, &field, lines] { report(field, valueOfText(field.type, lines->toPlainText())); });
  return {&field, lines, [lines, &field](const Json& value) {
            const QSignalBlocker quiet(lines);
            if (!means(lines->toPlainText(), field, value)) lines->setPlainText(textOfValue(field.type, value));
          }};
}

StepForm::Editor StepForm::makeTextEditor(const Field& field) {
  auto* line = new QLineEdit;
  line->setMaxLength(std::numeric_limits<int>::max());
  line->setPlaceholderText(displayText(field.hint));
  if (namesExistingTensors(field) || field.name == "to") addCompletion(line, field);
  connect(line, &QLineEdit::textEdited, this,
          [this, &field](const QString& text) { report(field, valueOfText(field.type, text)); });
  return {&field, line, [line, &field](const Json& value) {
            if (means(line->text(), field, value)) return;
            line->setText(textOfValue(field.type, value));
            if (field.type != FieldType::Location && !line->hasFocus()) line->setCursorPosition(0);
          }};
}

void StepForm::addCompletion(QLineEdit* line, const Field& field) {
  auto* completions = new QStringListModel(line);
  auto* completer = new QCompleter(completions, line);
  completer->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
  completer->setWidget(line);
  // For the window's style sheet.
  completer->popup()->setParent(line, Qt::Popup);
  completer->popup()->setObjectName("completions");
  completer->popup()->setTextElideMode(Qt::ElideLeft);
  connect(completer, qOverload<const QString&>(&QCompleter::activated), line, [line, &field](const QString& item) {
    line->setText(line->text().left(startOfLastItem(field.type, line->text())) + item);
    emit line->textEdited(line->text());
  });
  connect(line, &QLineEdit::textEdited, this, [this, line, completer, completions, &field](const QString& text) {
    completing_.start(
        {},
        [typed = text.mid(startOfLastItem(field.type, text)).toStdString(),
         names = namesExistingTensors(field) ? input_ : reference_](Progress&) { return completionsOf(typed, names); },
        [line, completer, completions](const std::vector<std::string>& found) {
          QStringList items;
          for (const std::string& item : found) items << QString::fromStdString(item);
          completions->setStringList(items);
          const bool isTypingAtEnd = line->hasFocus() && line->cursorPosition() == line->text().size();
          items.isEmpty() || !isTypingAtEnd ? completer->popup()->hide() : completer->complete();
        });
  });
}

QWidget* StepForm::withChooser(QWidget* editor, const Field& field) {
  if (field.type != FieldType::Location) return editor;
  QPushButton* chooser = makeMenuButton({}, "chooseLocation");
  chooser->setAccessibleName(tr("Choose"));
  chooser->setToolTip(tr("Choose an open checkpoint, a file or a folder"));
  chooser->setFixedWidth(30);
  connect(chooser->menu(), &QMenu::aboutToShow, this, [this, &field, menu = chooser->menu()] {
    emptyMenu(menu);
    addCheckpointChoices(menu, workspace_, [this, &field](const Path& path) { report(field, path.string()); });
  });
  auto* row = new QWidget;
  row->setLayout(makeRow({editor, chooser}, 4));
  return row;
}

void StepForm::setStep(const Step& step) {
  for (const Editor& editor : editors_) editor.show(member(step.fields, editor.field->name));
}

void StepForm::setNames(Checkpoint input, Checkpoint reference) {
  JobCenter::discard(std::make_shared<Checkpoint>(std::exchange(input_, input)));
  reference_ = reference;
}

void StepForm::offerOptional(bool offered) {
  editors_.back().widget->setVisible(offered);
}

void StepForm::focusNextToFill() {
  QLineEdit* chosen = nullptr;
  for (const Editor& editor : editors_) {
    auto* line = qobject_cast<QLineEdit*>(editor.widget);
    if (line && editor.field->required && (!chosen || !chosen->text().isEmpty())) chosen = line;
  }
  (chosen ? chosen : editors_.front().widget)->setFocus();
}

}  // namespace weighbridge::ui
