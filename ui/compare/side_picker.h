#pragma once

#include <QComboBox>

#include "ui/document/workspace.h"

namespace weighbridge::ui {

/// Chooses A and B among the open documents, edited or original, and keeps that choice sensible as tabs come and go.
class SidePicker : public QWidget {
  Q_OBJECT
 public:
  explicit SidePicker(Workspace& workspace);

  /// Whether there are two sides, both open.
  bool isReady() const;
  CompareSide a() const { return a_; }
  CompareSide b() const { return b_; }
  QString titleOf(CompareSide side) const;
  void swap() { choose(b_, a_); }

 signals:
  /// Also when a side's checkpoint has changed.
  void changed();

 private:
  void choose(CompareSide a, CompareSide b);
  void refill();

  Workspace& workspace_;
  QList<CompareSide> sides_;
  CompareSide a_;
  CompareSide b_;
  bool isChosenByUser_ = false;
  QComboBox* boxA_;
  QComboBox* boxB_;
};

}  // namespace weighbridge::ui
