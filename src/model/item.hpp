#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "base/errors.hpp"
#include "math/aabb.hpp"
#include "math/quat.hpp"
#include "stiction/scene.hpp"
#include "stiction/types.hpp"

namespace stiction {

/// An item of a scene under validation. Each check returns the value or refuses it, naming the
/// item and the key. Magnitudes are bounded, so that their fifth powers are still finite.
class Item {
 public:
  Item(std::string_view origin, std::string_view label);
  /// As in `bodies[2] "grain"`.
  Item(std::string_view origin, std::string_view list, std::size_t index, std::string_view name);

  template <class... Args>
  [[nodiscard]] std::string say(fmt::format_string<Args...> message, Args&&... args) const {
    return prefix_ + fmt::format(message, std::forward<Args>(args)...);
  }
  template <class... Args>
  [[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) const {
    throw Error(Error::Kind::bad_input, say(message, std::forward<Args>(args)...));
  }

  // NOLINTBEGIN(modernize-use-nodiscard): the check alone is often all that is wanted
  double number(std::string_view key, double value) const;
  double positive(std::string_view key, double value) const;
  double not_negative(std::string_view key, double value) const;
  double fraction(std::string_view key, double value) const;
  Vec3 vector(std::string_view key, const Vector3& value) const;
  /// Scaled to unit length, like the rotation.
  Vec3 direction(std::string_view key, const Vector3& value) const;
  Quat rotation(std::string_view key, const Quaternion& value) const;
  // NOLINTEND(modernize-use-nodiscard)

 private:
  std::string prefix_;
};

[[nodiscard]] inline Item body_item(const Scene& scene, std::size_t index) {
  return {scene.bodies[index].origin, "bodies", index, scene.bodies[index].name};
}

/// As in "[0, 0, 0] to [1, 1, 2]".
[[nodiscard]] std::string span_text(const Aabb& box);

/// The item's name, or `stem` and its index if it has none.
[[nodiscard]] std::string name_or_default(const Item& item, const std::string& name,
                                          std::string_view stem, std::size_t index);

}  // namespace stiction
