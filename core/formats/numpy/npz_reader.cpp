#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/numpy/npy.h"
#include "core/formats/numpy/npz.h"
#include "core/formats/tensor_placer.h"
#include "core/formats/zip/zip_directory.h"
#include "core/formats/zip/zip_member.h"
#include "core/io/parallel.h"

namespace weighbridge {
namespace {

bool isArrayMember(const ZipMember& member) {
  // macOS adds a shadow of every file to the archives it makes.
  return member.name.ends_with(".npy") && !member.name.starts_with("__MACOSX/");
}

struct MemberHeader {
  BytesPtr bytes;
  NpyContents contents;
  std::string failure;
};

std::vector<MemberHeader> readMemberHeaders(const FilePtr& file, const std::vector<ZipMember>& members) {
  std::vector<MemberHeader> headers(members.size());
  parallelFor(std::ssize(members), [&](int64_t i) {
    if (!isArrayMember(members[i])) return;
    try {
      headers[i].bytes = openZipMember(file, members[i]);
      headers[i].contents = readNpyHeader(*headers[i].bytes);
    } catch (const Error& error) {
      headers[i].failure = error.what();
    }
  });
  return headers;
}

Draft readNpz(const FilePtr& file) {
  const std::string path = file->path().string();
  std::optional<std::vector<ZipMember>> listed = readZipDirectory(file);
  const std::vector<ZipMember> members = listed ? std::move(*listed) : salvageZipMembers(file);
  const std::vector<MemberHeader> headers = readMemberHeaders(file, members);
  Draft draft;
  TensorPlacer placer(file);
  std::vector<std::string> others;
  std::vector<std::string> cutOff;
  int64_t textRoom = kMaxArrayTextBytes;
  for (size_t i = 0; i < members.size(); ++i) {
    if (!isArrayMember(members[i])) {
      if (!members[i].name.ends_with('/')) others.push_back(members[i].name);
      continue;
    }
    const std::string name = members[i].name.substr(0, members[i].name.size() - 4);
    const NumpyArray& array = headers[i].contents.array;
    if (members[i].isCutOff) {
      cutOff.push_back(name);
      draft.entries.push_back(
          {name, unreadableTensor(array.type.dtype, array.shape, tr("{} is truncated", inQuotes(path)))});
      continue;
    }
    try {
      if (!headers[i].failure.empty()) throw Error("{}", headers[i].failure);
      const int64_t textBytes = array.isText() ? array.bytesAsTexts() : 0;
      if (textBytes > textRoom)
        throw Error("the archive's text is past the limit of {}", formatBytes(kMaxArrayTextBytes));
      textRoom -= textBytes;
      addNpyArray(name, headers[i].contents, headers[i].bytes, draft);
    } catch (const Error& error) {
      draft.entries.push_back({name, placer.malformed(name, error.what())});
    }
  }
  Origin& origin = draft.origin;
  placer.addFindings(origin.findings);
  if (!listed) {
    origin.findings.push_back(truncatedZipFinding(*file, cutOff));
    origin.incomplete = origin.findings.back().message;
  }
  if (!others.empty()) {
    origin.lostOnRewrite = tr("its members that are not arrays ({})", listSome(others));
    origin.findings.push_back({Severity::Note, "unread_files",
                               tr("Members that are not arrays were not read: {}.", listSome(others)), "", path});
  }
  return draft;
}

}  // namespace

bool isNpzArchive(const File& file, std::string_view head) {
  const std::string_view first = firstZipMemberName(head);
  if (head.starts_with(kZipEnd) || first.ends_with(".npy")) return true;
  if (first.empty() || first.ends_with("data.pkl")) return false;
  const auto members = readZipDirectory(std::make_shared<const File>(file.path()));
  return members && std::ranges::any_of(*members, isArrayMember) &&
         std::ranges::none_of(*members, [](const ZipMember& member) { return member.name.ends_with("/data.pkl"); });
}

const Format& npzFormat() {
  static const Format kFormat{
      "npz",
      tr("NumPy archive"),
      {".npz"},
      TieSupport::None,
      isNpzArchive,
      readNpz,
      prepareNpz,
      writeNpz,
      tr("Compressed arrays. No BF16, FP8, GGUF blocks or ties, and no metadata but 'config'.")};
  return kFormat;
}

}  // namespace weighbridge
