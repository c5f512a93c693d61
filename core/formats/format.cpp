#include "core/formats/format.h"

#include <array>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/gguf/gguf.h"
#include "core/formats/npytens/npytens.h"
#include "core/formats/numpy/npy.h"
#include "core/formats/numpy/npz.h"
#include "core/formats/pytorch/pytorch.h"
#include "core/formats/safetensors/safetensors.h"

namespace weighbridge {
namespace {

/// What people end up with in place of the weights they meant to download.
std::string explainImpostor(std::string_view head) {
  if (head.empty()) return tr("is empty. Its download or save did not finish.");
  if (head.find_first_not_of('\0') == std::string_view::npos) {
    return tr("starts with nothing but zero bytes. Its download or save probably did not finish.");
  }
  if (head.size() > 262 && head.substr(257, 5) == "ustar") {
    return tr(
        "is a tar archive. Unpack it; or, if PyTorch 0.1 wrote it, load and save it once with a current PyTorch.");
  }
  if (head.starts_with("\x89HDF")) return tr("is an HDF5 file, as Keras writes them. Weighbridge does not read those.");
  if (head.starts_with("lmgg") || head.starts_with("fmgg") || head.starts_with("tjgg")) {
    return tr("is in a GGML format from before GGUF. Convert it with llama.cpp's convert_llama_ggml_to_gguf.py.");
  }
  if (head.starts_with("\xEF\xBB\xBF")) head.remove_prefix(3);
  const std::string text = lowercase(head.substr(std::min(head.find_first_not_of(" \t\r\n"), head.size())));
  if (text.starts_with("version https://git-lfs")) {
    return tr(
        "is a Git LFS pointer, not the weights it points to. Run 'git lfs pull' in its repository, or download "
        "the file itself.");
  }
  if (text.starts_with("<!doctype html") || text.starts_with("<html") || text.starts_with("<head") ||
      (text.starts_with('<') && text.find("<html") != std::string::npos)) {
    return tr(
        "is a saved HTML page, not weights. Download the file from its raw link ('resolve' rather than 'blob' on "
        "Hugging Face), signed in if the model is gated.");
  }
  if (text.starts_with("<?xml"))
    return tr("is an XML document, not weights. It may be the error that a download gave.");
  if (text.starts_with("\x1F\x8B")) return tr("is compressed with gzip. Unpack it first.");
  std::vector<std::string_view> titles;
  for (const Format* format : allFormats()) titles.push_back(format->title);
  return tr("is not a checkpoint in a format that Weighbridge reads ({}).", fmt::join(titles, ", "));
}

}  // namespace

std::span<const Format* const> allFormats() {
  static const std::array kFormats{&safetensorsFormat(), &pytorchFormat(), &npzFormat(),
                                   &npyFormat(),         &npytensFormat(), &ggufFormat()};
  return kFormats;
}

const Format& formatOfContent(const File& file) {
  const std::string head = file.readString(0, std::min<int64_t>(file.size(), 4096));
  for (const Format* format : allFormats()) {
    if (format->recognises(file, head)) return *format;
  }
  throw Error("{} {}", inQuotes(file.path().string()), explainImpostor(head));
}

const Format* formatOfOutput(const Path& path) {
  const std::string extension = lowercase(path.extension().string());
  for (const Format* format : allFormats()) {
    if (std::ranges::count(format->extensions, extension) > 0) return format;
  }
  return nullptr;
}

}  // namespace weighbridge
