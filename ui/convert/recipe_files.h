#pragma once

#include "ui/document/document.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// Opens and saves a document's recipe, and says in the banner how that went.
class RecipeFiles : public QObject {
  Q_OBJECT
 public:
  RecipeFiles(Document& document, Banner* banner) : QObject(banner), document_(document), banner_(banner) {}

  /// Replaces the steps, undoably.
  void load(const QString& path);
  void askToOpen();
  /// Whether the recipe was saved.
  bool askToSave();

 private:
  bool saveTo(const QString& path);

  Document& document_;
  Banner* banner_;
  QString path_;
  Job loading_;
};

}  // namespace weighbridge::ui
