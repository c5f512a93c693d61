#include "ui/window/document_page.h"

#include "ui/convert/convert_view.h"
#include "ui/inspect/inspect_view.h"
#include "ui/window/message_page.h"

namespace weighbridge::ui {

DocumentPage::DocumentPage(Workspace& workspace, Document& document, SelectionActions& actions)
    : workspace_(workspace),
      document_(document),
      opening_(new MessagePage),
      failed_(new MessagePage),
      inspect_(new InspectView(workspace, document, actions)),
      convert_(new ConvertView(workspace, document, actions)) {
  opening_->setMessage({}, tr("Opening %1…").arg(document.title()));
  failed_->addButton(makeButton(tr("Try again"), "tryAgain", [this] { document_.reload(); }));
  failed_->addButton(makeButton(tr("Close"), "closeFailed", [this] { emit closeRequested(); }));
  for (QWidget* page : std::initializer_list<QWidget*>{opening_, failed_, inspect_, convert_}) addWidget(page);
  connect(&document, &Document::stateChanged, this, &DocumentPage::showState);
  connect(&workspace, &Workspace::modeChanged, this, &DocumentPage::showState);
  showState();
}

void DocumentPage::showState() {
  if (document_.state() == Document::State::Ready) {
    setCurrentWidget(workspace_.mode() == Mode::Convert ? static_cast<QWidget*>(convert_) : inspect_);
  } else {
    failed_->setMessage(tr("%1 did not open").arg(document_.title()), document_.failure());
    setCurrentWidget(document_.state() == Document::State::Failed ? failed_ : opening_);
  }
  setFocusProxy(currentWidget());
  if (isVisible()) setFocus();
}

}  // namespace weighbridge::ui
