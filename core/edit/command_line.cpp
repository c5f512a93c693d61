#include "core/edit/command_line.h"

#include "core/base/text.h"

namespace weighbridge {
namespace {

/// Quotes do not stop a pasted control character from steering the terminal or the shell's line editor.
std::string spelledForShell(std::string_view text) {
  std::string word = "$'";
  for (const unsigned char c : text) {
    word += c < ' ' || c > '~' || c == '\'' || c == '\\' ? fmt::format("\\{:03o}", c) : std::string(1, c);
  }
  return word + "'";
}

std::string shellWord(std::string_view text) {
  const auto isPlain = [](unsigned char c) {
    return std::isalnum(c) || std::string_view("_-./=:,+").find(c) != std::string_view::npos;
  };
  if (!text.empty() && !text.starts_with('=') && std::ranges::all_of(text, isPlain)) return std::string(text);
  if (escapeControls(text) != text) return spelledForShell(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string(R"('\'')") : std::string(1, c);
  return word + "'";
}

/// The short option that says exactly this step, if there is one.
std::optional<std::pair<std::string, std::string>> shortOptionFor(const Step& step, bool afterKeep) {
  const auto only = [&](std::initializer_list<const char*> names) {
    const auto isText = [&](const char* name) { return member(step.fields, name).is_string(); };
    const auto isImplied = [&](const auto& field) {
      return std::ranges::count(names, field.key()) > 0 || field.value() == fieldOf({step.op}, field.key());
    };
    const auto fields = step.fields.items();
    return std::ranges::all_of(names, isText) && std::all_of(fields.begin(), fields.end(), isImplied);
  };
  const auto text = [&](const char* name) { return plainText(member(step.fields, name)); };
  const auto assigns = [&](const char* left, const char* right) {
    return only({left, right}) && text(left).find_first_of("=\\") == std::string::npos;
  };
  // Two --keep in a row would form one list.
  if ((step.op == "drop" || (step.op == "keep" && !afterKeep)) && only({"match"}))
    return {{"--" + step.op, text("match")}};
  if (step.op == "rename" && assigns("from", "to")) return {{"--rename", text("from") + "=" + text("to")}};
  if (step.op == "tie" && assigns("alias", "to")) return {{"--tie", text("alias") + "=" + text("to")}};
  if (step.op == "cast" && only({"dtype"})) return {{"--dtype", text("dtype")}};
  if (step.op == "merge_lora" && only({"adapter"})) return {{"--lora", text("adapter")}};
  return std::nullopt;
}

}  // namespace

std::string byteSizeText(int64_t bytes) {
  for (const std::string unit : {"GB", "GiB", "MB", "MiB", "KB"}) {
    if (const int64_t size = parseByteSize("1" + unit); bytes % size == 0) return std::to_string(bytes / size) + unit;
  }
  return std::to_string(bytes);
}

std::string conversionCommand(const Path& source, const Recipe& recipe, const ExportOptions& options, bool verify) {
  const auto wholePath = [](const Path& path) { return std::filesystem::absolute(path); };
  std::vector<std::string> words{"weighbridge-cli", "convert", wholePath(source), wholePath(options.target)};
  for (const Step& step : withPathsChanged(recipe, wholePath)) {
    if (!step.enabled()) continue;
    const auto option = shortOptionFor(step, words[words.size() - 2] == "--keep");
    if (option && !option->second.empty() && !option->second.starts_with('-') &&
        escapeControls(option->second) == option->second) {
      words.insert(words.end(), {option->first, option->second});
    } else {
      words.insert(words.end(), {"--step", formatStep(step, true)});
    }
  }
  if (options.ties == TieMode::Copy) words.insert(words.end(), {"--ties", "copy"});
  if (options.maxShardBytes.value_or(kDefaultShardBytes) != kDefaultShardBytes)
    words.insert(words.end(), {"--max-shard-size", byteSizeText(*options.maxShardBytes)});
  if (verify) words.emplace_back("--verify");
  if (options.replace) words.emplace_back("--force");
  std::ranges::transform(words, words.begin(), shellWord);
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace weighbridge
