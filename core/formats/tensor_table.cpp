#include "core/formats/tensor_table.h"

#include "core/base/python_json.h"
#include "core/base/text.h"
#include "core/formats/limits.h"

namespace weighbridge {
namespace {

/// Builds rows straight from the parser's events: a document tree would take three times as long.
class TableVisitor : public JsonVisitor {
 public:
  explicit TableVisitor(std::string subject) : subject_(std::move(subject)) {}

  void key(int depth, std::string& name) override {
    if (depth == 1) {
      inMetadata_ = name == "__metadata__";
      if (!inMetadata_) table.rows.push_back({.name = name});
      checkTensorCount(table.rows.size(), subject_);
    } else if (inMetadata_) {
      metadataKey_ = name;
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
      nested_.emplace_back(metadataKey_, isObject ? Json::object() : Json::array());
    } else if (numbers_) {
      TableRow& row = table.rows.back();
      row.hasBadNumber |= depth != 2 || isObject || !numbers_->empty();
      row.hasShape |= numbers_ == &row.shape;
      numbers_->reserve(2);
    }
  }

  void close(int depth) override {
    if (depth < 2 || !inMetadata_) return;
    auto [name, value] = std::move(nested_.back());
    nested_.pop_back();
    metadataKey_ = std::move(name);
    addMetadata(std::move(value));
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
      addMetadata(value);
    } else if (numbers_ && depth == 3 && value.is_number_integer()) {
      if (numbers_->size() <= kMaxRank) numbers_->push_back(value.get<int64_t>());
    } else if (numbers_) {
      table.rows.back().hasBadNumber = true;
    }
  }

  TensorTable table;

 private:
  void addMetadata(Json value) {
    checkMetadataCount(++metadataValues_, subject_);
    if (nested_.empty()) {
      restoreNonFinite(value);
      table.metadata.emplace_back(metadataKey_, std::move(value));
    } else if (Json& parent = nested_.back().second; parent.is_array()) {
      parent.push_back(std::move(value));
    } else if (parent.size() < kMaxJsonKeys) {
      parent[metadataKey_] = std::move(value);
    } else {
      throw Error("{} has an object with more than {} keys.", subject_, kMaxJsonKeys);
    }
  }

  [[noreturn]] void refuse() const {
    const bool atTensor = !inMetadata_ && !table.rows.empty();
    throw Error("{} is damaged: {} is not a JSON object.", subject_,
                atTensor      ? inQuotes(table.rows.back().name)
                : inMetadata_ ? "'__metadata__'"
                              : "it");
  }

  std::string subject_;
  bool inMetadata_ = false;
  int64_t metadataValues_ = 0;
  std::string* text_ = nullptr;
  Shape* numbers_ = nullptr;
  std::string metadataKey_;
  /// Metadata containers that are still open, each with the key it will be stored under.
  std::vector<std::pair<std::string, Json>> nested_;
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
  const std::string subject = "The header of " + path;
  TableVisitor visitor(subject);
  visitJson(markNonFinite(file.readString(offset, length)), subject, visitor);
  return std::move(visitor.table);
}

}  // namespace weighbridge
