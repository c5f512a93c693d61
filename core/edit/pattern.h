#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace re2 {
class RE2;
}

namespace weighbridge {

/// Matches whole names. `*` is any run of characters, `{x}` any run without a dot, and `\` makes the next character
/// literal; after `re:` comes an RE2 expression instead. Cheap to copy, and safe to share between threads.
class Pattern {
 public:
  /// Throws an Error that quotes the text if it is no pattern.
  explicit Pattern(std::string text);

  /// The pattern, or target, that stands for exactly this name.
  static std::string escape(std::string_view name);

  const std::string& text() const { return text_; }
  /// The one name it matches, if it has no wildcard.
  std::optional<std::string_view> literal() const;
  bool matches(std::string_view name) const;
  /// What each wildcard or group matched, in order.
  std::optional<std::vector<std::string_view>> captures(std::string_view name) const;

 private:
  friend class NameTemplate;

  std::string text_;
  bool isExpression_ = false;
  /// "*", or the name in braces.
  std::vector<std::string> wildcards_;
  bool repeatsAWildcard_ = false;
  /// The literal text before the first wildcard and after the last.
  std::string prefix_;
  std::string suffix_;
  std::shared_ptr<const re2::RE2> expression_;
};

/// A new name, filled from what a pattern matched: `*` and `{x}`, or `\1` for an expression.
class NameTemplate {
 public:
  /// Throws if the target uses something that the source does not match.
  NameTemplate(std::string_view target, const Pattern& source);

  std::string fill(const std::vector<std::string_view>& captures) const;

 private:
  struct Piece {
    std::string literal;
    int capture = -1;
  };

  void parseExpressionTarget(std::string_view target, const Pattern& source);

  std::vector<Piece> pieces_;
};

}  // namespace weighbridge
