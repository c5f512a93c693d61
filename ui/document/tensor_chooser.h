#pragma once

#include <QLineEdit>

#include "ui/document/name_filter.h"
#include "ui/jobs/job.h"
#include "ui/widgets/table_view.h"

namespace weighbridge::ui {

/// A filter, and the tensors that it lets through, of which one is selected.
class TensorChooser : public QWidget {
  Q_OBJECT
 public:
  struct Offer {
    Checkpoint checkpoint;
    /// Called off the UI thread.
    EntryCondition suits = [](const Entry&) { return true; };
    /// Selected whenever it is listed; otherwise the first is.
    std::string preferred;
    /// Shown if no tensor suits.
    QString whyEmpty;
  };

  /// `title` is for screen readers. The two parts are named `name` + "Filter" and `name` + "Names".
  TensorChooser(const QString& title, const std::string& name);

  void offer(Offer offered);
  /// Of the offered checkpoint, or null if nothing is listed. A filter that was typed just now counts already.
  const Entry* chosen();

 signals:
  void listed(bool anything);
  void doubleClicked();

 protected:
  void keyPressEvent(QKeyEvent* event) override;

 private:
  class Model;
  struct Listing;

  void relist();
  void showListing(Listing listing);

  Offer offer_;
  QLineEdit* filter_;
  Model* model_;
  TableView* table_;
  Job listing_;
};

}  // namespace weighbridge::ui
