#pragma once

#include <string>
#include <vector>

#include "core/base/json.h"

namespace weighbridge {

/// Numbers, texts and containers in one document.
inline constexpr int64_t kMaxJsonValues = 8'000'000;

/// Makes one value of the pieces it is given, in linear time: Json's own parser searches an object for each key that it
/// adds. As in Python, a key that repeats keeps its first place and its last value.
class JsonBuilder : public JsonVisitor {
 public:
  explicit JsonBuilder(std::string_view subject) : subject_(subject) {}

  void key(int depth, std::string& name) override;
  void open(int depth, bool isObject) override;
  void close(int depth) override;
  void text(int depth, std::string& value) override;
  void scalar(int depth, const Json& value) override;

  /// Whether no container is open.
  bool isComplete() const { return open_.empty(); }
  Json take() { return std::move(result_); }

 private:
  struct Container {
    bool isObject;
    std::vector<std::string> keys;
    Json::array_t values;
  };

  void add(Json value);

  std::string subject_;
  std::vector<Container> open_;
  int64_t count_ = 0;
  Json result_;
};

}  // namespace weighbridge
