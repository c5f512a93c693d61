#pragma once

#include <QStackedWidget>

#include "ui/document/workspace.h"

namespace weighbridge::ui {

class AdapterPage;

/// Stands in for the page of a checkpoint or a group, and puts the page of modules beside it for an adapter.
class AdapterTabs : public QWidget {
  Q_OBJECT
 public:
  AdapterTabs(Workspace& workspace, Document& document, QWidget* overview);

 private:
  void lookForModules();

  Workspace& workspace_;
  Document& document_;
  QWidget* tabs_;
  QStackedWidget* pages_;
  /// Made for the first adapter.
  AdapterPage* modules_ = nullptr;
  bool showsModules_ = true;
  Job job_;
};

}  // namespace weighbridge::ui
