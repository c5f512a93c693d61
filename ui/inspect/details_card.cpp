#include "ui/inspect/details_card.h"

#include <QHeaderView>
#include <array>

#include "core/base/text.h"
#include "ui/widgets/choices.h"
#include "ui/widgets/text.h"

namespace weighbridge::ui {
namespace {

constexpr size_t kLongestDetail = 100'000;
constexpr size_t kLongestDetailInRow = 200;

struct Detail {
  std::string key;
  std::string value;
  /// Set for a long list, which is shown item by item.
  std::shared_ptr<const Json> list;
};
using Details = std::vector<Detail>;
using DetailSections = std::array<Details, 4>;

void addConfigDetails(const std::string& prefix, const Json& object, Details& details) {
  for (const auto& [key, value] : object.items()) {
    if (value.is_object() && !value.empty()) {
      addConfigDetails(prefix + key + ".", value, details);
    } else {
      details.push_back({prefix + key, plainText(value)});
    }
  }
}

Details fileDetails(const Checkpoint& checkpoint) {
  const Origin& origin = checkpoint.origin();
  std::vector<int64_t> tensorsIn(origin.files.size());
  for (const Entry& entry : checkpoint.entries()) {
    if (entry.file >= 0 && !entry.isAlias) ++tensorsIn[entry.file];
  }
  Details details;
  const auto add = [&](const Path& path, const std::string& contents) {
    std::error_code failure;
    const auto size = static_cast<int64_t>(std::filesystem::file_size(path, failure));
    details.push_back({path.filename().string(),
                       fmt::format("{}{} · {}", failure ? DetailsCard::tr("missing").toStdString() : formatBytes(size),
                                   contents, path.string())});
  };
  for (size_t i = 0; i < origin.files.size(); ++i) add(origin.files[i], ", " + counted(tensorsIn[i], "tensor"));
  for (const Path& file : origin.sideFiles) add(origin.folder / file, "");
  return details;
}

DetailSections detailsOf(const Checkpoint& checkpoint, const std::vector<std::string>& evidence,
                         const std::string& wanted) {
  DetailSections sections;
  for (const MetadataEntry& entry : checkpoint.metadata()) {
    sections[0].push_back(ListBrowser::suits(*entry.value) ? Detail{entry.key, abbreviate(*entry.value), entry.value}
                                                           : Detail{entry.key, plainText(*entry.value)});
  }
  if (checkpoint.config().is_object()) addConfigDetails("", checkpoint.config(), sections[1]);
  sections[2] = fileDetails(checkpoint);
  for (const std::string& sentence : evidence) {
    const size_t equals = sections[3].empty() ? std::string::npos : sentence.find(" = ");
    sections[3].push_back(equals == std::string::npos
                              ? Detail{DetailsCard::tr("family").toStdString(), sentence}
                              : Detail{sentence.substr(0, equals), sentence.substr(equals + 3)});
  }
  for (Details& details : sections) {
    std::erase_if(details, [&](const Detail& detail) {
      return !wanted.empty() && lowercase(detail.key + " " + detail.value).find(wanted) == std::string::npos &&
             !(detail.list &&
               std::ranges::any_of(*detail.list, [&](const Json& item) { return ListBrowser::matches(item, wanted); }));
    });
    for (Detail& detail : details) {
      if (detail.value.size() > kLongestDetail) detail.value = fmt::format("{:.{}}…", detail.value, kLongestDetail);
    }
  }
  return sections;
}

}  // namespace

class DetailsCard::Model : public CellTableModel {
 public:
  explicit Model(QObject* parent) : CellTableModel({{tr("Key")}, {tr("Value")}}, parent) {}

  void reset(std::shared_ptr<const DetailSections> all, int shown) {
    beginResetModel();
    sections = std::move(all);
    section_ = shown;
    endResetModel();
  }
  const Detail& at(int row) const { return (*sections)[section_][row]; }

  std::shared_ptr<const DetailSections> sections = std::make_shared<DetailSections>();

 private:
  int rows() const override { return static_cast<int>((*sections)[section_].size()); }
  Cell cell(int row, int column) const override {
    const std::string& text = column == 0 ? at(row).key : at(row).value;
    return Cell::text(displayText(text.substr(0, kLongestDetailInRow)) + (text.size() > kLongestDetailInRow ? "…" : ""),
                      column == 0 ? Tone::Muted : Tone::Normal);
  }

