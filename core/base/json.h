#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

namespace weighbridge {

/// Keeps keys in file order, at the price of linear look-up: stream large objects through a JsonVisitor instead.
using Json = nlohmann::ordered_json;

inline constexpr int kMaxJsonDepth = 200;

/// Receives a document piece by piece. `depth` counts the containers around the piece.
class JsonVisitor {
 public:
  virtual ~JsonVisitor() = default;
  virtual void key(int /*depth*/, std::string& /*name*/) {}
  virtual void open(int /*depth*/, bool /*isObject*/) {}
  virtual void close(int /*depth*/) {}
  virtual void text(int /*depth*/, std::string& /*value*/) {}
  /// A number, a boolean or null.
  virtual void scalar(int /*depth*/, const Json& /*value*/) {}
};

/// Both throw an Error that starts with `subject` on bad syntax or past a limit.
void visitJson(std::string_view text, std::string_view subject, JsonVisitor& visitor);
Json parseJson(std::string_view text, std::string_view subject);

/// Bytes that are not UTF-8 become U+FFFD.
std::string dumpJson(const Json& value, int indent = -1);

/// A string's own text, or else the value as JSON.
std::string plainText(const Json& value);

/// A short form of `plainText` for one line of a table: long lists and texts are cut.
std::string abbreviate(const Json& value);

/// The member, or null if it is absent or `object` is not an object.
const Json& member(const Json& object, std::string_view key);

}  // namespace weighbridge
