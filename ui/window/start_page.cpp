#include "ui/window/start_page.h"

#include <QHeaderView>
#include <QIcon>

#include "core/formats/open.h"
#include "ui/widgets/text.h"
#include "ui/window/recent_files.h"

namespace weighbridge::ui {

StartPage::StartPage()
    : recentCard_(new Card(tr("Recent"))), recent_(new CellListModel({{tr("Name")}, {tr("Path")}}, this)) {
  auto* logo = new Label;
  logo->setPixmap(QIcon(":/icons/weighbridge.svg").pixmap(QSize(84, 84), devicePixelRatioF()));
  auto* name = new Label(tr("Weighbridge"), TextStyle::Display);
  auto* purpose = new Label(tr("See what is in a checkpoint, what changed, and what a conversion will do."));
  auto* dropHint = new Label(tr("or drop a checkpoint anywhere in this window. Drop two to compare them."),
                             TextStyle::Body, Tone::Muted);
  for (Label* label : {logo, name, purpose, dropHint}) label->setAlignment(Qt::AlignCenter);

  auto* table = new TableView(recent_, "recentFiles");
  table->setAccessibleName(tr("Recent files"));
  table->horizontalHeader()->hide();
  table->setColumnWidths({28, 0});
  table->fitRows(8);
  table->viewport()->setCursor(Qt::PointingHandCursor);
  for (const auto signal : {&TableView::clicked, &TableView::activated}) {
    connect(table, signal, this, [this](const QModelIndex& index) { emit pathChosen(paths_[index.row()]); });
  }
  recentCard_->body()->addWidget(table);
  recentCard_->setFixedWidth(680);

  QPushButton* openFile = makePrimaryButton(tr("Open a file…"), "startFile", [this] { emit fileRequested(); });
  QVBoxLayout* column = makeColumn({nullptr, logo, name, purpose}, 8);
  column->addSpacing(18);
  column->addLayout(
      makeRow({nullptr, openFile, makeButton(tr("Open a folder…"), "startFolder", [this] { emit folderRequested(); }),
               makeButton(tr("Open the example"), "startExample", [this] { emit exampleRequested(); }), nullptr}));
  column->addWidget(dropHint);
  column->addSpacing(22);
  column->addWidget(recentCard_, 0, Qt::AlignHCenter);
  column->addStretch(1);
  column->addSpacing(40);
  setLayout(column);
  setFocusProxy(openFile);
}

void StartPage::showRecentFiles() {
  paths_ = recentFiles();
  QList<QList<Cell>> rows;
  for (const QString& path : paths_) {
    rows.append({Cell::text(displayText(titleOf(toPath(path))), Tone::Accent),
                 Cell::text(displayText(path.toStdString()), Tone::Muted)});
  }
  recent_->setRows(rows);
  recentCard_->setHidden(rows.isEmpty());
}

}  // namespace weighbridge::ui
