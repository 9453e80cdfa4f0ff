#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "model/build.hpp"
#include "model/item.hpp"

namespace stiction {

struct JoinedBody {
  std::uint32_t id = world_id;
  Pose pose;
  bool rigid = false;
};

/// Finds bodies by name in logarithmic time. At the start a body's id is its index.
class BodyFinder {
 public:
  explicit BodyFinder(const World& world);

  /// Refuses a name that is neither one body's nor "world".
  [[nodiscard]] JoinedBody find(const Item& item, const std::string& name) const;

 private:
  struct Range {
    std::uint32_t kind = 0;
    std::uint64_t first = 0;
  };
  const World& world_;
  std::map<std::string_view, Range> kinds_;
};

}  // namespace stiction