  int section_ = 0;
};

DetailsCard::DetailsCard()
    : titles_{tr("Metadata"), tr("config.json"), tr("Files"), tr("Architecture")},
      search_(makeFilterField(tr("Search"), "detailsSearch", [this] { search(); })),
      model_(new Model(this)),
      table_(new TableView(model_, "metadataTable")),
      wholeValue_(new QPlainTextEdit),
      items_(new ListBrowser) {
  QHBoxLayout* header = makeRow({});
  tabs_ = addTabs(
      header,
      {{titles_[0], "metadataTab"}, {titles_[1], "configTab"}, {titles_[2], "filesTab"}, {titles_[3], "evidenceTab"}},
      [this](int section) { showSection(section); });
  header->addWidget(search_, 1);
  // Ctrl+F belongs to the tree.
  search_->setProperty("filter", false);
  table_->setAccessibleName(tr("Details"));
  table_->horizontalHeader()->hide();
  table_->setColumnWidths({30, 0});
  table_->fitRows(12);
  wholeValue_->setObjectName("wholeValue");
  wholeValue_->setAccessibleName(tr("The whole value"));
  wholeValue_->setTabChangesFocus(true);
  wholeValue_->setReadOnly(true);
  wholeValue_->setFixedHeight(8 * fontMetrics().height());
  wholeValue_->hide();
  body()->addLayout(header);
  body()->addWidget(table_);
  body()->addWidget(wholeValue_);
  body()->addWidget(items_);
  items_->hide();
  connect(table_->selectionModel(), &QItemSelectionModel::currentRowChanged, this,
          [this](const QModelIndex& index) { showWholeValue(index.row()); });
}

void DetailsCard::showCheckpoint(const Checkpoint& checkpoint, const std::vector<std::string>& evidence) {
  if (checkpoint == checkpoint_ && evidence == evidence_) return;
  checkpoint_ = checkpoint;
  evidence_ = evidence;
  search();
}

void DetailsCard::search() {
  job_.start(
      {},
      [checkpoint = checkpoint_, evidence = evidence_, wanted = lowercase(search_->text().trimmed().toStdString())](
          Progress&) { return std::make_shared<const DetailSections>(detailsOf(checkpoint, evidence, wanted)); },
      [this](const std::shared_ptr<const DetailSections>& sections) {
        int shown = tabs_->checkedId();
        for (int i = 0; i < titles_.size(); ++i) {
          const Details& details = (*sections)[i];
          tabs_->button(i)->setText(titles_[i] + "  " + displayText(formatCount(std::ssize(details))));
          if ((*sections)[shown].empty() && !details.empty()) shown = i;
        }
        model_->reset(sections, shown);
        tabs_->button(shown)->setChecked(true);
        showSection(shown);
      });
}

void DetailsCard::showSection(int section) {
  const QStringList whyEmpty{tr("There is no metadata."),
                             tr("There is no config.json. Open a model's folder to include it."),
                             tr("There are no files."), tr("The names and shapes match no known architecture.")};
  model_->reset(model_->sections, section);
  table_->setEmptyText(search_->text().isEmpty() ? whyEmpty[section] : tr("Nothing matches."));
  showWholeValue(-1);
  // A search that leads into a list shows the items it found.
  const bool foundAList = !search_->text().isEmpty() && model_->rowCount() > 0 && model_->at(0).list;
  if (foundAList) table_->selectRow(0);
}

void DetailsCard::showWholeValue(int row) {
  const std::shared_ptr<const Json> list = row >= 0 ? model_->at(row).list : nullptr;
  if (list) items_->showItems(list, lowercase(search_->text().trimmed().toStdString()));
  items_->setVisible(list != nullptr);
  const bool isCut =
      row >= 0 && !list && table_->sizeHintForIndex(model_->index(row, 1)).width() > table_->columnWidth(1);
  wholeValue_->setPlainText(isCut ? messageText(model_->at(row).value) : QString());
  wholeValue_->setVisible(isCut);
}

}  // namespace weighbridge::ui
