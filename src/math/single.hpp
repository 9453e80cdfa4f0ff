// Vectors that are stored in single precision.
#pragma once

#include <array>

#include "math/vec3.hpp"

namespace stiction {

[[nodiscard]] constexpr Vec3 widened(const std::array<float, 3>& v) { return {v[0], v[1], v[2]}; }

[[nodiscard]] constexpr std::array<float, 3> narrowed(const Vec3& v) {
  return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

}  // namespace stiction
