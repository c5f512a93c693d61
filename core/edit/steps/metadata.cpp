#include <unordered_map>

#include "core/base/text.h"
#include "core/base/translation.h"
#include "core/edit/edit.h"
#include "core/edit/steps/steps.h"

namespace weighbridge {
namespace {

/// A format with typed metadata keeps a key's type for as long as the value is of the same sort.
bool keepsStoredType(const Json& old, const Json& value) {
  if (old.is_array() && value.is_array()) return old.empty() || value.empty() || keepsStoredType(old[0], value[0]);
  return old.type() == value.type() || (old.is_number() && value.is_number_integer());
}

/// Keys that are there keep their place, and new ones follow in the order given.
void setValues(Metadata& metadata, const Json& values) {
  struct Setting {
    const Json* value;
    bool isPlaced = false;
  };
  std::unordered_map<std::string_view, Setting> settings;
  for (const auto& [key, value] : values.items()) settings.emplace(key, Setting{&value});
  for (MetadataEntry& entry : metadata) {
    const auto found = settings.find(entry.key);
    if (found == settings.end()) continue;
    const Json& value = *found->second.value;
    entry = {entry.key, value, keepsStoredType(*entry.value, value) ? entry.storedType : ""};
    found->second.isPlaced = true;
  }
  for (const auto& [key, value] : values.items()) {
    if (!settings.at(key).isPlaced) metadata.emplace_back(key, value);
  }
}

void applyMetadata(Edit& edit) {
  Metadata& metadata = edit.draft.metadata;
  const std::vector<std::string> removed = textsOf(edit.field("remove"));
  if (removed.empty() && edit.field("set").empty()) throw Error("Give something to 'set' or to 'remove'.");
  std::vector<std::string> absent;
  for (const std::string& key : removed) {
    const Pattern pattern(findValue(metadata, key) ? Pattern::escape(key) : key);
    if (std::erase_if(metadata, [&](const MetadataEntry& entry) { return pattern.matches(entry.key); }) == 0)
      absent.push_back(key);
  }
  const std::string noSuchKey = tr("The metadata has no {}.", listSome(absent));
  if (absent.size() == removed.size() && edit.field("set").empty()) throw NothingMatched("{}", noSuchKey);
  if (!absent.empty() && !edit.flag("optional")) edit.report(Severity::Warning, "unmatched_pattern", noSuchKey);
  setValues(metadata, edit.field("set"));
}

std::string summariseMetadata(const Step& step) {
  std::vector<std::string> parts;
  for (const auto& [key, value] : fieldOf(step, "set").items()) parts.push_back(key + " = " + abbreviate(value));
  for (const std::string& key : textsOf(fieldOf(step, "remove"))) parts.push_back(tr("no {}", key));
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

const StepKind& metadataStep() {
  static const StepKind kKind{"metadata",
                              tr("Metadata"),
                              tr("Sets and removes metadata entries."),
                              {{"set", tr("Set"), FieldType::Object, "format = pt", false, Json::object()},
                               {"remove", tr("Remove"), FieldType::Texts, "epoch, optimizer.*", false, Json::array()}},
                              applyMetadata,
                              summariseMetadata};
  return kKind;
}

}  // namespace weighbridge
