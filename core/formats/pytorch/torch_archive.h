#pragma once

#include <map>
#include <set>

#include "core/formats/pytorch/storages.h"
#include "core/formats/zip/zip_records.h"
#include "core/io/file.h"

namespace weighbridge {

/// The zip archive that torch.save and TorchScript write: pickles and storages under one folder of any name.
class TorchArchive {
 public:
  /// Reads the directory and data.pkl. Of a truncated archive it finds what is left.
  explicit TorchArchive(FilePtr file);

  bool isTruncated() const { return isTruncated_; }
  const pickle::Pickle& contents() const { return *contents_; }
  /// Null if there is no such member.
  std::unique_ptr<pickle::Pickle> readPickle(const std::string& name);
  /// Those that the pickle refers to, which are members under `folder`. The archive then forgets them.
  Storages storagesOf(const pickle::Pickle& pickle, const std::string& folder);
  /// The parameters and buffers that a TorchScript class declares in its code; null if it does not say.
  const std::set<std::string, std::less<>>* scriptClass(std::string_view name);

 private:
  void index(std::vector<ZipMember> members);
  BytesPtr open(const std::string& name) const;
  void readScriptClasses(const std::string& module);

  FilePtr file_;
  std::string subject_;
  bool isTruncated_ = false;
  /// With its slash.
  std::string root_;
  std::unordered_map<std::string, ZipMember> members_;
  std::optional<pickle::Allowance> allowance_;
  std::unique_ptr<pickle::Pickle> contents_;
  std::set<std::string> scriptModulesRead_;
  std::map<std::string, std::set<std::string, std::less<>>, std::less<>> scriptClasses_;
};

}  // namespace weighbridge
