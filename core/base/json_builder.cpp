#include "core/base/json_builder.h"

#include "core/base/error.h"
#include "core/base/position_index.h"
#include "core/base/text.h"

namespace weighbridge {
namespace {

Json objectOf(std::vector<std::string> keys, Json::array_t values) {
  Json::object_t members;
  members.reserve(keys.size());
  PositionIndex<std::string_view> byKey(keys.size());
  const auto keyAt = [&](int position) -> std::string_view { return members.data()[position].first; };
  for (size_t i = 0; i < keys.size(); ++i) {
    if (const int earlier = byKey.find(keys[i], keyAt); earlier >= 0) {
      members.data()[earlier].second = std::move(values[i]);
    } else {
      members.emplace_back(std::move(keys[i]), std::move(values[i]));
      byKey.insert(static_cast<int>(members.size()) - 1, keyAt);
    }
  }
  return members;
}

}  // namespace

void JsonBuilder::key(int /*depth*/, std::string& name) {
  open_.back().keys.push_back(name);
}

void JsonBuilder::open(int /*depth*/, bool isObject) {
  open_.push_back({isObject});
}

void JsonBuilder::close(int /*depth*/) {
  Container closed = std::move(open_.back());
  open_.pop_back();
  add(closed.isObject ? objectOf(std::move(closed.keys), std::move(closed.values)) : Json(std::move(closed.values)));
}

void JsonBuilder::text(int /*depth*/, std::string& value) {
  add(value);
}

void JsonBuilder::scalar(int /*depth*/, const Json& value) {
  add(value);
}

void JsonBuilder::add(Json value) {
  if (++count_ > kMaxJsonValues) {
    throw Error("{} has more than {} values, which is the limit.", subject_, formatExact(kMaxJsonValues));
  }
  if (open_.empty()) {
    result_ = std::move(value);
  } else {
    open_.back().values.push_back(std::move(value));
  }
}

}  // namespace weighbridge
