// Signs of determinants with no rounding error.
#pragma once

#include <array>

#include "math/vec3.hpp"

namespace stiction {

/// The sign of ((b - a) x (c - a)).(d - a). Exact unless a product overflows or underflows.
[[nodiscard]] int exact_side(const Vec3& a, const Vec3& b, const Vec3& c, const Vec3& d);

enum class Meeting { none, touches, pierces };

/// One triangle pierces another if an edge has an end strictly on each side of the other's plane,
/// and passes through it or its border. It touches if the edge ends on it instead. Triangles in one
/// plane do neither. `skipped` has a bit for each corner of `a` whose edges do not count.
[[nodiscard]] Meeting edges_meet_face(const std::array<Vec3, 3>& a, const std::array<Vec3, 3>& face,
                                      unsigned skipped);

}  // namespace stiction
