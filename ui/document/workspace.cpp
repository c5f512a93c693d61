#include "ui/document/workspace.h"

namespace weighbridge::ui {

void Workspace::setCurrent(Document* document) {
  if (std::exchange(current_, document) != document) emit currentChanged();
}

Document* Workspace::open(const Path& path) {
  std::error_code ignored;
  // Not normalised or resolved: a cached file's siblings are beside its link.
  const Path absolute = std::filesystem::absolute(path.has_filename() ? path : path.parent_path(), ignored);
  const auto known = std::ranges::find(documents_, absolute, &Document::path);
  Document* document = known == documents_.end() ? new Document(absolute, this) : *known;
  if (known == documents_.end()) {
    documents_ << document;
    emit opened(document);
  } else if (document->state() == Document::State::Failed) {
    document->reload();
  }
  setCurrent(document);
  return document;
}

void Workspace::close(Document* document) {
  const qsizetype position = documents_.indexOf(document);
  documents_.removeAt(position);
  if (current_ == document) setCurrent(documents_.value(std::min(position, documents_.size() - 1)));
  for (Document* other : documents_) {
    if (other->referenceDocument() == document) other->setReference(nullptr);
  }
  emit closing(document);
  document->deleteLater();
  if (documents_.isEmpty()) setMode(Mode::Inspect);
}

void Workspace::setMode(Mode mode) {
  if (std::exchange(mode_, mode) != mode) emit modeChanged();
}

void Workspace::compare(CompareSide a, CompareSide b) {
  chooseSides(a, b);
  setMode(Mode::Compare);
}

}  // namespace weighbridge::ui
