#include "ui/document/selection_actions.h"

#include <QApplication>
#include <QClipboard>

#include "core/edit/generalise.h"
#include "core/edit/pattern.h"
#include "ui/document/tie_dialog.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {

SelectionActions::SelectionActions(Workspace& workspace, QWidget* window)
    : QObject(window),
      workspace_(workspace),
      window_(window),
      copyName_(add(tr("Copy &Name"), "copyName", tr("Ctrl+Shift+C"),
                    [this] {
                      const Selection& selection = workspace_.current()->selection();
                      QApplication::clipboard()->setText(
                          QString::fromStdString(selection.name).chopped(selection.isGroup));
                    })),
      rename_(add(tr("Rena&me"), "rename", tr("F2"), [this] { emit renameRequested(); })),
      tie_(add(tr("&Tie To…"), "tie", tr("Ctrl+T"), [this] { chooseTie(); })),
      untie_(add(tr("Unt&ie"), "untie", tr("Ctrl+Shift+T"), [this] { addMatchStep("untie"); })),
      keep_(add(tr("&Keep Only This"), "keep", {}, [this] { addMatchStep("keep"); })),
      drop_(add(tr("&Drop"), "drop", tr("Del"), [this] { addMatchStep("drop"); })) {
  connect(&workspace, &Workspace::currentChanged, this, &SelectionActions::updateEnabled);
  connect(&workspace, &Workspace::modeChanged, this, &SelectionActions::updateEnabled);
  connect(&workspace, &Workspace::opened, this, [this](Document* document) {
    for (const auto signal : {&Document::selectionChanged, &Document::evaluated, &Document::stateChanged}) {
      connect(document, signal, this, &SelectionActions::updateEnabled);
    }
  });
  updateEnabled();
}

QAction* SelectionActions::add(const QString& text, const char* name, const QKeySequence& shortcut,
                               const std::function<void()>& run) {
  auto* action = new QAction(text, this);
  action->setObjectName(name);
  action->setShortcut(shortcut);
  connect(action, &QAction::triggered, this, run);
  return action;
}

void SelectionActions::addTo(QMenu* menu) const {
  menu->addAction(copyName_);
  menu->addSeparator();
  menu->addActions({rename_, tie_, untie_, keep_, drop_});
  QMenu* steps = menu->addMenu(tr("Make a &Step"));
  steps->menuAction()->setObjectName("makeStep");
  const auto enable = [this, steps] { steps->setEnabled(drop_->isEnabled()); };
  connect(drop_, &QAction::enabledChanged, steps, enable);
  enable();
  connect(steps, &QMenu::aboutToShow, this, [this, steps] { fillStepMenu(steps); });
}

void SelectionActions::fillStepMenu(QMenu* menu) const {
  emptyMenu(menu);
  const Selection& selection = workspace_.current()->selection();
  const std::string inEveryLayer = withNumbersOpen(selection.name) + (selection.isGroup ? "*" : "");
  menu->addAction(withoutMnemonics(displayText(inEveryLayer)))->setEnabled(false);
  addStepsMatching(inEveryLayer, menu);
  if (inEveryLayer == selection.pattern()) return;
  menu->addSeparator();
  addStepsMatching(selection.pattern(),
                   menu->addMenu(tr("&Only %1").arg(withoutMnemonics(displayText(selection.pattern())))));
}

void SelectionActions::addStepsMatching(const std::string& pattern, QMenu* menu) const {
  Document* document = workspace_.current();
  for (const StepKind* kind : allStepKinds()) {
    const Field* field = patternFieldOf(*kind);
    if (!field) continue;
    Step step = newStep(*kind);
    step.fields[std::string(field->name)] = pattern;
    if (kind->op == "rename") step.fields["to"] = pattern;
    QAction* action = menu->addAction(displayText(kind->title), document, [this, document, step] {
      workspace_.setMode(Mode::Convert);
      document->addStep(step);
    });
    action->setObjectName("make_" + displayText(kind->op));
  }
}

void SelectionActions::updateEnabled() {
  const Document* document = workspace_.current();
  const bool ready = document && document->state() == Document::State::Ready;
  const Selection selection = ready ? document->selection() : Selection();
  const Entry* entry = selection.isGroup ? nullptr : document->result().find(selection.name);
  const bool editable = workspace_.mode() != Mode::Compare && (entry || (selection.isGroup && !selection.name.empty()));
  copyName_->setEnabled(!selection.name.empty());
  for (QAction* action : {rename_, keep_, drop_}) action->setEnabled(editable);
  tie_->setEnabled(editable && entry);
  untie_->setEnabled(editable && entry && entry->isAlias);
}

void SelectionActions::addMatchStep(const char* op) {
  Document* document = workspace_.current();
  document->addStep({op, {{"match", document->selection().pattern()}}});
}

void SelectionActions::chooseTie() {
  Document* document = workspace_.current();
  const std::string alias = document->selection().name;
  auto* dialog = new TieDialog(document->result(), alias, window_);
  connect(dialog, &TieDialog::chosen, document, [this, document, alias](const std::string& stored) {
    document->addStep({"tie", {{"alias", alias}, {"to", stored}}});
    // The step's card says whether the values are equal, and what is saved.
    workspace_.setMode(Mode::Convert);
  });
  dialog->open();
}

void SelectionActions::rename(Document& document, const Selection& selection, const std::string& name) {
  const bool needsDot = selection.isGroup && !name.empty() && !name.ends_with('.');
  const Selection renamed{name + (needsDot ? "." : ""), selection.isGroup};
  if (renamed == selection || (name.empty() && !selection.isGroup)) return;
  document.addStep({"rename", {{"from", selection.pattern()}, {"to", renamed.pattern()}}});
  if (selection.isGroup) document.select(renamed);
}

}  // namespace weighbridge::ui
