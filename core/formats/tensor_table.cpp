#include "core/formats/tensor_table.h"

#include "core/base/text.h"
#include "core/io/stored_tensor.h"

namespace weighbridge {
namespace {

constexpr int64_t kMaxHeaderBytes = 1'000'000'000;
constexpr int64_t kMaxFileOffset = int64_t{1} << 60;

/// Builds rows straight from the parser's events: a document tree would take three times as long.
class TableVisitor : public JsonVisitor {
 public:
  explicit TableVisitor(std::string subject) : subject_(std::move(subject)) {}

  void key(int depth, std::string& name) override {
    if (depth == 1) {
      inMetadata_ = name == "__metadata__";
      if (!inMetadata_) table.rows.push_back({.name = name});
    } else if (inMetadata_) {
      metadataKey_ = name;
    } else if (depth == 2) {
      TableRow& row = table.rows.back();
      isDType_ = name == "dtype";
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
    if (depth == 2 && !inMetadata_ && isDType_) {
      table.rows.back().dtype = value;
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
    if (nested_.empty()) {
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
  bool isDType_ = false;
  Shape* numbers_ = nullptr;
  std::string metadataKey_;
  /// Metadata containers that are still open, each with the key it will be stored under.
  std::vector<std::pair<std::string, Json>> nested_;
};

void checkRow(const TableRow& row, std::optional<DType> dtype) {
  if (!dtype) throw Error("its dtype {} is not known", inQuotes(row.dtype));
  if (row.hasBadNumber || !row.hasShape || row.offsets.size() != 2) {
    throw Error("its shape or data_offsets are missing or are not lists of integers");
  }
  const int64_t count = checkedElementCount(row.shape);
  if (count % info(*dtype).blockElements != 0) throw Error("{} {} elements are not whole bytes", count, row.dtype);
  if (row.offsets[0] < 0 || row.offsets[1] < row.offsets[0] || row.offsets[1] > kMaxFileOffset) {
    throw Error("its data_offsets {} are not a range in a file", formatIndex(row.offsets));
  }
  if (row.offsets[1] - row.offsets[0] != bytesOf(*dtype, count)) {
    throw Error("{} of {} takes {}, but its data_offsets span {}", formatShape(row.shape), row.dtype,
                counted(bytesOf(*dtype, count), "byte"), formatExact(row.offsets[1] - row.offsets[0]));
  }
}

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
  visitJson(file.readString(offset, length), subject, visitor);
  return std::move(visitor.table);
}

TensorPtr TensorPlacer::place(const std::string& name, DType dtype, Shape shape, int64_t offset) {
  const int64_t bytes = bytesOf(dtype, checkedElementCount(shape));
  const int64_t missing = std::min(bytes, offset + bytes - file_->size());
  if (missing <= 0) return storedTensor(dtype, std::move(shape), file_, std::min(offset, file_->size()));
  truncated_.push_back(name);
  neededSize_ = std::max(neededSize_, offset + bytes);
  return unreadableTensor(dtype, std::move(shape),
                          fmt::format("{} is truncated, and lacks {} of this tensor's {}",
                                      inQuotes(file_->path().string()), formatExact(missing), counted(bytes, "byte")));
}

TensorPtr TensorPlacer::place(TableRow& row, std::optional<DType> dtype, int64_t dataStart) {
  try {
    checkRow(row, dtype);
  } catch (const Error& error) {
    const std::string path = file_->path().string();
    malformed_.push_back({Severity::Error, "malformed_tensor",
                          fmt::format("{} in {} cannot be read: {}.", inQuotes(row.name), inQuotes(path), error.what()),
                          row.name, path});
    return unreadableTensor(DType::Unknown, {0}, error.what());
  }
  return place(row.name, *dtype, std::move(row.shape), dataStart + row.offsets[0]);
}

void TensorPlacer::addFindings(Findings& findings) const {
  findings.insert(findings.end(), malformed_.begin(), malformed_.end());
  if (truncated_.empty()) return;
  const std::string path = file_->path().string();
  findings.push_back(
      {Severity::Error, "truncated",
       fmt::format("{} is truncated: {} of its {} are missing, which cuts off {} ({}). Download or copy "
                   "it again, or drop what is cut off and keep the rest.",
                   inQuotes(path), formatExact(neededSize_ - file_->size()), counted(neededSize_, "byte"),
                   counted(std::ssize(truncated_), "tensor"), listSome(truncated_)),
       truncated_.front(), path});
}

}  // namespace weighbridge
