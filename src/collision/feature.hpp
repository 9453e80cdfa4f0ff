#pragma once

#include <span>
#include <vector>

#include "collision/convex.hpp"

namespace stiction {

/// The part of a piece's surface that faces some direction: a point, a line or a flat face.
struct Feature {
  std::span<const Vec3> outline;  ///< Anticlockwise about a face's normal.
  Vec3 normal;                    ///< Of a face, outward or not as the outline needs.
  Vec3 disc_center;
  double disc_radius = 0;  ///< Of a cylinder's cap, whose outline only samples it.
  Vec3 bulge;              ///< Of a line on a round piece: from the axis to the line.

  [[nodiscard]] bool is_face() const { return outline.size() > 2; }
};

/// The outline lives in `storage`.
[[nodiscard]] Feature feature_toward(const Convex& piece, const Vec3& direction,
                                     std::vector<Vec3>& storage);

}  // namespace stiction
