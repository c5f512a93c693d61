#include "ui/convert/preview_model.h"

#include "core/base/text.h"
#include "core/edit/lora/audit.h"
#include "ui/convert/fit_bar.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

/// Highlights the dotted parts of the name that a change from `before` to `after` brought in.
QList<TextRun> highlightNewParts(const QString& name, const QString& before, const QString& after) {
  QStringList oldParts = before.split('.');
  const QStringList newParts = after.split('.');
  QList<TextRun> runs;
  for (const QString& part : name.split('.')) {
    const bool isNew = !oldParts.removeOne(part) && newParts.contains(part);
    const TextRun::Style style = isNew ? TextRun::Highlighted : TextRun::Plain;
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

/// Neither shape nor type would show this change: reordered rows, a transposed square, a graft.
bool isRewrittenInPlace(const Entry* before, const Entry& after) {
  if (!before || before->isAlias || after.isAlias || before->tensor == after.tensor) return false;
  return before->tensor->shape() == after.tensor->shape() && before->tensor->dtype() == after.tensor->dtype();
}

Cell missingCell(const Entry& wanted, int column) {
  if (column == PreviewModel::Against)
    return Cell::text(markOf(FitStatus::Missing) + PreviewModel::tr(" missing"), Tone::Error);
  if (column != PreviewModel::After && column != PreviewModel::ShapeAndType) return {};
  return {.runs = {{displayText(column == PreviewModel::After ? wanted.name : formatShape(wanted.tensor->shape())),
                    Tone::Muted, TextRun::Italic}}};
}

}  // namespace

PreviewModel::PreviewModel(QObject* parent)
    : CellTableModel({{tr("Before")}, {tr("After")}, {tr("Shape and type")}, {tr("Rounding")}, {tr("Against")}},
                     parent) {}

void PreviewModel::setPreview(std::shared_ptr<const Preview> preview) {
  beginResetModel();
  preview_ = std::move(preview);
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

QVariant PreviewModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (section != Against || !preview_ || !preview_->fit) return CellTableModel::headerData(section, orientation, role);
  constexpr qsizetype kLongestTitle = 7;
  const QString title = displayText(preview_->fit->reference.origin().title);
  const QString text = tr("Against %1").arg(title);
  return role == Qt::ToolTipRole ? plainTooltip(text)
                                 : ColumnTitle{title.size() <= kLongestTitle ? text : tr("Fit")}.data(role);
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
  if (line.missing >= 0) return missingCell(preview_->fit->reference.entries()[line.missing], column);
  if (column >= Rounding) return column == Rounding ? roundingCell(line) : fitCell(line);
  if (column != Before) return column == After ? afterCell(line) : shapeCell(line);
  const Entry* before = preview_->beforeOf(line);
  if (line.isMixed) {
    std::vector<std::string> names;
    for (const int source : preview_->afterOf(line)->sources)
      names.push_back(preview_->evaluation.source.entries()[source].name);
    return {.runs = {{tr("from %1").arg(displayText(counted(std::ssize(names), "fused tensor"))), Tone::Muted,
                      TextRun::Italic}},
            .tooltip = displayText(listSome(names, 8))};
  }
  if (!before) return {.runs = {{tr("new"), Tone::Muted, TextRun::Italic}}};
  return {.runs = {{displayText(before->name), Tone::Muted, line.after < 0 ? TextRun::Struck : TextRun::Plain}}};
}

Cell PreviewModel::afterCell(const PreviewRow& row) const {
  const Entry* after = preview_->afterOf(row);
  if (!after) return Cell::text(tr("dropped by step %1").arg(row.droppedBy + 1), Tone::Muted);
  const QString name = displayText(after->name);
  if (row.failsStep >= 0) return Cell::text(name, Tone::Error);
  const auto [from, to] = preview_->highlightedChange(row);
  Cell result{.runs = highlightNewParts(name, displayText(from), displayText(to))};
  if (lora::holdsAMerge(after->tensor)) {
    result.marks.append({tr(" + LoRA"), Tone::Accent});
  } else if (isRewrittenInPlace(preview_->beforeOf(row), *after)) {
    result.marks.append({tr(" · rewritten"), Tone::Accent});
  }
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
  const QString types = " · " + displayText(beforeAndAfter(nameOf(then.dtype()), nameOf(now.dtype())));
  return {.runs = {{displayText(formatShape(now.shape())), Tone::Normal,
                    then.shape() == now.shape() ? TextRun::Plain : TextRun::Highlighted},
                   {types}},
          .tooltip = displayText(beforeAndAfter(formatShape(then.shape()), formatShape(now.shape()))) + types};
}

Cell PreviewModel::roundingCell(const PreviewRow& row) const {
  const auto loss = preview_->lossOf(row);
  if (!loss) return {};
  const QString error = displayText(formatChange(loss->relativeError()));
  const QString tooltip = tr("Out of range: %1\nFlushed to zero: %2\nLargest error: %3\nRelative error: %4")
                              .arg(displayText(formatExact(loss->overflows)), displayText(formatExact(loss->flushed)),
                                   valueText(loss->largestError), error);
  if (loss->overflows > 0) {
    return Cell::text(tr("%1 %2 overflow").arg(markOf(Severity::Error), displayText(formatCount(loss->overflows))),
                      Tone::Error, tooltip);
  }
  if (loss->flushed > 0)
    return Cell::text(tr("%1, %2 to 0").arg(error, displayText(formatCount(loss->flushed))), Tone::Normal, tooltip);
  return Cell::text(loss->squaredError == 0 ? tr("exact") : error, Tone::Muted, tooltip);
}

Cell PreviewModel::fitCell(const PreviewRow& row) const {
  if (!preview_->fit || row.after < 0 || !preview_->afterOf(row)->tensor->problem().empty()) return {};
  const FitStatus status = preview_->fit->statuses[row.after];
  const QString mark = markOf(status) + " ";
  if (status != FitStatus::Mismatched)
    return Cell::text(mark + (status == FitStatus::Fits ? tr("fits") : tr("unexpected")), toneOf(status));
  const Entry& entry = *preview_->afterOf(row);
  return Cell::text(
      mark + tr("not %1").arg(displayText(formatShape(preview_->fit->reference.find(entry.name)->tensor->shape()))),
      toneOf(status), displayText(preview_->fit->describeMismatch(entry)));
}

}  // namespace weighbridge::ui
