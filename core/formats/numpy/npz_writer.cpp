#include "core/base/scratch.h"
#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/base/unicode.h"
#include "core/formats/numpy/npy.h"
#include "core/formats/numpy/npz.h"
#include "core/formats/writing.h"
#include "core/formats/zip/deflate.h"
#include "core/formats/zip/zip_writer.h"
#include "core/io/checksums.h"
#include "core/io/output_file.h"
#include "core/io/parallel.h"
#include "core/io/stored_tensor.h"

namespace weighbridge {
namespace {

constexpr int64_t kDeflatePieceBytes = 512 << 10;

/// A run of one array's elements, which is compressed on its own. The array's header goes with the first.
struct Piece {
  size_t member;
  const std::string* name;
  TensorPtr tensor;
  std::string header;
  int64_t first;
  int64_t count;
  std::string packed;
  uint32_t crc = 0;
  int64_t offset = 0;

  bool isLast() const { return first + count == tensor->count(); }
  int64_t size() const { return std::ssize(header) + bytesOf(tensor->dtype(), count); }
};

/// Gathers pieces of any number of arrays, and compresses a round of them at a time on all cores.
class NpzWriter {
 public:
  NpzWriter(OutputFile& file, Progress& progress) : file_(file), progress_(progress) {}

  /// `name` must outlive the writer.
  void add(const std::string& name, std::string header, const TensorPtr& tensor) {
    members_.push_back({.name = name + ".npy", .method = kZipDeflated, .size = std::ssize(header) + tensor->bytes()});
    const int64_t step = kDeflatePieceBytes / info(tensor->dtype()).blockBytes;
    for (int64_t first = 0; first == 0 || first < tensor->count(); first += step) {
      pieces_.push_back({members_.size() - 1, &name, tensor, std::exchange(header, {}), first,
                         std::min(step, tensor->count() - first)});
      gathered_ += pieces_.back().size();
      if (gathered_ >= kDeflatePieceBytes * std::max(32, 4 * workerCount())) writeRound();
    }
  }

  void finish() {
    writeRound();
    file_.write(end_, zipDirectory(members_, end_));
  }

 private:
  void compress(Piece& piece) const {
    const Scratch buffer(piece.size());
    std::ranges::copy(piece.header, buffer.data<char>());
    piece.tensor->readRange(piece.first, piece.count, buffer.data() + piece.header.size());
    piece.crc = updateCrc32(0, buffer.data(), piece.size());
    piece.packed = deflatePiece(buffer.data(), piece.size(), piece.isLast());
    progress_.advance(piece.size() - std::ssize(piece.header));
  }

  void writeRound() {
    parallelFor(std::ssize(pieces_), [&](int64_t i) { aboutTensor(*pieces_[i].name, [&] { compress(pieces_[i]); }); });
    const int64_t start = end_;
    for (Piece& piece : pieces_) {
      ZipMember& member = members_[piece.member];
      if (piece.first == 0) {
        member.headerOffset = end_;
        end_ += std::ssize(zipLocalHeader(member));
      }
      piece.offset = std::exchange(end_, end_ + std::ssize(piece.packed));
      member.packedSize += std::ssize(piece.packed);
      member.crc = joinCrc32(member.crc, piece.crc, piece.size());
    }
    parallelFor(std::ssize(pieces_), [&](int64_t i) {
      const ZipMember& member = members_[pieces_[i].member];
      if (pieces_[i].isLast()) file_.write(member.headerOffset, zipLocalHeader(member));
      file_.write(pieces_[i].offset, pieces_[i].packed);
    });
    file_.startFlush(start, end_ - start);
    pieces_.clear();
    gathered_ = 0;
  }

  OutputFile& file_;
  Progress& progress_;
  std::vector<ZipMember> members_;
  std::vector<Piece> pieces_;
  int64_t gathered_ = 0;
  int64_t end_ = 0;
};

/// Deflate takes rows in order, and a large transposed tensor would be read whole for every few of them.
TensorPtr inRowOrder(const TensorPtr& tensor, Progress& progress) {
  if (tensor->tile().empty() || tensor->bytes() <= 32 * kDeflatePieceBytes) return tensor;
  const std::shared_ptr<OutputFile> spool = OutputFile::temporary();
  progress.expect(tensor->bytes());
  spool->write(0, tensor, progress);
  return storedTensor(tensor->dtype(), tensor->shape(), spool, 0);
}

/// Whether unpacking the archive with an ordinary tool keeps the member inside the folder.
bool isSafeMemberName(const std::string& name) {
  constexpr size_t kLongestName = 0xFFFF - 4;
  std::string path = "/" + name;
  std::ranges::replace(path, '\\', '/');
  const bool namesADrive = path.size() > 3 && path.substr(2, 2) == ":/";
  return !namesADrive && !path.starts_with("//") && path.find("/../") == std::string::npos &&
         name.find('\0') == std::string::npos && name.size() <= kLongestName;
}

}  // namespace

void prepareNpz(Draft& draft, Findings& findings) {
  refuseDTypes(draft, "NumPy", isNumpyDType, findings);
  refuseNames(draft, isSafeMemberName, tr("would point outside the archive as the name of a zip member"), findings);
  const bool isFree = std::ranges::count(draft.entries, kNpzConfig, &Entry::name) == 0;
  dropMetadata(draft, tr("An .npz file"), findings, [&](const MetadataEntry& entry) {
    return isFree && entry.key == kNpzConfig && decodeUtf8(plainText(*entry.value));
  });
}

void writeNpz(const Checkpoint& checkpoint, OutputFile& file, Progress& progress) {
  NpzWriter writer(file, progress);
  for (const MetadataEntry& entry : checkpoint.metadata()) {
    std::u32string text = decodeUtf8(plainText(*entry.value)).value();
    if (text.empty()) text += U'\0';
    const BytesPtr bytes = bytesInMemory({reinterpret_cast<const char*>(text.data()), 4 * text.size()});
    progress.expect(bytes->size());
    writer.add(entry.key, npyHeader(fmt::format("<U{}", text.size()), {1}),
               storedTensor(DType::U32, {std::ssize(text)}, bytes, 0));
  }
  for (const Entry& entry : checkpoint.entries()) {
    TensorPtr tensor;
    aboutTensor(entry.name, [&] {
      entry.tensor->verify(progress);
      tensor = inRowOrder(entry.tensor, progress);
    });
    writer.add(entry.name, npyHeader(numpyDescrOf(tensor->dtype()), tensor->shape()), tensor);
  }
  writer.finish();
}

}  // namespace weighbridge
