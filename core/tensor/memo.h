#pragma once

#include <memory>
#include <typeindex>
#include <vector>

namespace weighbridge {

/// Remembers one small result of each type for as long as its tensor lives. Thread-safe.
class Memo {
 public:
  template <class Result>
  std::shared_ptr<const Result> find() const {
    return std::static_pointer_cast<const Result>(findByType(typeid(Result)));
  }
  template <class Result>
  void store(Result result) const {
    storeByType(typeid(Result), std::make_shared<const Result>(std::move(result)));
  }

 private:
  std::shared_ptr<const void> findByType(std::type_index type) const;
  void storeByType(std::type_index type, std::shared_ptr<const void> result) const;

  mutable std::vector<std::pair<std::type_index, std::shared_ptr<const void>>> results_;
};

}  // namespace weighbridge
