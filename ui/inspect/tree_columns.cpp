#include "ui/inspect/tree_columns.h"

#include <set>

#include "core/base/text.h"
#include "ui/tree/tensor_tree.h"
#include "ui/widgets/settings.h"

namespace weighbridge::ui {
namespace {

struct ColumnSpec {
  const char* key;
  const char* widest;
  bool isShownAtFirst;
};

/// In the order of TreeColumn, after the name.
constexpr std::array<ColumnSpec, kTreeColumnCount - 1> kColumnSpecs{{
    {"shape", "50257 × 16384", true},
    {"type", "Q4_K.0", true},
    {"params", "Params 0", true},
    {"size", "88.8 MiB", false},
    {"zeros", "<0.1% .", true},
    {"min", "−0.00888", false},
    {"max", "−0.00888", false},
    {"mean", "−0.00888", false},
    {"std", "0.000888", false},
    {"l2", "0.00888", false},
    {"values", "0000000", true},
}};

}  // namespace

ColumnContents::ColumnContents(const Checkpoint& checkpoint) {
  constexpr size_t kLongestShape = 22;
  const auto isExpert = [](const Entry& entry) { return entry.name.find("experts.") != std::string::npos; };
  repeats = std::ranges::any_of(checkpoint.entries(), isExpert) ? counted(888, "expert") : counted(888, "layer");
  std::set<Shape> seen;
  for (const Entry& entry : checkpoint.entries()) {
    if (nameOf(entry.tensor->dtype()).size() > type.size()) type = nameOf(entry.tensor->dtype());
    if (!seen.insert(entry.tensor->shape()).second) continue;
    const std::string text = formatShape(entry.tensor->shape());
    if (text.size() > shape.size()) shape = text.substr(0, kLongestShape);
  }
}

void ColumnContents::fit(QHeaderView* header) const {
  const auto widthOf = [header](const std::string& text) {
    return header->fontMetrics().horizontalAdvance(text.c_str()) + 16;
  };
  header->resizeSection(static_cast<int>(TreeColumn::Shape), std::max(widthOf(shape), widthOf(repeats)));
  header->resizeSection(static_cast<int>(TreeColumn::Type), widthOf(type));
}

QList<QAction*> setUpColumns(QHeaderView* header) {
  header->setStretchLastSection(false);
  header->setContextMenuPolicy(Qt::ActionsContextMenu);
  for (int column = 1; const ColumnSpec& spec : kColumnSpecs) {
    const QString key = QString("treeColumns/") + spec.key;
    header->resizeSection(column, header->fontMetrics().horizontalAdvance(spec.widest) + 14);
    QAction* action = header->addAction(header->model()->headerData(column, Qt::Horizontal).toString());
    action->setObjectName(QString(spec.key) + "Column");
    action->setCheckable(true);
    action->setChecked(setting(key, spec.isShownAtFirst).toBool());
    header->setSectionHidden(column, !action->isChecked());
    QObject::connect(action, &QAction::toggled, header, [header, column, key](bool isShown) {
      header->setSectionHidden(column, !isShown);
      setSetting(key, isShown);
    });
    ++column;
  }

  // The name takes the room that is left, but with many columns the tree scrolls sideways instead of crushing it.
  const auto fitName = [header] {
    const int others = header->length() - header->sectionSize(0);
    header->resizeSection(0, std::max(header->width() - others, 18 * header->fontMetrics().averageCharWidth()));
  };
  QObject::connect(header, &QHeaderView::geometriesChanged, header, fitName, Qt::QueuedConnection);
  QObject::connect(
      header, &QHeaderView::sectionResized, header,
      [fitName](int column) {
        if (column > 0) fitName();
      },
      Qt::QueuedConnection);
  return header->actions();
}

}  // namespace weighbridge::ui
