#include "core/formats/tensor_table.h"

#include "core/base/json_builder.h"
#include "core/base/python_json.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/limits.h"

namespace weighbridge {
namespace {

/// Builds rows straight from the parser's events: a document tree would take three times as long.
class TableVisitor : public JsonVisitor {
 public:
  explicit TableVisitor(std::string subject) : subject_(std::move(subject)), value_(subject_) {}

  void key(int depth, std::string& name) override {
    if (depth == 1) {
      inMetadata_ = name == "__metadata__";
      if (!inMetadata_) table.rows.push_back({.name = name});
      checkTensorCount(table.rows.size(), subject_);
    } else if (inMetadata_) {
      depth == 2 ? void(metadataKey_ = name) : value_.key(depth, name);
    } else if (depth == 2) {
      TableRow& row = table.rows.back();
      text_ = name == "dtype" ? &row.dtype : name == "sha256" ? &row.sha256 : nullptr;
      numbers_ = name == "shape" ? &row.shape : name == "data_offsets" ? &row.offsets : nullptr;
    }
  }

  void open(int depth, bool isObject) override {
    if (depth < 2) {
      if (!isObject) refuse();
    } else if (inMetadata_) {
      value_.open(depth, isObject);
    } else if (numbers_) {
      TableRow& row = table.rows.back();
      row.hasBadNumber |= depth != 2 || isObject || !numbers_->empty();
      row.hasShape |= numbers_ == &row.shape;
      numbers_->reserve(2);
    }
  }

  void close(int depth) override {
    if (depth < 2 || !inMetadata_) return;
    value_.close(depth);
    addMetadataIfComplete();
  }

  void text(int depth, std::string& value) override {
    if (depth == 2 && !inMetadata_ && text_) {
      *text_ = value;
    } else {
      scalar(depth, Json(value));
    }
  }

  void scalar(int depth, const Json& value) override {
    if (depth < 2) {
      if (!inMetadata_ || !value.is_null()) refuse();
    } else if (inMetadata_) {
      value_.scalar(depth, value);
      addMetadataIfComplete();
    } else if (numbers_ && depth == 3 && value.is_number_integer()) {
      if (numbers_->size() <= kMaxRank) numbers_->push_back(value.get<int64_t>());
    } else if (numbers_) {
      table.rows.back().hasBadNumber = true;
    }
  }

  TensorTable table;

 private:
  void addMetadataIfComplete() {
    if (!value_.isComplete()) return;
    Json value = value_.take();
    restoreNonFinite(value);
    table.metadata.emplace_back(metadataKey_, std::move(value));
  }

  [[noreturn]] void refuse() const {
    const bool atTensor = !inMetadata_ && !table.rows.empty();
    throw Error("{} is damaged: {} is not a JSON object.", subject_,
                atTensor      ? inQuotes(table.rows.back().name)
                : inMetadata_ ? "'__metadata__'"
                              : tr("it"));
  }

  std::string subject_;
  bool inMetadata_ = false;
  std::string* text_ = nullptr;
  Shape* numbers_ = nullptr;
  std::string metadataKey_;
  /// The metadata value that is being read. It counts all of them against its limit.
  JsonBuilder value_;
};

}  // namespace

TensorTable parseTensorTable(const File& file, int64_t offset, int64_t length) {
  const std::string path = inQuotes(file.path().string());
  if (length < 0 || length > file.size() - offset) {
    throw Error("{} is truncated inside its header: it has {}, and the header alone needs {}. Download it again.", path,
                counted(file.size(), "byte"), formatExact(length));
  }
  if (length > kMaxHeaderBytes) {
    throw Error("The header of {} has {}, and the limit is 1 GB.", path, formatBytes(length));
  }
  const std::string subject = tr("The header of {}", path);
  TableVisitor visitor(subject);
  visitJson(markNonFinite(file.readString(offset, length)), subject, visitor);
  return std::move(visitor.table);
}

}  // namespace weighbridge
