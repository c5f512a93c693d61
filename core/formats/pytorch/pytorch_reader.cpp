#include <re2/re2.h>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/numpy/npz.h"
#include "core/formats/pytorch/flatten.h"
#include "core/formats/pytorch/pickled_arrays.h"
#include "core/formats/pytorch/pytorch.h"
#include "core/formats/pytorch/torch_archive.h"
#include "core/formats/tensor_placer.h"
#include "core/formats/trailing_bytes.h"
#include "core/formats/zip/zip_member.h"

namespace weighbridge {
namespace {

using Fault = TensorBuilder::Fault;

bool recognisesPytorch(const File& file, std::string_view head) {
  const bool isPickle = head.size() > 2 && head[0] == '\x80' && head[1] >= 2 && head[1] <= 5 && head[2] != 0;
  return (head.starts_with(kZipLocalHeader) && !isNpzArchive(file, head)) || isLegacyTorchFile(head) || isPickle;
}

void reportForeignCode(const pickle::Pickle& pickle, Findings& findings) {
  static const RE2 kWeightsOnly(
      R"(torch\.(_utils\._rebuild_\w+|_tensor\._rebuild_\w+|(\w+\.)?\w*(Storage|Tensor)|nn\.parameter\.Parameter|Size)"
      R"(|device|bool|(b?float|q?u?int|complex|bits)\d\w*|per_(tensor|channel)_\w+|serialization\._get_layout)"
      R"(|jit\._pickle\.\w+)|__torch__\..*|collections\.(OrderedDict|Counter)|_codecs\.encode)"
      R"(|builtins\.(set|bytearray|complex))");
  static const RE2 kDangerous(
      R"((os|posix|nt|subprocess|sys|socket|shutil|runpy|pty|importlib|ctypes|marshal|webbrowser|requests|urllib|pip))"
      R"(\..*|(builtins|_?io)\.(eval|exec|compile|open|__import__))");
  std::vector<std::string> foreign;
  for (const std::string_view name : pickle.globals()) {
    if (!RE2::FullMatch(name, kWeightsOnly)) foreign.emplace_back(name);
  }
  if (foreign.empty()) return;
  const auto isDangerous = [](const std::string& name) { return RE2::FullMatch(name, kDangerous); };
  const bool warns = std::ranges::any_of(foreign, isDangerous);
  if (warns) std::erase_if(foreign, std::not_fn(isDangerous));
  findings.push_back({warns ? Severity::Warning : Severity::Note, "foreign_code",
                      tr("Loading this file in Python would import and call {}{}. Nothing was run here, and "
                         "an export holds no such code.",
                         listSome(foreign), warns ? tr(", which can act on the computer") : "")});
}

std::vector<std::string> namesWithFault(const Draft& draft, const TensorBuilder& tensors, Fault fault) {
  std::vector<std::string> names;
  for (const Entry& entry : draft.entries) {
    if (tensors.faultOf(entry.tensor) == fault) names.push_back(entry.name);
  }
  return names;
}

void reportMalformed(const File& file, const TensorBuilder& tensors, Draft& draft) {
  const std::vector<std::string> names = namesWithFault(draft, tensors, Fault::Malformed);
  if (names.empty()) return;
  const Entry& first = *std::ranges::find(draft.entries, names.front(), &Entry::name);
  const std::string others = names.size() == 1 ? "" : tr(" Nor can {}.", listSome(std::span(names).subspan(1)));
  draft.origin.findings.push_back({Severity::Error, "malformed_tensor",
                                   tr("{} in {} cannot be read: {}.{}", inQuotes(first.name),
                                      inQuotes(file.path().string()), first.tensor->problem(), others),
                                   first.name});
}

/// Whether writing the tensors again would give Python the same object.
bool isPlainStateDict(const pickle::Value& root, TensorBuilder& tensors) {
  return pickle::as<pickle::Dict>(root) && std::ranges::all_of(pickle::pairsOf(root), [&](const auto& pair) {
           return pickle::as<pickle::Text>(pair.first) && !isPickledArray(pair.second) && tensors.tensorOf(pair.second);
         });
}

Draft readPickled(const File& file, const pickle::Pickle& pickle, TensorBuilder& tensors,
                  const ScriptClassLookup& scriptClass = {}) {
  Draft draft = flattenPickle(pickle, tensors, file.path().stem().string(), scriptClass);
  if (!isPlainStateDict(pickle.root(), tensors)) {
    draft.origin.lostOnRewrite = tr("its nesting, objects and plain values, since an export is a flat dict of tensors");
  }
  reportMalformed(file, tensors, draft);
  reportForeignCode(pickle, draft.origin.findings);
  return draft;
}

/// Freezing a TorchScript model moves its weights among the constants of its code.
void addScriptConstants(const File& file, TorchArchive& archive, Draft& draft) {
  const std::unique_ptr<pickle::Pickle> constants = archive.readPickle("constants.pkl");
  if (!constants) return;
  const Storages storages = archive.storagesOf(*constants, "constants/");
  TensorBuilder tensors(*constants, storages);
  Draft found = flattenPickle(*constants, tensors, "");
  if (found.entries.empty()) return;
  if (!draft.entries.empty()) {
    draft.origin.findings.push_back({Severity::Note, "not_in_state_dict",
                                     tr("Not listed, as state_dict() would leave them out: {} of the code.",
                                        counted(std::ssize(found.entries), "constant"))});
    return;
  }
  for (const Entry& entry : found.entries) draft.entries.push_back({"CONSTANTS.c" + entry.name, entry.tensor});
  reportMalformed(file, tensors, draft);
}

Draft readTorchZip(const FilePtr& file) {
  TorchArchive archive(file);
  const Storages storages = archive.storagesOf(archive.contents(), "data/");
  TensorBuilder tensors(archive.contents(), storages);
  Draft draft = readPickled(*file, archive.contents(), tensors, std::bind_front(&TorchArchive::scriptClass, &archive));
  if (archive.isTruncated()) {
    draft.origin.findings.push_back(truncatedZipFinding(*file, namesWithFault(draft, tensors, Fault::CutOff)));
  }
  addScriptConstants(*file, archive, draft);
  return draft;
}

Draft readTorchLegacy(const FilePtr& file) {
  const std::string subject = inQuotes(file->path().string());
  pickle::Allowance allowance(subject);
  const LegacyFile legacy = readLegacyTorchFile(file, subject, allowance);
  refuseRestartedDownload(*file, legacy.size);
  TensorBuilder tensors(*legacy.contents, legacy.storages);
  Draft draft = readPickled(*file, *legacy.contents, tensors);
  if (legacy.storages.isTruncated) {
    draft.origin.findings.push_back(
        truncatedFinding(*file, legacy.size, namesWithFault(draft, tensors, Fault::CutOff)));
  }
  return draft;
}

Draft readPlainPickle(const FilePtr& file) {
  Cursor cursor(file, inQuotes(file->path().string()));
  pickle::Allowance allowance(cursor.subject());
  const pickle::Pickle pickle(cursor, allowance);
  const Storages none;
  TensorBuilder tensors(pickle, none);
  Draft draft = readPickled(*file, pickle, tensors);
  if (cursor.remaining() > 0) {
    draft.origin.lostOnRewrite = tr("what follows its first pickle");
    draft.origin.findings.push_back(trailingBytesFinding(*file, cursor.position(), tr("its first pickle")));
  }
  return draft;
}

Draft readPytorch(const FilePtr& file) {
  const std::string head = file->readString(0, std::min<int64_t>(file->size(), 32));
  Draft draft = head.starts_with(kZipLocalHeader) ? readTorchZip(file)
                : isLegacyTorchFile(head)         ? readTorchLegacy(file)
                                                  : readPlainPickle(file);
  for (Finding& finding : draft.origin.findings) finding.file = file->path().string();
  return draft;
}

}  // namespace

const Format& pytorchFormat() {
  static const Format kFormat{"pytorch",
                              "PyTorch",
                              {".pt", ".pth", ".bin", ".ckpt"},
                              TieSupport::Native,
                              recognisesPytorch,
                              readPytorch,
                              preparePytorch,
                              writePytorch,
                              tr("A flat state dict that loads with weights_only=True. No metadata or GGUF blocks.")};
  return kFormat;
}

}  // namespace weighbridge
