#pragma once

#include <set>

#include "core/edit/suggest/suggestions.h"
#include "ui/document/document.h"
#include "ui/widgets/card.h"

namespace weighbridge::ui {

/// The next step worth adding, and what could not be decided. Hidden while there is nothing to say.
class AdvicePanel : public Card {
  Q_OBJECT
 public:
  explicit AdvicePanel(Document& document);

  void refresh();
  /// Adds the steps of the suggestion that is showing. False if none is, or it is out of date.
  bool takeSuggestion();

 private:
  struct Outlook {
    Advice advice;
    /// Not needed in order to fit, and independent of each other.
    std::vector<Suggestion> offers;
  };

  static Outlook lookAt(const Checkpoint& result, const std::optional<Checkpoint>& reference, Progress& progress);
  /// Null if there is none that the user has not waved away.
  const Suggestion* next() const;
  void showOutlook();

  Document& document_;
  Outlook outlook_;
  std::set<std::string> dismissed_;
  QWidget* suggestionRow_;
  QLabel* text_;
  QPushButton* addAll_;
  Label* doubts_;
  bool isStale_ = false;
  Job job_;
};

}  // namespace weighbridge::ui
