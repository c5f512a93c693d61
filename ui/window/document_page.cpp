#include "ui/window/document_page.h"

#include <ranges>

#include "core/base/text.h"
#include "ui/convert/convert_view.h"
#include "ui/inspect/inspect_view.h"
#include "ui/widgets/text.h"
#include "ui/window/message_page.h"
#include "ui/window/unsaved_steps.h"

namespace weighbridge::ui {

DocumentPage::DocumentPage(Workspace& workspace, Document& document, SelectionActions& actions)
    : workspace_(workspace),
      document_(document),
      history_(new SelectionHistory(document, this)),
      recovery_(new Banner("recoveryBanner")),
      changedOnDisk_(new Banner("changedBanner")),
      views_(new QStackedWidget),
      opening_(new MessagePage),
      failed_(new MessagePage),
      inspect_(new InspectView(workspace, document, actions)),
      convert_(new ConvertView(workspace, document, actions)) {
  opening_->setMessage({}, tr("Opening %1…").arg(document.title()));
  failed_->addButton(makeButton(tr("Try again"), "tryAgain", [this] { document_.reload(); }));
  failed_->addButton(makeButton(tr("Close"), "closeFailed", [this] { emit closeRequested(); }));
  for (QWidget* view : std::initializer_list<QWidget*>{opening_, failed_, inspect_, convert_}) views_->addWidget(view);
  QVBoxLayout* column = makeColumn({recovery_, changedOnDisk_});
  column->addWidget(views_, 1);
  setLayout(column);

  connect(&document, &Document::stateChanged, this, &DocumentPage::showState);
  connect(&document, &Document::stateChanged, this, &DocumentPage::watchFiles);
  connect(&workspace, &Workspace::modeChanged, this, &DocumentPage::showState);
  connect(&document, &Document::unsavedEditsChanged, this, [this] {
    if (document_.hasUnsavedEdits()) return keepUnsavedSteps(document_.path(), document_.recipe());
    forgetUnsavedSteps();
  });
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this](const QString& file) {
    changedOnDisk_->showMessage(
        tr("%1 has changed on disk. Reloading keeps your steps.").arg(displayText(toPath(file).filename().string())),
        Tone::Warning,
        {{tr("Reload"), [this] { document_.reload(); }}, {tr("Dismiss"), [this] { changedOnDisk_->hide(); }}});
  });
  offerUnsavedSteps();
  showState();
}

void DocumentPage::showState() {
  if (document_.state() == Document::State::Ready) {
    views_->setCurrentWidget(workspace_.mode() == Mode::Convert ? static_cast<QWidget*>(convert_) : inspect_);
  } else {
    failed_->setMessage(tr("%1 did not open").arg(document_.title()), document_.failure());
    views_->setCurrentWidget(document_.state() == Document::State::Failed ? failed_ : opening_);
  }
  setFocusProxy(views_->currentWidget());
  if (isVisible()) setFocus();
}

void DocumentPage::offerUnsavedSteps() {
  const Recipe steps = unsavedStepsOf(document_.path());
  if (steps.empty()) return;
  const auto restore = [this, steps] {
    recovery_->hide();
    document_.setRecipe(steps, tr("Restore Steps"));
    workspace_.setMode(Mode::Convert);
  };
  const auto discard = [this] {
    recovery_->hide();
    keepUnsavedSteps(document_.path(), document_.hasUnsavedEdits() ? document_.recipe() : Recipe());
  };
  recovery_->showMessage(
      tr("Weighbridge ended with %1 for this checkpoint.").arg(displayText(counted(std::ssize(steps), "unsaved step"))),
      Tone::Accent, {{tr("Restore"), restore}, {tr("Discard"), discard}});
}

void DocumentPage::forgetUnsavedSteps() {
  if (recovery_->isHidden()) keepUnsavedSteps(document_.path(), {});
}

void DocumentPage::watchFiles() {
  // A save rewrites every shard, so a few stand for all. Reading notices a change in any of them.
  constexpr int kMostWatched = 8;
  changedOnDisk_->hide();
  if (!watcher_.files().isEmpty()) watcher_.removePaths(watcher_.files());
  if (document_.state() != Document::State::Ready) return;
  for (const Path& file : std::views::take(document_.source().origin().files, kMostWatched))
    watcher_.addPath(fromPath(file));
}

}  // namespace weighbridge::ui
