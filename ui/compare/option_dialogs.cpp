#include "ui/compare/option_dialogs.h"

#include <QCheckBox>
#include <QCoreApplication>
#include <QDialog>
#include <QFormLayout>
#include <QHeaderView>
#include <QPlainTextEdit>

#include "core/base/text.h"
#include "core/edit/pattern.h"
#include "ui/document/name_filter.h"
#include "ui/widgets/card.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/table_view.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

class CompareQuestions {
  Q_DECLARE_TR_FUNCTIONS(CompareQuestions)
};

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
  throw Error("{} is not a tolerance. Write a number such as 1e-5.", inQuotes(field.text().toStdString()));
}

std::pair<std::string, std::string> parseRenameRule(const QString& line) {
  const qsizetype sign = line.indexOf('=');
  if (sign < 0) throw Error("{} has no '=' between A's pattern and B's name.", inQuotes(line.toStdString()));
  std::pair rule(line.left(sign).trimmed().toStdString(), line.mid(sign + 1).trimmed().toStdString());
  const NameTemplate checked(rule.second, Pattern(rule.first));
  return rule;
}

/// A side, a filter and the names that it lets through.
class TensorChooser : public QWidget {
 public:
  TensorChooser(const Comparison& comparison, int side, const std::string& name, const char* prefix)
      : sides_{comparison.a, comparison.b},
        side_(makeChoice(
            CompareQuestions::tr("Checkpoint"), (prefix + std::string("Side")).c_str(),
            {"A: " + displayText(comparison.a.origin().title), "B: " + displayText(comparison.b.origin().title)},
            [this](int) { refill(); })),
        filter_(makeFilterField(CompareQuestions::tr("Filter"), (prefix + std::string("Filter")).c_str(),
                                [this] { refill(); })),
        model_(new CellListModel({{}, {}}, this)),
        table_(new TableView(model_, (prefix + std::string("Names")).c_str())),
        wanted_(name) {
    table_->horizontalHeader()->hide();
    table_->setColumnWidths({0, 13});
    table_->setSelectionMode(QAbstractItemView::SingleSelection);
    table_->setEmptyText(CompareQuestions::tr("No name matches the filter."));
    setLayout(makeColumn({side_, filter_, table_}, 6));
    side_->setCurrentIndex(side);
    refill();
  }

  HandPickedTensor chosen() const {
    if (!table_->currentIndex().isValid()) throw Error("Choose a tensor on each side.");
    return {sides_[side_->currentIndex()], entries_[table_->currentIndex().row()]};
  }

 private:
  void refill() {
    constexpr size_t kMostListed = 2000;
    const Checkpoint& checkpoint = sides_[side_->currentIndex()];
    const NameFilter filter(filter_->text().toStdString());
    QList<QList<Cell>> rows;
    int selected = 0;
    entries_.clear();
    for (const int index : checkpoint.naturalOrder()) {
      const Entry& entry = checkpoint.entries()[index];
      if (!filter.accepts(entry.name)) continue;
      if (entry.name == wanted_) selected = static_cast<int>(entries_.size());
      entries_.push_back(index);
      rows.append({Cell::text(displayText(entry.name)),
                   Cell::text(displayText(formatShape(entry.tensor->shape())), Tone::Muted)});
      if (entries_.size() == kMostListed) break;
    }
    model_->setRows(std::move(rows));
    table_->selectRow(selected);
  }

  std::array<Checkpoint, 2> sides_;
  QComboBox* side_;
  QLineEdit* filter_;
  CellListModel* model_;
  TableView* table_;
  std::string wanted_;
  std::vector<int> entries_;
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
  auto* first = new TensorChooser(comparison, 0, name, "first");
  auto* second = new TensorChooser(comparison, 1, name, "second");
  QVBoxLayout* content = makeColumn({});
  content->addLayout(makeRow({first, second}, 16), 1);
  openQuestion(parent, CompareQuestions::tr("Compare Two Tensors"), content, {940, 500},
               [=] { chosen(first->chosen(), second->chosen()); });
}

}  // namespace weighbridge::ui
