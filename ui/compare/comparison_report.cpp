#include "ui/compare/comparison_report.h"

#include <QFile>

#include "core/base/text.h"
#include "ui/plots/colour_scale.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

std::string html(const QString& text) {
  return text.toHtmlEscaped().toStdString();
}

std::string html(std::string_view text) {
  return html(displayText(text));
}

/// Numbers are set to the right.
std::string tableStart(const QString& title, std::initializer_list<std::pair<QString, bool>> columnsAndIsNumber) {
  std::string text = fmt::format("<h2>{}</h2><table class=list><tr>", html(title));
  for (const auto& [column, isNumber] : columnsAndIsNumber) text += (isNumber ? "<th class=n>" : "<th>") + html(column);
  return text + '\n';
}

/// Layer numbers start again with each stack, as with an encoder and a decoder.
std::string stackCaptionsAsHtml(const LayerGrid& grid) {
  if (grid.columns.front().stack == grid.columns.back().stack) return {};
  std::string text = "\n<tr><th>";
  for (auto first = grid.columns.begin(); first != grid.columns.end();) {
    const auto end =
        std::find_if(first, grid.columns.end(), [&](const auto& column) { return column.stack != first->stack; });
    text += fmt::format("<td colspan={}>{}", end - first, html(first->stack));
    first = end;
  }
  return text;
}

std::string mapAsHtml(const Compared& compared, ChangeMeasure measure) {
  const LayerGrid& grid = compared.grid;
  if (grid.columns.size() < 2) return {};
  const std::vector<MapCell> cells = compared.cellsBy(measure);
  const CellSpread spread(cells);
  const ColourScale scale({0, 1});
  const auto look = [&](const MapCell& cell) -> std::pair<QRgb, QString> {
    if (cell.state == MapCell::State::Unreadable) return {0xC92A35, Compared::tr("cannot be read")};
    if (cell.state != MapCell::State::Measured) return {0xDCDFE5, Compared::tr("unchanged")};
    return {scale.colourOf(spread.placeOf(cell.value)) & 0xFFFFFF, formatMeasure(measure, cell.value)};
  };
  QString legend = Compared::tr("Grey is unchanged, magenta holds NaN or infinity, and red cannot be read.");
  if (grid.hasSharedCells()) legend += Compared::tr(" A cell shows its largest expert.");
  if (spread.low <= spread.high) {
    legend.prepend(
        (spread.isLogarithmic ? Compared::tr("%1, from %2 (purple) to %3 (yellow) on a log scale. ")
                              : Compared::tr("%1, from %2 (purple) to %3 (yellow). "))
            .arg(captionOf(measure), formatMeasure(measure, spread.low), formatMeasure(measure, spread.high)));
  }
  std::string text =
      fmt::format("<h2>{}</h2><p>{}</p><table class=map>", html(Compared::tr("Layer map")), html(legend));
  for (size_t row = 0; row < grid.rows.size(); ++row) {
    text += "<tr><th>" + html(grid.rows[row].label);
    for (const MapCell& cell : std::span(cells).subspan(row * grid.columns.size(), grid.columns.size())) {
      const auto [colour, value] = look(cell);
      text += cell.state == MapCell::State::Absent
                  ? "<td>"
                  : fmt::format(R"(<td style="background:#{:06x}" title="{}: {}">)", colour,
                                html(compared.comparison.a.entries()[cell.name].name), html(value));
    }
    text += '\n';
  }
  text += "<tr><th>";
  for (const LayerGrid::Column& column : grid.columns)
    text += fmt::format(R"(<td title="{}">{})", html(column.stack), column.layer);
  return text + stackCaptionsAsHtml(grid) + "</table>\n";
}

