#pragma once

#include <QStackedWidget>

#include "ui/document/selection_actions.h"

namespace weighbridge::ui {

class ConvertView;
class InspectView;
class MessagePage;

/// What one tab shows: Inspect or Convert, or else why the checkpoint is not open.
class DocumentPage : public QStackedWidget {
  Q_OBJECT
 public:
  DocumentPage(Workspace& workspace, Document& document, SelectionActions& actions);

  ConvertView* convertView() const { return convert_; }

 signals:
  void closeRequested();

 private:
  void showState();

  Workspace& workspace_;
  Document& document_;
  MessagePage* opening_;
  MessagePage* failed_;
  InspectView* inspect_;
  ConvertView* convert_;
};

}  // namespace weighbridge::ui
