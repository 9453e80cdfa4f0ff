// Which method steps a scene.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "stiction/scene.hpp"

namespace stiction {

/// As scenes spell them.
inline constexpr std::array<std::string_view, 6> method_names{
    "auto", "cone", "prox", "quasi_newton", "conjugate_residual", "augmented_lagrangian"};

[[nodiscard]] constexpr std::string_view method_name(Method method) {
  return method_names.at(static_cast<std::size_t>(method));
}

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
