#include "ui/convert/preview_model.h"

#include "ui/jobs/job_center.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

/// Highlights the dotted parts of the new name that the old one does not have, in that order.
QList<TextRun> highlightNewParts(const QString& before, const QString& after) {
  const QStringList oldParts = before.split('.');
  QList<TextRun> runs;
  qsizetype searchFrom = 0;
  for (const QString& part : after.split('.')) {
    const qsizetype found = oldParts.indexOf(part, searchFrom);
    if (found >= 0) searchFrom = found + 1;
    const TextRun::Style style = found < 0 ? TextRun::Highlighted : TextRun::Plain;
    if (!runs.isEmpty() && runs.back().style == style) {
      runs.back().text += "." + part;
    } else if (runs.isEmpty()) {
      runs.append({part, Tone::Normal, style});
    } else if (style == TextRun::Plain) {
      runs.append({"." + part});
    } else {
      runs.back().text += '.';
      runs.append({part, Tone::Normal, style});
    }
  }
  return runs;
}

std::string beforeAndAfter(std::string_view before, std::string_view after) {
  return before == after ? std::string(after) : fmt::format("{} → {}", before, after);
}

}  // namespace

PreviewModel::PreviewModel(QObject* parent)
    : CellTableModel({{tr("Before")}, {tr("After")}, {tr("Shape and type")}}, parent) {}

void PreviewModel::setPreview(std::shared_ptr<const Preview> preview) {
  beginResetModel();
  JobCenter::instance().discard(std::exchange(preview_, std::move(preview)));
  endResetModel();
}

int PreviewModel::rowOf(std::string_view name) const {
  const Entry* entry = preview_ ? preview_->evaluation.result().find(name) : nullptr;
  if (!entry) return -1;
  const auto found =
      std::ranges::find(preview_->rows, preview_->evaluation.result().indexOf(*entry), &PreviewRow::after);
  return found == preview_->rows.end() ? -1 : static_cast<int>(found - preview_->rows.begin());
}

QVariant PreviewModel::data(const QModelIndex& index, int role) const {
  const bool isEditing = role == Qt::EditRole && flags(index).testFlag(Qt::ItemIsEditable);
  return isEditing ? QString::fromStdString(resultAt(index.row())->name) : CellTableModel::data(index, role);
}

Qt::ItemFlags PreviewModel::flags(const QModelIndex& index) const {
  const bool editable = index.isValid() && index.column() == After && resultAt(index.row());
  return CellTableModel::flags(index) | (editable ? Qt::ItemIsEditable : Qt::NoItemFlags);
}

bool PreviewModel::setData(const QModelIndex& index, const QVariant& value, int role) {
  if (role != Qt::EditRole || !flags(index).testFlag(Qt::ItemIsEditable)) return false;
  emit renamed(resultAt(index.row())->name, value.toString().toStdString());
  return true;
}

Cell PreviewModel::cell(int row, int column) const {
  const PreviewRow& line = preview_->rows[row];
  if (column != Before) return column == After ? afterCell(line) : shapeCell(line);
  const Entry* before = preview_->beforeOf(line);
  if (!before) return {.runs = {{tr("new"), Tone::Muted, TextRun::Italic}}};
  return {.runs = {{displayText(before->name), Tone::Muted, line.after < 0 ? TextRun::Struck : TextRun::Plain}}};
}

Cell PreviewModel::afterCell(const PreviewRow& row) const {
  const Entry* before = preview_->beforeOf(row);
  const Entry* after = preview_->afterOf(row);
  if (!after) return Cell::text(tr("dropped by step %1").arg(row.droppedBy + 1), Tone::Muted);
  const QString name = displayText(after->name);
  if (row.failsStep >= 0) return Cell::text(name, Tone::Error);
  Cell result{.runs = highlightNewParts(before ? displayText(before->name) : QString(), name)};
  if (after->isAlias) {
    result.runs.append({" ⇄ " + displayText(preview_->evaluation.result().stored(*after).name), Tone::Accent});
  }
  return result;
}

Cell PreviewModel::shapeCell(const PreviewRow& row) const {
  const Entry* after = preview_->afterOf(row);
  const QString mark = markOf(Severity::Error) + " ";
  if (row.failsStep >= 0) {
    return Cell::text(mark + tr("conflict in step %1").arg(row.failsStep + 1), Tone::Error,
                      displayText(preview_->evaluation.steps[row.failsStep].problem));
  }
  if (!after) return {};
  if (const std::string problem = after->tensor->problem(); !problem.empty()) {
    return Cell::text(mark + tr("cannot be read"), Tone::Error, displayText(problem));
  }
  if (after->isAlias) return Cell::text(tr("stored once"));
  const Tensor& now = *after->tensor;
  const Tensor& then = row.before < 0 ? now : *preview_->beforeOf(row)->tensor;
  return Cell::text(displayText(beforeAndAfter(formatShape(then.shape()), formatShape(now.shape())) + " · " +
                                beforeAndAfter(nameOf(then.dtype()), nameOf(now.dtype()))));
}

}  // namespace weighbridge::ui
