#include "core/formats/pytorch/torch_archive.h"

#include <re2/re2.h>

#include "core/base/text.h"
#include "core/formats/zip/zip_directory.h"
#include "core/formats/zip/zip_member.h"

namespace weighbridge {
namespace {

constexpr std::string_view kPickleName = "data.pkl";

}  // namespace

TorchArchive::TorchArchive(FilePtr file) : file_(std::move(file)), subject_(inQuotes(file_->path().string())) {
  std::optional<std::vector<ZipMember>> listed = readZipDirectory(file_);
  isTruncated_ = !listed;
  index(listed ? std::move(*listed) : salvageZipMembers(file_));
  allowance_.emplace(subject_, std::ssize(members_));
  for (const auto& [name, member] : members_) allowance_->take(200 + 2 * std::ssize(name));
  contents_ = readPickle(std::string(kPickleName));
  if (!isTruncated_) return;
  // The pickle knows the sizes of the storages, which lead from one member to the next.
  std::unordered_map<std::string, int64_t> sizes;
  for (const pickle::Object* object : contents_->persistentIds()) {
    const auto id = storageIdOf(*object);
    if (id && sizes.try_emplace(root_ + "data/" + id->key, id->bytes()).second)
      allowance_->take(id->overhead() + std::ssize(root_));
  }
  index(salvageZipMembers(file_, [&](const std::string& name) {
    const auto known = sizes.find(name);
    return known == sizes.end() ? std::nullopt : std::optional(known->second);
  }));
}

void TorchArchive::index(std::vector<ZipMember> members) {
  const ZipMember* shallowest = nullptr;
  std::vector<std::string> names;
  for (const ZipMember& member : members) {
    const bool isPickle = member.name == kPickleName || member.name.ends_with("/data.pkl");
    if (isPickle && !member.isCutOff && (!shallowest || member.name.size() < shallowest->name.size()))
      shallowest = &member;
    if (!shallowest) names.push_back(member.name);
  }
  if (!shallowest && isTruncated_) {
    throw Error(
        "{} is truncated: it is a zip archive that has lost its directory, and the list of its tensors with "
        "it. Download or copy it again.",
        subject_);
  }
  if (!shallowest) {
    throw Error("{} is a zip archive, but no PyTorch checkpoint or .npz: it holds {}. Unpack it and open the weights.",
                subject_, listSome(names));
  }
  root_ = shallowest->name.substr(0, shallowest->name.size() - kPickleName.size());
  members_.clear();
  members_.reserve(members.size());
  for (ZipMember& member : members) {
    if (!member.name.starts_with(root_)) continue;
    const auto [place, isNew] = members_.try_emplace(member.name.substr(root_.size()));
    if (!isNew) throw Error("{} is damaged: it has two members named {}.", subject_, inQuotes(member.name));
    place->second = std::move(member);
  }
}

BytesPtr TorchArchive::open(const std::string& name) const {
  const auto member = members_.find(name);
  return member == members_.end() || member->second.isCutOff ? nullptr : openZipMember(file_, member->second);
}

std::unique_ptr<pickle::Pickle> TorchArchive::readPickle(const std::string& name) {
  constexpr int64_t kLargestCheckedAtOnce = 64 << 20;
  const BytesPtr bytes = open(name);
  if (!bytes) return nullptr;
  // A flipped bit in a stride would misread sound data. A larger pickle holds arrays, whose `verify` covers it.
  if (Progress unwatched; bytes->size() <= kLargestCheckedAtOnce) bytes->verify(unwatched);
  Cursor cursor(bytes, subject_);
  return std::make_unique<pickle::Pickle>(cursor, *allowance_);
}

Storages TorchArchive::storagesOf(const pickle::Pickle& pickle, const std::string& folder) {
  const BytesPtr order = open("byteorder");
  Storages storages{.isBigEndian = order && order->size() == 3 && order->readString(0, 3) == "big",
                    .isTruncated = isTruncated_};
  storages.byKey.reserve(members_.size());
  for (const pickle::Object* object : pickle.persistentIds()) {
    const std::optional<StorageId> id = storageIdOf(*object);
    BytesPtr bytes = id && !storages.byKey.contains(id->key) ? open(folder + id->key) : nullptr;
    if (!bytes) continue;
    allowance_->take(id->overhead());
    members_.erase(folder + id->key);
    storages.byKey.emplace(id->key, std::move(bytes));
  }
  return storages;
}

const std::set<std::string, std::less<>>* TorchArchive::scriptClass(std::string_view name) {
  const std::string module(name.substr(0, name.rfind('.')));
  if (scriptModulesRead_.insert(module).second) readScriptClasses(module);
  const auto found = scriptClasses_.find(name);
  return found == scriptClasses_.end() ? nullptr : &found->second;
}

void TorchArchive::readScriptClasses(const std::string& module) {
  constexpr int64_t kLongestCode = 32 << 20;
  // Versions that did not declare buffers do not match, so all their tensors are listed.
  static const RE2 kClass(R"(class (\w+)\(Module\):\s+(__parameters__ = \[[^\n]*\s+__buffers__ = \[[^\n]*))",
                          RE2::Latin1);
  static const RE2 kName("\"([^\"]*)\"", RE2::Latin1);
  std::string path = module;
  std::ranges::replace(path, '.', '/');
  const BytesPtr bytes = open("code/" + path + ".py");
  if (!bytes || bytes->size() > kLongestCode) return;
  allowance_->take(bytes->size());
  const std::string code = bytes->readString(0, bytes->size());
  re2::StringPiece rest(code);
  re2::StringPiece lists;
  for (std::string name; RE2::FindAndConsume(&rest, kClass, &name, &lists);) {
    allowance_->take(3 * pickle::kBytesPerMapNode + std::ssize(module));
    auto& declared = scriptClasses_[fmt::format("{}.{}", module, name)];
    for (std::string attribute; RE2::FindAndConsume(&lists, kName, &attribute);) {
      allowance_->take(2 * pickle::kBytesPerMapNode);
      declared.insert(attribute);
    }
  }
}

}  // namespace weighbridge
