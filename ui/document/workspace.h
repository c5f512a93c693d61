#pragma once

#include <QList>
#include <QObject>

#include "ui/document/document.h"

namespace weighbridge::ui {

enum class Mode { Inspect, Compare, Convert };

/// One side of a comparison.
struct CompareSide {
  Document* document = nullptr;
  /// The checkpoint as it was opened, without the pending edits.
  bool original = false;

  const Checkpoint& checkpoint() const { return original ? document->source() : document->result(); }
  bool operator==(const CompareSide&) const = default;
};

/// The open documents, which of them is current, and the mode. Views talk to each other only through this.
class Workspace : public QObject {
  Q_OBJECT
 public:
  using QObject::QObject;

  const QList<Document*>& documents() const { return documents_; }
  /// Null while nothing is open.
  Document* current() const { return current_; }
  void setCurrent(Document* document);

  /// Opens the path as the current document, or switches to the document that has it open.
  Document* open(const Path& path);
  /// Without asking.
  void close(Document* document);

  Mode mode() const { return mode_; }
  void setMode(Mode mode);
  /// Chooses the two that Compare shows next.
  void chooseSides(CompareSide a, CompareSide b) { emit comparisonRequested(a, b); }
  /// Switches to Compare with these two.
  void compare(CompareSide a, CompareSide b);

 signals:
  void opened(Document* document);
  void closing(Document* document);
  void currentChanged();
  void modeChanged();
  void comparisonRequested(CompareSide a, CompareSide b);

 private:
  QList<Document*> documents_;
  Document* current_ = nullptr;
  Mode mode_ = Mode::Inspect;
};

}  // namespace weighbridge::ui
