// Which method steps a scene.
#pragma once

#include <string_view>

#include "stiction/scene.hpp"

namespace stiction {

/// Refuses a method that cannot simulate all that the scene holds. `auto` stays `auto` for rigid
/// bodies alone, where it has settings of its own.
[[nodiscard]] Method choose_method(const Scene& scene);

/// Whether the method that `choose_method` gave is one of those for rigid bodies alone.
[[nodiscard]] constexpr bool is_rigid_method(Method method) {
  return method == Method::automatic || method == Method::cone || method == Method::prox;
}

/// Completes "This method runs because ...".
[[nodiscard]] std::string_view reason_for_method(const Scene& scene);

}  // namespace stiction
