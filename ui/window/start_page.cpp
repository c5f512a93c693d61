#include "ui/window/start_page.h"

#include <QHeaderView>
#include <QIcon>

#include "core/formats/hub_cache.h"
#include "core/formats/open.h"
#include "ui/document/checkpoint_menu.h"
#include "ui/document/recent_files.h"
#include "ui/widgets/text.h"
#include "ui/window/unsaved_steps.h"

namespace weighbridge::ui {

StartPage::StartPage() {
  auto* logo = new Label;
  logo->setPixmap(QIcon(":/icons/weighbridge.svg").pixmap(QSize(84, 84), devicePixelRatioF()));
  auto* name = new Label(tr("Weighbridge"), TextStyle::Display);
  auto* purpose = new Label(tr("See what is in a checkpoint, what changed, and what a conversion will do."));
  auto* dropHint = new Label(tr("or drop a checkpoint anywhere in this window. Drop two to compare them."),
                             TextStyle::Body, Tone::Muted);
  for (Label* label : {logo, name, purpose, dropHint}) label->setAlignment(Qt::AlignCenter);

  setUp(recent_, tr("Recent"), "recentFiles");
  setUp(cached_, tr("In your Hugging Face cache"), "cachedModels");

  QPushButton* openFile = makePrimaryButton(tr("Open a file…"), "startFile", [this] { emit fileRequested(); });
  QVBoxLayout* column = makeColumn({nullptr, logo, name, purpose}, 8);
  column->addSpacing(18);
  column->addLayout(
      makeRow({nullptr, openFile, makeButton(tr("Open a folder…"), "startFolder", [this] { emit folderRequested(); }),
               makeButton(tr("Open the example"), "startExample", [this] { emit exampleRequested(); }), nullptr}));
  column->addWidget(dropHint);
  column->addSpacing(22);
  QHBoxLayout* lists = makeRow({nullptr, nullptr}, kGap);
  for (Card* card : {recent_.card, cached_.card}) lists->insertWidget(lists->count() - 1, card, 0, Qt::AlignTop);
  column->addLayout(lists);
  column->addStretch(1);
  column->addSpacing(40);
  setLayout(column);
  setFocusProxy(openFile);
}

void StartPage::setUp(PathList& list, const QString& title, const char* name) {
  list = {new Card(title), new CellListModel({{title}}, this)};
  auto* table = new TableView(list.model, name);
  table->setAccessibleName(title);
  table->horizontalHeader()->hide();
  table->setColumnWidths({0});
  table->fitRows(8);
  table->viewport()->setCursor(Qt::PointingHandCursor);
  for (const auto signal : {&TableView::clicked, &TableView::activated}) {
    connect(table, signal, this, [this, &list](const QModelIndex& index) { emit pathChosen(list.paths[index.row()]); });
  }
  list.card->body()->addWidget(table);
  list.card->setFixedWidth(470);
  list.card->hide();
}

void StartPage::PathList::fill(QStringList rowPaths, QList<QList<Cell>> rows) {
  paths = std::move(rowPaths);
  model->setRows(std::move(rows));
  card->setHidden(paths.isEmpty());
}

void StartPage::showEvent(QShowEvent* /*event*/) {
  showRecentFiles();
  listing_.start(
      {}, [](Progress&) { return cachedModels(); },
      [this](const std::vector<CachedModel>& models) {
        QStringList paths;
        QList<QList<Cell>> rows;
        for (const auto& [name, folder] : models) {
          paths << fromPath(folder);
          rows.append({Cell::text(displayText(name), Tone::Accent, displayText(folder.string()))});
        }
        cached_.fill(paths, rows);
      });
}

void StartPage::showRecentFiles() {
  const QStringList paths = recentFiles();
  QList<QList<Cell>> rows;
  for (const QString& text : paths) {
    const Path path = toPath(text);
    Cell cell = Cell::text(displayText(titleOf(path)), Tone::Accent, displayText(path.string()));
    if (!unsavedStepsOf(path).empty()) cell.marks << TextRun{tr("  ▲ unsaved steps"), Tone::Warning};
    cell.runs << TextRun{"   " + placeOf(path), Tone::Muted};
    rows.append({cell});
  }
  recent_.fill(paths, rows);
}

}  // namespace weighbridge::ui
