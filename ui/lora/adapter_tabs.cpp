#include "ui/lora/adapter_tabs.h"

#include "ui/lora/adapter_page.h"
#include "ui/widgets/choices.h"

namespace weighbridge::ui {

AdapterTabs::AdapterTabs(Workspace& workspace, Document& document, QWidget* overview)
    : workspace_(workspace), document_(document), tabs_(new QWidget), pages_(new QStackedWidget) {
  tabs_->setObjectName("adapterTabs");
  QHBoxLayout* row = makeRow({}, 6);
  addTabs(row, {{tr("LoRA modules"), "modulesTab"}, {tr("Overview"), "adapterOverviewTab"}}, [this](int tab) {
    showsModules_ = tab == 0;
    pages_->setCurrentIndex(showsModules_ ? 1 : 0);
  });
  row->addStretch();
  tabs_->setLayout(row);
  pages_->addWidget(overview);
  setLayout(makeColumn({tabs_, pages_}));
  tabs_->hide();
  connect(&document, &Document::shownChanged, this, &AdapterTabs::lookForModules);
  lookForModules();
}

void AdapterTabs::lookForModules() {
  job_.start(
      {},
      [shown = document_.shown()](Progress&) {
        return lora::holdsFactors(shown) ? std::make_shared<const lora::Overview>(lora::overviewOf(shown)) : nullptr;
      },
      [this](const std::shared_ptr<const lora::Overview>& overview) {
        if (overview && !modules_) pages_->addWidget(modules_ = new AdapterPage(workspace_, document_));
        if (modules_) modules_->setOverview(overview ? overview : std::make_shared<const lora::Overview>());
        tabs_->setVisible(overview != nullptr);
        pages_->setCurrentIndex(overview && showsModules_ ? 1 : 0);
      });
}

}  // namespace weighbridge::ui
