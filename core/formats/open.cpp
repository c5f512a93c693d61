#include "core/formats/open.h"

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/formats/folder_choice.h"
#include "core/formats/folder_listing.h"
#include "core/formats/gguf/gguf_split.h"
#include "core/formats/hub_cache.h"
#include "core/formats/model_folder.h"
#include "core/formats/pipeline.h"
#include "core/formats/shards.h"
#include "core/io/file.h"
#include "core/io/staging.h"

namespace weighbridge {
namespace {

bool startsLikeJson(const Path& path) {
  const File file(path);
  const std::string head = file.readString(0, std::min<int64_t>(file.size(), 256));
  const size_t start = head.find_first_not_of("\xEF\xBB\xBF \t\r\n");
  // A header's length can look like a brace, but its high bytes are zero.
  return start != std::string::npos && head[start] == '{' && head.find('\0') == std::string::npos;
}

bool isFolderWeightsName(const Path& path) {
  const std::string name = path.filename().string();
  return std::ranges::any_of(std::array{"model", "pytorch_model", "adapter_model", "diffusion_pytorch_model"},
                             [&](const char* stem) { return belongsToStem(name, stem); });
}

Draft readLoneFile(const Path& path) {
  Draft draft = readWeightFile(path);
  // As for llama.cpp, one part of a split stands for them all.
  if (ggufSplitCount(draft) > 1) {
    return readWeightFiles(path.parent_path(), seriesOf(path.filename().string(), fileNamesIn(folderOf(path))));
  }
  std::error_code ignored;
  if (isFolderWeightsName(path) && std::filesystem::exists(folderOf(path) / "config.json", ignored)) {
    draft.origin.findings.push_back(
        {Severity::Note, "part_of_folder",
         tr("This file was opened alone. Open its folder to include config.json, the tokenizer "
            "and any other shards."),
         "", path.string()});
  }
  return draft;
}

Draft readAnything(const Path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored))
    return isPipelineFolder(path) ? readPipeline(path) : readModelFolder(path);
  if (!startsLikeJson(path)) return readLoneFile(path);
  return lowercase(path.filename().string()) == kPipelineIndex ? readPipeline(folderOf(path))
                                                               : readModelFolder(folderOf(path), path);
}

/// MLX has no container of its own, but lays some weights out in its own way.
void labelMlxWeights(Draft& draft) {
  Origin& origin = draft.origin;
  if (origin.format != "safetensors" && origin.format != "npz" && origin.format != "npy") return;
  std::error_code ignored;
  const Path file = std::filesystem::absolute(origin.files.front(), ignored).lexically_normal();
  const Json* declared = findValue(draft.metadata, "format");
  if (!(declared && *declared == "mlx") && lowercase(file.parent_path().filename().string()) != "mlx_weights" &&
      lowercase(file.filename().string()).find(".mlx.") == std::string::npos) {
    return;
  }
  origin.findings.push_back({Severity::Note, "mlx_layout",
                             tr("These are MLX weights, in {}. MLX keeps a convolution's input channels on "
                                "the last axis, where PyTorch has them second.",
                                origin.format)});
  origin.format = "mlx";
}

}  // namespace

Checkpoint openCheckpoint(const Path& pathOrName) {
  const Path path = resolveModelName(pathOrName);
  Draft draft = readAnything(path);
  checkGgufSplit(draft);
  labelMlxWeights(draft);
  draft.origin.path = path;
  draft.origin.title = titleOf(path);
  for (int i = 0; i < std::ssize(draft.entries); ++i) draft.entries[i].sources = {i};
  return Checkpoint(std::move(draft));
}

std::string titleOf(const Path& path) {
  std::error_code ignored;
  Path named = std::filesystem::absolute(path, ignored).lexically_normal();
  if (!named.has_filename()) named = named.parent_path();
  if (isFolderWeightsName(named)) {
    const std::string file = named.filename().string();
    return titleOf(named.parent_path()) + (isIndexName(file) ? "" : "/" + file);
  }
  // The Hugging Face cache keeps a model in models--owner--name/snapshots/revision.
  const std::string repository = named.parent_path().parent_path().filename().string();
  if (named.parent_path().filename() == "snapshots" && repository.starts_with("models--")) {
    return repository.substr(repository.rfind("--") + 2);
  }
  return named.filename().string();
}

}  // namespace weighbridge