std::string pairsAsHtml(const Comparison& comparison) {
  std::string text = tableStart(Compared::tr("Tensors"), {{Compared::tr("Name"), false},
                                                          {Compared::tr("Status"), false},
                                                          {Compared::tr("Change"), true},
                                                          {Compared::tr("Cosine"), true},
                                                          {Compared::tr("Largest difference"), true},
                                                          {Compared::tr("What happened"), false}});
  for (const ComparedPair& pair : comparison.pairs) {
    const Difference measured = pair.difference.value_or(Difference());
    const bool differs = measured.maxAbs > 0;
    const Entry* inB = comparison.entryB(pair);
    text += fmt::format(
        "<tr><td>{}{}<td>{}<td class=n>{}<td class=n>{}<td class=n>{}<td>{}\n", html(comparison.nameOf(pair)),
        inB && inB->name != comparison.nameOf(pair) ? "<br><small>" + html(inB->name) + "</small>" : "",
        html(captionOf(pair.status)),
        differs && std::isfinite(measured.relativeL2()) ? formatChange(measured.relativeL2()) : "",
        differs && !std::isnan(measured.cosine()) ? fmt::format("{:.6f}", measured.cosine()) : "",
        differs ? formatValue(static_cast<double>(measured.maxAbs)) : "", html(describePair(comparison, pair)));
  }
  return text + "</table>\n";
}

std::string settingsAsHtml(const std::vector<SettingChange>& changes) {
  if (changes.empty()) return {};
  std::string text =
      tableStart(Compared::tr("Metadata and config"),
                 {{Compared::tr("In"), false}, {Compared::tr("Key"), false}, {"A", false}, {"B", false}});
  const std::string absent = "<i>" + html(Compared::tr("absent")) + "</i>";
  for (const SettingChange& change : changes) {
    text += fmt::format("<tr><td>{}<td>{}<td>{}<td>{}\n", change.source, html(change.key),
                        change.a ? html(*change.a) : absent, change.b ? html(*change.b) : absent);
  }
  return text + "</table>\n";
}

}  // namespace

std::string reportAsHtml(const Compared& compared, ChangeMeasure measure) {
  const Comparison& comparison = compared.comparison;
  QFile style(":/report.css");
  style.open(QIODevice::ReadOnly);
  // Titles and not paths, which would tell whoever gets the report about the machine it was made on.
  const std::string& a = comparison.a.origin().title;
  const std::string& b = comparison.b.origin().title;
  const std::string title = html(a == b ? a + " (A) → " + b + " (B)" : a + " → " + b);
  const Tolerance tolerance = comparison.tolerance;
  return fmt::format(
      "<!doctype html><html lang=en><meta charset=utf-8>\n"
      "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
      "<title>{0}</title><style>\n{1}</style><h1>{0}</h1>\n<p><b>{2}</b> {3} <small>{4} {5}</small></p>\n{6}{7}{8}",
      title, style.readAll().toStdString(), html(compared.story.headline), html(compared.story.details),
      html(compared.story.pairing),
      tolerance == Tolerance() ? ""
                               : html(Compared::tr("Tolerance: %1 absolute, %2 relative.")
                                          .arg(exactValueText(tolerance.absolute), exactValueText(tolerance.relative))),
      mapAsHtml(compared, measure), settingsAsHtml(compared.settings), pairsAsHtml(comparison));
}

std::string reportAsCsv(const Comparison& comparison) {
  const auto number = [](double value) { return std::isnan(value) ? std::string() : fmt::to_string(value); };
  std::string text = "name,name_b,status,changed,max_abs,l2,relative_l2,cosine,what_happened\n";
  for (const ComparedPair& pair : comparison.pairs) {
    const auto& found = pair.difference;
    const std::string measures =
        found ? fmt::format("{},{},{},{},{}", found->changed, number(static_cast<double>(found->maxAbs)),
                            number(found->l2()), number(found->relativeL2()), number(found->cosine()))
              : ",,,,";
    text += fmt::format("{},{},{},{},{}\n", csvCell(comparison.nameOf(pair)),
                        pair.b ? csvCell(comparison.entryB(pair)->name) : "", nameOf(pair.status), measures,
                        csvCell(describePair(comparison, pair)));
  }
  return text;
}

}  // namespace weighbridge::ui
