// How far a copy that does not turn can move downhill among flat walls.
#pragma once

#include <span>

#include "math/vec3.hpp"

namespace stiction::fill {

struct Wall {
  Vec3 normal;      ///< Unit, toward the copy.
  double room = 0;  ///< m: how much nearer the copy may come.
};

/// The shift along the steepest path, of up to `length`. A wall with less room than `touching`
/// counts as reached. The walls are left as seen from the end of the path.
[[nodiscard]] Vec3 slide(std::span<Wall> walls, const Vec3& down, double length, double touching);

}  // namespace stiction::fill
