#include "core/formats/numpy/npy.h"

#include <re2/re2.h>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/tensor_placer.h"
#include "core/formats/trailing_bytes.h"
#include "core/formats/writing.h"
#include "core/io/byte_views.h"
#include "core/io/cursor.h"
#include "core/io/output_file.h"
#include "core/kernels/bits.h"

namespace weighbridge {
namespace {

constexpr std::string_view kNpyMagic = "\x93NUMPY";

Shape parseNpyShape(const std::string& text) {
  // Python 2 ended long integers in an L.
  static const RE2 kSize(R"(\s*(\d+)L?\s*(?:,|$))", RE2::Latin1);
  Shape shape;
  re2::StringPiece rest(text);
  for (int64_t size = 0; RE2::Consume(&rest, kSize, &size);) shape.push_back(size);
  if (std::string_view(rest.data(), rest.size()).find_first_not_of(" \t\r\n") != std::string_view::npos) {
    throw Error("its shape {} is not a list of sizes", inQuotes(text));
  }
  checkedElementCount(shape);
  return shape;
}

NumpyArray parseNpyDictionary(const std::string& text) {
  static const RE2 kDescr(R"(['"]descr['"]\s*:\s*u?['"]?(\[|[^'"]*))", RE2::Latin1);
  static const RE2 kOrder(R"(['"]fortran_order['"]\s*:\s*(True|False))", RE2::Latin1);
  static const RE2 kShape(R"(['"]shape['"]\s*:\s*\(([^)]*)\))", RE2::Latin1);
  std::string descr;
  std::string order;
  std::string shape;
  if (!RE2::PartialMatch(text, kDescr, &descr) || !RE2::PartialMatch(text, kOrder, &order) ||
      !RE2::PartialMatch(text, kShape, &shape)) {
    throw Error("its .npy header lacks 'descr', 'fortran_order' or 'shape'");
  }
  return {parseNumpyType(descr), parseNpyShape(shape), order == "True"};
}

bool recognisesNpy(const File& /*file*/, std::string_view head) {
  return head.starts_with(kNpyMagic);
}

Draft readNpy(const FilePtr& file) {
  const std::string name = file->path().stem().string();
  Draft draft;
  TensorPlacer placer(file);
  int64_t end = 0;
  try {
    const NpyContents contents = readNpyHeader(*file);
    const NumpyArray& array = contents.array;
    end = contents.start + array.bytes();
    if (end > file->size() && !array.isText()) {
      draft.entries.push_back({name, placer.cutOff(name, array.type.dtype, array.shape, end)});
    } else {
      addNpyArray(name, contents, file, draft);
    }
    if (end < file->size() && array.type.problem.empty()) {
      draft.origin.lostOnRewrite = tr("what follows its first array");
      draft.origin.findings.push_back(trailingBytesFinding(*file, end, tr("its first array")));
    }
  } catch (const Error& error) {
    throw Error("{} cannot be read: {}.", inQuotes(file->path().string()), error.what());
  }
  refuseRestartedDownload(*file, end);
  placer.addFindings(draft.origin.findings);
  return draft;
}

void prepareNpy(Draft& draft, Findings& findings) {
  if (draft.entries.size() != 1) {
    findings.push_back({Severity::Error, "one_tensor_only",
                        tr("A .npy file holds one tensor, and there are {}. Keep one (--keep NAME), or write "
                           "an .npz.",
                           formatExact(std::ssize(draft.entries)))});
  }
  refuseDTypes(draft, "NumPy", isNumpyDType, findings);
  dropMetadata(draft, tr("A .npy file"), findings);
}

void writeNpy(const Checkpoint& checkpoint, OutputFile& file, Progress& progress) {
  const Entry& entry = checkpoint.entries().front();
  const std::string header = npyHeader(numpyDescrOf(entry.tensor->dtype()), entry.tensor->shape());
  file.reserve(std::ssize(header) + entry.tensor->bytes());
  file.write(0, header);
  writeVerified(entry, file, std::ssize(header), progress);
}

}  // namespace

NpyContents readNpyHeader(const Bytes& bytes) {
  constexpr int64_t kLongestHeader = 1 << 20;
  constexpr int64_t kUsualHeader = 128;
  std::string head = bytes.readString(0, std::min(bytes.size(), kUsualHeader));
  if (!head.starts_with(kNpyMagic) || head.size() < 12) throw Error("it does not start with a .npy header");
  const int version = static_cast<uint8_t>(head[6]);
  if (version < 1 || version > 3) throw Error("its .npy version is {}, and only 1 to 3 are known", version);
  const auto* field = reinterpret_cast<const std::byte*>(head.data() + 8);
  const int64_t first = version == 1 ? 10 : 12;
  const int64_t end = first + (version == 1 ? loadAs<uint16_t>(field) : loadAs<uint32_t>(field));
  if (end > bytes.size()) throw Error("it is truncated inside its header");
  if (end > kLongestHeader) throw Error("its header is past the limit of {}", formatBytes(kLongestHeader));
  if (end > kUsualHeader) head = bytes.readString(0, end);
  return {parseNpyDictionary(head.substr(first, end - first)), end};
}

std::string npyHeader(std::string_view descr, const Shape& shape) {
  constexpr size_t kAlignment = 64;
  constexpr size_t kPrefixBytes = 10;
  std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}{}), }}", descr,
                                 fmt::join(shape, ", "), shape.size() == 1 ? "," : "");
  text.resize((kPrefixBytes + text.size() + kAlignment) / kAlignment * kAlignment - kPrefixBytes - 1, ' ');
  std::string header(kNpyMagic);
  header += {1, 0};
  appendNumber<uint16_t>(header, text.size() + 1);
  return header + text + '\n';
}

void addNpyArray(const std::string& name, const NpyContents& contents, BytesPtr bytes, Draft& draft) {
  const NumpyArray& array = contents.array;
  const BytesPtr data = windowOf(std::move(bytes), contents.start, array.bytes());
  if (data->size() < array.bytes()) throw Error("it has fewer bytes than its shape needs");
  if (array.isText()) {
    draft.metadata.emplace_back(name, textOfArray(array, *data));
  } else {
    draft.entries.push_back({name, tensorOfArray(array, data)});
  }
}

const Format& npyFormat() {
  static const Format kFormat{"npy",
                              tr("NumPy array"),
                              {".npy"},
                              TieSupport::None,
                              recognisesNpy,
                              readNpy,
                              prepareNpy,
                              writeNpy,
                              tr("One tensor, without its name. No BF16, FP8, GGUF blocks or metadata.")};
  return kFormat;
}

}  // namespace weighbridge
