#include "ui/compare/option_dialogs.h"

#include <QCheckBox>
#include <QCoreApplication>
#include <QDialog>
#include <QFormLayout>
#include <QPlainTextEdit>

#include "core/base/text.h"
#include "core/edit/pattern.h"
#include "ui/document/tensor_chooser.h"
#include "ui/widgets/card.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

class CompareQuestions {
  Q_DECLARE_TR_FUNCTIONS(CompareQuestions)
};

[[noreturn]] void refuseAnswer(const QString& why) {
  throw Error("{}", why.toStdString());
}

/// `confirm` throws an Error to keep the dialog open, with its message in place.
void openQuestion(QWidget* parent, const QString& title, QVBoxLayout* content, QSize size,
                  const std::function<void()>& confirm) {
  auto* dialog = new QDialog(parent);
  auto* problem = (new Label)->wrapping();
  problem->setObjectName("questionProblem");
  problem->hide();
  QPushButton* apply = makePrimaryButton(CompareQuestions::tr("Compare"), "confirm", [dialog, problem, confirm] {
    try {
      confirm();
      dialog->accept();
    } catch (const Error& error) {
      problem->showText(displayText(error.what()), Tone::Error);
    }
  });
  content->addWidget(problem);
  content->addLayout(
      makeRow({nullptr, makeButton(CompareQuestions::tr("Cancel"), "cancel", [dialog] { dialog->reject(); }), apply}));
  content->setContentsMargins(16, 16, 16, 16);
  dialog->setLayout(content);
  dialog->setAttribute(Qt::WA_DeleteOnClose);
  dialog->setWindowTitle(title);
  dialog->resize(size);
  apply->setDefault(true);
  dialog->open();
}

double toleranceIn(const QLineEdit& field) {
  bool isNumber = false;
  const double value = field.text().isEmpty() ? 0 : QString(field.text()).replace(',', '.').toDouble(&isNumber);
  if (field.text().isEmpty() || (isNumber && std::isfinite(value) && value >= 0)) return value;
  refuseAnswer(CompareQuestions::tr("'%1' is not a tolerance. Write a number such as 1e-5.").arg(field.text()));
}

std::pair<std::string, std::string> parseRenameRule(const QString& line) {
  const qsizetype sign = line.indexOf('=');
  if (sign < 0) refuseAnswer(CompareQuestions::tr("'%1' has no '=' between A's pattern and B's name.").arg(line));
  std::pair rule(line.left(sign).trimmed().toStdString(), line.mid(sign + 1).trimmed().toStdString());
  const NameTemplate checked(rule.second, Pattern(rule.first));
  return rule;
}

/// A choice of side, above a choice among its tensors.
class SideAndTensor : public QWidget {
 public:
  SideAndTensor(const Comparison& comparison, int side, const std::string& preferred)
      : sides_{comparison.a, comparison.b} {
    const std::string name = side == 0 ? "first" : "second";
    const QString title = side == 0 ? CompareQuestions::tr("First tensor") : CompareQuestions::tr("Second tensor");
    const auto offer = [this, preferred](int chosen) {
      tensors_->offer({.checkpoint = sides_[chosen],
                       .preferred = preferred,
                       .whyEmpty = CompareQuestions::tr("There are no tensors.")});
    };
    tensors_ = new TensorChooser(title, name);
    side_ = makeChoice(
        CompareQuestions::tr("Checkpoint"), (name + "Side").c_str(),
        {"A: " + displayText(comparison.a.origin().title), "B: " + displayText(comparison.b.origin().title)}, offer);
    setLayout(makeColumn({side_, tensors_}, 6));
    side_->setCurrentIndex(side);
    offer(side);
  }

  HandPickedTensor chosen() const {
    const Entry* entry = tensors_->chosen();
    if (!entry) refuseAnswer(CompareQuestions::tr("Choose a tensor on each side."));
    const Checkpoint& checkpoint = sides_[side_->currentIndex()];
    return {checkpoint, checkpoint.indexOf(*entry)};
  }

