#include "core/edit/pattern.h"

#include <re2/re2.h>

#include <algorithm>

#include "core/base/error.h"
#include "core/base/text.h"

namespace weighbridge {
namespace {

constexpr std::string_view kExpressionMark = "re:";
constexpr int kMostWildcards = 1000;
/// A target can repeat what was matched, and so double a name with every step.
constexpr size_t kLongestNewName = 64 << 10;

/// Literal text, and the wildcard after it unless it is the last.
struct GlobPart {
  std::string literal;
  std::string wildcard;
};

std::vector<GlobPart> parseGlob(std::string_view text) {
  std::vector<GlobPart> parts(1);
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      if (++i == text.size()) throw Error("{} ends in a backslash; write two for a real one.", inQuotes(text));
      parts.back().literal += text[i];
    } else if (text[i] == '*' || text[i] == '{') {
      const size_t end = text[i] == '*' ? i : text.find('}', i);
      if (end == std::string_view::npos) throw Error("{} has a '{{' without its '}}'.", inQuotes(text));
      parts.back().wildcard = text.substr(i, end - i + 1);
      parts.emplace_back();
      i = end;
    } else {
      parts.back().literal += text[i];
    }
  }
  return parts;
}

}  // namespace

Pattern::Pattern(std::string text) : text_(std::move(text)), isExpression_(text_.starts_with(kExpressionMark)) {
  RE2::Options options;
  options.set_log_errors(false);
  options.set_dot_nl(true);
  std::string expression;
  if (isExpression_) {
    expression = text_.substr(kExpressionMark.size());
  } else {
    const std::vector<GlobPart> parts = parseGlob(text_);
    prefix_ = parts.front().literal;
    if (parts.size() == 1) return;
    suffix_ = parts.back().literal;
    for (const auto& [literal, wildcard] : parts) {
      expression += RE2::QuoteMeta(literal) + (wildcard.empty() ? "" : wildcard == "*" ? "(.*)" : "([^.]*)");
      if (wildcards_.size() > kMostWildcards)
        throw Error("{} has more than {} wildcards, which is the limit.", inQuotes(text_), formatExact(kMostWildcards));
      repeatsAWildcard_ |= wildcard != "*" && std::ranges::count(wildcards_, wildcard) > 0;
      if (!wildcard.empty()) wildcards_.push_back(wildcard);
    }
    // Byte by byte, so that a name that is not UTF-8 still matches.
    options.set_encoding(RE2::Options::EncodingLatin1);
  }
  expression_ = std::make_shared<const RE2>(expression, options);
  if (!expression_->ok()) throw Error("{} is not a valid pattern: {}.", inQuotes(text_), expression_->error());
}

std::string Pattern::escape(std::string_view name) {
  std::string text = name.starts_with(kExpressionMark) ? "\\" : "";
  for (const char c : name) {
    if (c == '*' || c == '{' || c == '\\') text += '\\';
    text += c;
  }
  return text;
}

std::optional<std::string_view> Pattern::literal() const {
  return expression_ ? std::nullopt : std::optional<std::string_view>(prefix_);
}

bool Pattern::matches(std::string_view name) const {
  if (!expression_) return name == prefix_;
  if (!name.starts_with(prefix_) || !name.ends_with(suffix_)) return false;
  return repeatsAWildcard_ ? captures(name).has_value() : RE2::FullMatch(name, *expression_);
}

std::optional<std::vector<std::string_view>> Pattern::captures(std::string_view name) const {
  using Captures = std::vector<std::string_view>;
  if (!expression_) return name == prefix_ ? std::optional(Captures()) : std::nullopt;
  if (!name.starts_with(prefix_) || !name.substr(prefix_.size()).ends_with(suffix_)) return std::nullopt;
  if (wildcards_.size() == 1 && wildcards_.front() == "*") {
    return Captures{name.substr(prefix_.size(), name.size() - prefix_.size() - suffix_.size())};
  }
  std::vector<re2::StringPiece> groups(expression_->NumberOfCapturingGroups() + 1);
  if (!expression_->Match(name, 0, name.size(), RE2::ANCHOR_BOTH, groups.data(), static_cast<int>(groups.size()))) {
    return std::nullopt;
  }
  Captures found;
  for (size_t i = 1; i < groups.size(); ++i) found.emplace_back(groups[i].data(), groups[i].size());
  for (size_t i = 0; repeatsAWildcard_ && i < wildcards_.size(); ++i) {
    const size_t first = std::ranges::find(wildcards_, wildcards_[i]) - wildcards_.begin();
    if (wildcards_[i] != "*" && found[i] != found[first]) return std::nullopt;
  }
  return found;
}

NameTemplate::NameTemplate(std::string_view target, const Pattern& source) {
  if (source.isExpression_) {
    parseExpressionTarget(target, source);
    return;
  }
  const std::vector<std::string>& available = source.wildcards_;
  auto nextStar = available.begin();
  for (auto& [literal, wildcard] : parseGlob(target)) {
    const auto found = std::find(wildcard == "*" ? nextStar : available.begin(), available.end(), wildcard);
    if (!wildcard.empty() && found == available.end()) {
      throw Error("{} has a {} that {} does not fill.", inQuotes(target), wildcard, inQuotes(source.text()));
    }
    if (wildcard == "*") nextStar = found + 1;
    pieces_.push_back({std::move(literal), wildcard.empty() ? -1 : static_cast<int>(found - available.begin())});
  }
}

void NameTemplate::parseExpressionTarget(std::string_view target, const Pattern& source) {
  pieces_.emplace_back();
  for (size_t i = 0; i < target.size(); ++i) {
    const bool escaped = target[i] == '\\' && i + 1 < target.size();
    if (escaped) ++i;
    if (!escaped || target[i] < '0' || target[i] > '9') {
      pieces_.back().literal += target[i];
      continue;
    }
    const int group = target[i] - '0';
    if (group == 0 || group > source.expression_->NumberOfCapturingGroups()) {
      throw Error("{} uses \\{}, but {} has no such group.", inQuotes(target), group, inQuotes(source.text()));
    }
    pieces_.back().capture = group - 1;
    pieces_.emplace_back();
  }
}

std::string NameTemplate::fill(const std::vector<std::string_view>& captures) const {
  std::string name;
  for (const Piece& piece : pieces_) {
    name += piece.literal;
    if (piece.capture >= 0) name += captures[piece.capture];
    if (name.size() > kLongestNewName) throw Error("The name {} would be past the limit of 64 KiB.", inQuotes(name));
  }
  return name;
}

}  // namespace weighbridge
