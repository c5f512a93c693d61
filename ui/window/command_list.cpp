#include "ui/window/command_list.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QTimer>

namespace weighbridge::ui {

CommandList::CommandList(const QMenuBar& menus, QWidget* parent)
    : QDialog(parent),
      filter_(makeFilterField(tr("Type a command"), "commandFilter", [this] { refill(); })),
      model_(new CellListModel({{tr("Command")}, {tr("Shortcut")}}, this)),
      table_(new TableView(model_, "commands")) {
  setAttribute(Qt::WA_DeleteOnClose);
  setWindowTitle(tr("Commands"));
  table_->horizontalHeader()->hide();
  table_->setAccessibleName(tr("Commands"));
  table_->setColumnWidths({0, 16});
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setFocusPolicy(Qt::NoFocus);
  table_->setEmptyText(tr("No command that is available here has these words."));
  setLayout(makeColumn({filter_, table_}));
  layout()->setContentsMargins(12, 12, 12, 12);
  resize(520, 460);
  connect(table_, &TableView::clicked, this, &CommandList::runCurrent);
  connect(filter_, &QLineEdit::returnPressed, this, &CommandList::runCurrent);
  collect(menus.actions(), {});
  refill();
}

void CommandList::collect(const QList<QAction*>& actions, const QString& path) {
  for (QAction* action : actions) {
    if (action->isSeparator() || !action->isEnabled()) continue;
    if (action->menu()) {
      // Some menus fill themselves only when they open.
      emit action->menu()->aboutToShow();
      collect(action->menu()->actions(), path + action->iconText() + " › ");
    } else {
      commands_.append({path + action->iconText(), action});
    }
  }
}

void CommandList::refill() {
  const QStringList words = filter_->text().split(' ', Qt::SkipEmptyParts);
  QList<QList<Cell>> rows;
  listed_.clear();
  for (const auto& command : commands_) {
    const auto isInTitle = [&](const QString& word) { return command.first.contains(word, Qt::CaseInsensitive); };
    if (!command.second || !std::ranges::all_of(words, isInTitle)) continue;
    listed_ << command.second;
    rows.append({Cell::text(command.first),
                 Cell::number(command.second->shortcut().toString(QKeySequence::NativeText), {}, 0, Tone::Muted)});
  }
  model_->setRows(std::move(rows));
  table_->selectRow(0);
}

void CommandList::keyPressEvent(QKeyEvent* event) {
  if (!table_->followArrowKey(*event)) QDialog::keyPressEvent(event);
}

void CommandList::runCurrent() {
  QAction* action = listed_.value(table_->currentIndex().row());
  if (!action) return;
  // Once the keyboard is back in the window.
  QTimer::singleShot(0, action, &QAction::trigger);
  accept();
}

}  // namespace weighbridge::ui
