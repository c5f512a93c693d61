#pragma once

#include <QList>
#include <QStyledItemDelegate>

#include "ui/widgets/theme.h"

namespace weighbridge::ui {

struct TextRun {
  enum Style { Plain, Bold, Italic, Struck, Highlighted };

  QString text;
  Tone tone = Tone::Normal;
  Style style = Plain;
};

/// All that one cell of a tree or table shows.
struct Cell {
  QList<TextRun> runs;
  /// Shown after the runs, and never elided: a tie mark, a finding's mark.
  QList<TextRun> marks;
  /// A bar behind the text, from 0 to 1.
  double bar = 0;
  Qt::Alignment alignment = Qt::AlignLeft;
  /// Plain text; the exact value, or the whole of what is shortened.
  QString tooltip;

  static Cell text(const QString& text, Tone tone = Tone::Normal, const QString& tooltip = {});
  static Cell number(const QString& text, const QString& exact = {}, double bar = 0, Tone tone = Tone::Normal);

  /// What a model returns for `role`.
  QVariant data(int role) const;
};

inline constexpr int kCellRole = Qt::UserRole;
/// Whether `Cell::data` has an answer, so that a model need not build the cell for the other roles.
bool isCellRole(int role);

/// Fits a tensor's name into a width. What nearly all names share goes first ("model.", ".weight", "layers."), and
/// then the start.
QString shortenedName(QString name, const QFontMetricsF& metrics, qreal width);

/// Paints models whose data comes from `Cell::data`, or plain display text.
class CellDelegate : public QStyledItemDelegate {
  Q_OBJECT
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  static int rowHeight(const QFontMetrics& metrics) { return metrics.height() + 8; }

  void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override;
  QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const override;
};

}  // namespace weighbridge::ui

Q_DECLARE_METATYPE(weighbridge::ui::Cell)
