#include "ui/document/selection_actions.h"

#include <QApplication>
#include <QClipboard>

#include "core/edit/pattern.h"
#include "ui/document/tie_dialog.h"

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
      rename_(add(tr("Re&name"), "rename", tr("F2"), [this] { emit renameRequested(); })),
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
