#include "core/analysis/vocabulary.h"

#include <array>
#include <sstream>

#include "core/analysis/roles.h"
#include "core/base/text.h"
#include "core/io/file.h"

namespace weighbridge {
namespace {

constexpr int64_t kMostTokens = 1 << 21;

/// Takes {text: id} or [[text, score], …] under model.vocab, and added_tokens. In vocab.json the whole is {text: id}.
class TokenCollector : public JsonVisitor {
 public:
  explicit TokenCollector(bool isBareVocabulary) : isBare_(isBareVocabulary) {}

  void key(int depth, std::string& name) override {
    if (depth < std::ssize(path_)) path_[depth] = std::move(name);
  }
  void text(int depth, std::string& value) override {
    if (depth == 4 && isInVocab()) return set(listed_++, std::move(value));
    if (depth == 3 && isInAddedToken("content")) added_.second = std::move(value);
  }
  void scalar(int depth, const Json& value) override {
    if (!value.is_number_integer()) return;
    if (isBare_ ? depth == 1 : depth == 3 && isInVocab()) set(value.get<int64_t>(), path_[depth]);
    if (depth == 3 && isInAddedToken("id")) added_.first = value.get<int64_t>();
  }
  void close(int /*depth*/) override {
    if (added_.first < 0 || added_.second.empty()) return;
    set(added_.first, added_.second);
    added_ = {-1, ""};
  }

  Vocabulary vocabulary;

 private:
  bool isInVocab() const { return path_[1] == "model" && path_[2] == "vocab"; }
  bool isInAddedToken(std::string_view field) const { return path_[1] == "added_tokens" && path_[3] == field; }
  void set(int64_t id, std::string token) {
    if (id < 0 || id >= kMostTokens) return;
    if (id >= std::ssize(vocabulary.tokens)) vocabulary.tokens.resize(id + 1);
    vocabulary.tokens[id] = std::move(token);
  }

  bool isBare_;
  /// The last key seen at each depth.
  std::array<std::string, 4> path_;
  int64_t listed_ = 0;
  std::pair<int64_t, std::string> added_{-1, ""};
};

Vocabulary readTokenFile(const Path& path) {
  const std::string text = readSmallFile(path);
  TokenCollector collector(lowercase(path.stem().string()) == "vocab");
  if (lowercase(path.extension().string()) == ".json") {
    visitJson(text, inQuotes(path.string()), collector);
    return std::move(collector.vocabulary);
  }
  Vocabulary vocabulary;
  std::istringstream lines(text.starts_with("\xEF\xBB\xBF") ? text.substr(3) : text);
  for (std::string line; std::ssize(vocabulary.tokens) < kMostTokens && std::getline(lines, line);) {
    if (line.ends_with('\r')) line.pop_back();
    vocabulary.tokens.push_back(line);
  }
  return vocabulary;
}

}  // namespace

std::string Vocabulary::quoted(int64_t id) const {
  if (id < 0 || id >= std::ssize(tokens) || tokens[id].empty()) return {};
  return "“" + escapeControls(abbreviate(tokens[id])) + "”";
}

Vocabulary readVocabulary(const Checkpoint& checkpoint) {
  Vocabulary vocabulary;
  if (const Json* tokens = findValue(checkpoint.metadata(), "tokenizer.ggml.tokens"); tokens && tokens->is_array()) {
    for (const Json& token : *tokens) vocabulary.tokens.push_back(plainText(token));
    return vocabulary;
  }
  for (const std::string_view wanted : {"tokenizer.json", "vocab.json", "vocab.txt"}) {
    for (const Path& file : checkpoint.origin().sideFiles) {
      if (lowercase(file.string()) == wanted) return readTokenFile(checkpoint.origin().folder / file);
    }
  }
  return vocabulary;
}

bool hasTokenRows(const Entry& entry) {
  return entry.tensor->rank() == 2 && (isTokenEmbedding(entry.name) || isTokenHead(entry.name));
}

}  // namespace weighbridge
