#include "ui/widgets/cell_delegate.h"

#include <QPainter>
#include <QRegularExpression>

#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

constexpr int kCellPadding = 6;

QFont fontOf(const TextRun& run, QFont font) {
  if (run.style == TextRun::Bold) font.setWeight(QFont::DemiBold);
  font.setItalic(run.style == TextRun::Italic);
  font.setStrikeOut(run.style == TextRun::Struck);
  return font;
}

qreal widthOf(const QList<TextRun>& runs, const QFont& font) {
  qreal width = 0;
  for (const TextRun& run : runs) width += QFontMetricsF(fontOf(run, font)).horizontalAdvance(run.text);
  return width;
}

QString joined(const QList<TextRun>& runs) {
  QString text;
  for (const TextRun& run : runs) text += run.text;
  return text;
}

/// Returns where the runs end.
qreal drawRuns(QPainter& painter, const QList<TextRun>& runs, const QFont& font, QRectF area) {
  for (const TextRun& run : runs) {
    if (area.width() <= 0) break;
    painter.setFont(fontOf(run, font));
    const QFontMetricsF metrics(painter.font());
    const bool isName = runs.size() == 1 && !run.text.contains(' ');
    const QString text = isName ? shortenedName(run.text, metrics, area.width() + 1)
                                : metrics.elidedText(run.text, Qt::ElideRight, area.width() + 1);
    const qreal width = metrics.horizontalAdvance(text);
    if (run.style == TextRun::Highlighted) {
      painter.fillRect(QRectF(area.left(), area.top() + 4, width, area.height() - 8), colours().highlight);
    }
    painter.setPen(colours().of(run.tone));
    painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine | Qt::TextDontClip, text);
    area.setLeft(area.left() + width);
    if (text != run.text) break;
  }
  return area.left();
}

Cell cellAt(const QModelIndex& index) {
  const QVariant cell = index.data(kCellRole);
  return cell.canConvert<Cell>() ? cell.value<Cell>() : Cell::text(index.data().toString());
}

}  // namespace

QString shortenedName(QString name, const QFontMetricsF& metrics, qreal width) {
  static const std::array kDispensable{QRegularExpression(R"(^((base_model|model|transformer|[a-z]*berta?)\.)+)"),
                                       QRegularExpression(R"(\.weight$)"),
                                       QRegularExpression(R"([.…]?\b(layers?|blocks?)\.(?=\d))")};
  for (const QRegularExpression& part : kDispensable) {
    if (metrics.horizontalAdvance(name) <= width) return name;
    name.replace(part, "…");
  }
  return metrics.elidedText(name, name.contains('.') ? Qt::ElideLeft : Qt::ElideRight, width);
}

Cell Cell::text(const QString& text, Tone tone, const QString& tooltip) {
  return {.runs = {{text, tone}}, .tooltip = tooltip};
}

Cell Cell::number(const QString& text, const QString& exact, double bar, Tone tone) {
  return {.runs = {{text, tone}}, .bar = bar, .alignment = Qt::AlignRight, .tooltip = exact};
}

QVariant Cell::data(int role) const {
  switch (role) {
    case kCellRole:
      return QVariant::fromValue(*this);
    case Qt::DisplayRole:
      return joined(runs);
    case Qt::AccessibleTextRole:
      return joined(runs + marks);
    case Qt::ToolTipRole:
      return plainTooltip(tooltip.isEmpty() ? joined(runs) : tooltip);
    default:
      return {};
  }
}

bool isCellRole(int role) {
  return role == kCellRole || role == Qt::DisplayRole || role == Qt::AccessibleTextRole || role == Qt::ToolTipRole;
}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const Cell cell = cellAt(index);
  painter->save();
  if (option.state & QStyle::State_Selected) painter->fillRect(option.rect, colours().selection);
  if (cell.bar > 0) {
    QRectF bar = option.rect.adjusted(2, 3, -2, -3);
    bar.setWidth(std::max(1.0, bar.width() * std::min(cell.bar, 1.0)));
    painter->fillRect(bar, colours().bar);
  }
  QRectF area = option.rect.adjusted(kCellPadding, 0, -kCellPadding, 0);
  const qreal marksWidth = widthOf(cell.marks, option.font);
  if (cell.alignment & Qt::AlignRight) {
    area.setLeft(std::max(area.left(), area.right() - widthOf(cell.runs, option.font) - marksWidth));
  }
  area.setLeft(drawRuns(*painter, cell.runs, option.font, area.adjusted(0, 0, -marksWidth, 0)));
  drawRuns(*painter, cell.marks, option.font, area);
  painter->restore();
}

QSize CellDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
  const Cell cell = cellAt(index);
  return {static_cast<int>(widthOf(cell.runs + cell.marks, option.font)) + 2 * kCellPadding + 2,
          rowHeight(option.fontMetrics)};
}

}  // namespace weighbridge::ui
