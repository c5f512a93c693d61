#include "core/formats/hub_cache.h"

#include <cstdlib>

#include "core/base/text.h"
#include "core/formats/folder_listing.h"
#include "core/io/file.h"

namespace weighbridge {
namespace {

constexpr std::string_view kRepositoryPrefix = "models--";

Path hubCacheFolder() {
  const std::initializer_list<std::pair<const char*, const char*>> places{{"HF_HUB_CACHE", ""},
                                                                          {"HF_HOME", "hub"},
                                                                          {"XDG_CACHE_HOME", "huggingface/hub"},
                                                                          {"HOME", ".cache/huggingface/hub"}};
  for (const auto& [variable, below] : places) {
    if (const char* value = std::getenv(variable); value && *value) return Path(value) / below;
  }
  return {};
}

/// Empty if the main revision is not there, or holds no weights.
Path mainSnapshotOf(const Path& repository) {
  try {
    const std::string reference = readSmallFile(repository / "refs" / "main", 256);
    const Path folder = repository / "snapshots" / reference.substr(0, reference.find_first_of("./\r\n"));
    const std::vector<std::string> names = fileNamesIn(folder);
    return std::ranges::any_of(names, isWeightsName) || !findName(names, "model_index.json").empty() ? folder : Path();
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

std::vector<CachedModel> cachedModels() {
  std::vector<CachedModel> models;
  std::error_code noCache;
  for (const auto& repository : std::filesystem::directory_iterator(hubCacheFolder(), noCache)) {
    std::string name = repository.path().filename().string();
    const Path folder = name.starts_with(kRepositoryPrefix) ? mainSnapshotOf(repository) : Path();
    if (folder.empty()) continue;
    const size_t separator = name.find("--", kRepositoryPrefix.size());
    if (separator != std::string::npos)
      name = fmt::format("{}/{}", name.substr(0, separator), name.substr(separator + 2));
    models.push_back({name.substr(kRepositoryPrefix.size()), folder});
  }
  std::ranges::sort(models, naturalLess, [](const CachedModel& model) { return lowercase(model.name); });
  return models;
}

Path resolveModelName(const Path& pathOrName) {
  std::error_code ignored;
  if (pathOrName.is_absolute() || std::filesystem::exists(pathOrName, ignored)) return pathOrName;
  const std::vector<CachedModel> models = cachedModels();
  const auto found = std::ranges::find(models, pathOrName.string(), &CachedModel::name);
  return found == models.end() ? pathOrName : found->folder;
}

}  // namespace weighbridge