 private:
  std::array<Checkpoint, 2> sides_;
  QComboBox* side_;
  TensorChooser* tensors_;
};

}  // namespace

void askForTolerance(QWidget* parent, Tolerance current, const std::function<void(Tolerance)>& chosen) {
  auto* absolute = new QLineEdit(QString::number(current.absolute));
  auto* relative = new QLineEdit(QString::number(current.relative));
  absolute->setObjectName("absoluteTolerance");
  relative->setObjectName("relativeTolerance");
  auto* form = new QFormLayout;
  form->addRow(CompareQuestions::tr("&Absolute"), absolute);
  form->addRow(CompareQuestions::tr("&Relative"), relative);
  QVBoxLayout* content = makeColumn(
      {new Label(CompareQuestions::tr("An element has changed where |a − b| > absolute + relative × |b|."))});
  content->addLayout(form);
  openQuestion(parent, CompareQuestions::tr("Tolerance"), content, {},
               [=] { chosen({toleranceIn(*absolute), toleranceIn(*relative)}); });
}

void askForPairing(QWidget* parent, const PairingRules& current, const QString& outcome,
                   const std::function<void(PairingRules)>& chosen) {
  auto* renames = new QPlainTextEdit;
  renames->setObjectName("pairingRules");
  renames->setAccessibleName(CompareQuestions::tr("Your own rules"));
  renames->setTabChangesFocus(true);
  renames->setPlaceholderText("blocks.{n}.* = model.layers.{n}.*");
  for (const auto& [from, to] : current.renames)
    renames->appendPlainText(QString::fromStdString(fmt::format("{} = {}", from, to)));
  const auto makeRule = [](const QString& text, const char* name, bool isOn) {
    auto* box = new QCheckBox(text);
    box->setObjectName(name);
    box->setChecked(isOn);
    return box;
  };
  QCheckBox* prefixes = makeRule(CompareQuestions::tr("Without wrapper prefixes, such as module."), "ignorePrefixes",
                                 current.ignoresPrefixes);
  QCheckBox* gguf = makeRule(CompareQuestions::tr("By the names that conversion to GGUF gives"), "useGgufNames",
                             current.usesGgufNames);
  QCheckBox* values =
      makeRule(CompareQuestions::tr("By equal values that no other tensor has"), "useValues", current.usesValues);
  QVBoxLayout* content = makeColumn(
      {new Label(CompareQuestions::tr("First your own rules, one to a line: a pattern in A = the name in B")), renames,
       new Label(CompareQuestions::tr("Then equal names, and what is left:")), prefixes, gguf, values,
       (new Label(outcome, TextStyle::Body, Tone::Muted))->wrapping()},
      8);
  openQuestion(parent, CompareQuestions::tr("Pairing"), content, {560, 360}, [=] {
    PairingRules rules{{}, prefixes->isChecked(), gguf->isChecked(), values->isChecked()};
    for (const QString& line : renames->toPlainText().split('\n')) {
      if (!line.trimmed().isEmpty()) rules.renames.push_back(parseRenameRule(line));
    }
    chosen(std::move(rules));
  });
}

void askForTwoTensors(QWidget* parent, const Comparison& comparison, const std::string& name,
                      const std::function<void(const HandPickedTensor&, const HandPickedTensor&)>& chosen) {
  auto* first = new SideAndTensor(comparison, 0, name);
  auto* second = new SideAndTensor(comparison, 1, name);
  QVBoxLayout* content = makeColumn({});
  content->addLayout(makeRow({first, second}, 16), 1);
  openQuestion(parent, CompareQuestions::tr("Compare Two Tensors"), content, {1040, 500},
               [=] { chosen(first->chosen(), second->chosen()); });
}

}  // namespace weighbridge::ui
