#include "core/base/json.h"

#include "core/base/error.h"
#include "core/base/json_builder.h"

namespace weighbridge {
namespace {

class SaxAdapter {
 public:
  SaxAdapter(std::string_view subject, JsonVisitor& visitor) : subject_(subject), visitor_(visitor) {}

  bool null() { return scalar(nullptr); }
  bool boolean(bool value) { return scalar(value); }
  bool number_integer(int64_t value) { return scalar(value); }
  bool number_unsigned(uint64_t value) { return scalar(value); }
  bool number_float(double value, const std::string& /*spelling*/) { return scalar(value); }
  static bool binary(Json::binary_t& /*value*/) { return false; }
  bool start_object(size_t /*size*/) { return open(true); }
  bool start_array(size_t /*size*/) { return open(false); }
  bool end_object() { return close(); }
  bool end_array() { return close(); }

  bool string(std::string& value) {
    visitor_.text(depth_, value);
    return true;
  }
  bool key(std::string& name) {
    visitor_.key(depth_, name);
    return true;
  }
  [[noreturn]] bool parse_error(size_t /*position*/, const std::string& /*token*/, const Json::exception& error) const {
    const std::string_view message = error.what();
    throw Error("{} is not valid JSON: {:.200}", subject_, message.substr(message.find("] ") + 2));
  }

 private:
  bool scalar(const Json& value) {
    visitor_.scalar(depth_, value);
    return true;
  }
  bool open(bool isObject) {
    if (depth_ == kMaxJsonDepth) throw Error("{} nests more than {} levels deep.", subject_, kMaxJsonDepth);
    visitor_.open(depth_++, isObject);
    return true;
  }
  bool close() {
    visitor_.close(--depth_);
    return true;
  }

  std::string_view subject_;
  JsonVisitor& visitor_;
  int depth_ = 0;
};

}  // namespace

void visitJson(std::string_view text, std::string_view subject, JsonVisitor& visitor) {
  SaxAdapter adapter(subject, visitor);
  Json::sax_parse(text, &adapter);
}

Json parseJson(std::string_view text, std::string_view subject) {
  JsonBuilder builder(subject);
  visitJson(text, subject, builder);
  return builder.take();
}

std::string dumpJson(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string plainText(const Json& value) {
  return value.is_string() ? value.get<std::string>() : dumpJson(value);
}

std::string abbreviate(const Json& value) {
  constexpr size_t kLongestText = 200;
  constexpr size_t kLongestList = 8;
  if (value.is_array() && value.size() > kLongestList) {
    std::string start = dumpJson(Json(value.begin(), value.begin() + kLongestList));
    start.pop_back();
    return tr("{} items: {:.{}},…]", value.size(), start, kLongestText);
  }
  const std::string text = plainText(value);
  return text.size() > kLongestText ? fmt::format("{:.{}}…", text, kLongestText) : text;
}

const Json& member(const Json& object, std::string_view key) {
  static const Json kAbsent;
  const auto found = object.find(key);
  return found == object.end() ? kAbsent : *found;
}

}  // namespace weighbridge
