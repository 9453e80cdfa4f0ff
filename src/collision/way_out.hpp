// The narrow phase knows a concave solid by its faces alone, so it loses a sphere that has sunk in
// by its radius. For a vertex that is very little.
#pragma once

#include "collision/narrow_phase.hpp"

namespace stiction {

/// The shortest move that leaves `point` at least `clearance` outside the shape's concave solids,
/// at the shape's starting pose. It is zero for a point that is more than `reach` inside.
[[nodiscard]] Vec3 way_out(const MovingShape& shape, const Vec3& point, double clearance,
                           double reach);

}  // namespace stiction
