#pragma once

#include <optional>

#include "collision/collider.hpp"
#include "model/meshing/surface_probe.hpp"

namespace stiction::fill {

/// Whether the part has an inside: it is a solid, or a sheet that is not flat.
[[nodiscard]] bool is_room(const Part& part);

/// One part of a region, in the region's frame. A solid stands for itself, and a sheet for what it
/// would hold as a vessel: the space within its hull that it surrounds on every level side.
class Room {
 public:
  /// The part must pass `is_room`. The z of `upright` points against gravity.
  Room(const Part& part, const Quat& upright);
  Room(const Room&) = delete;
  Room& operator=(const Room&) = delete;

  [[nodiscard]] bool holds(const Vec3& point) const;
  /// Sheets that keep a copy in.
  [[nodiscard]] const Collider& walls() const { return walls_; }

 private:
  TriangleMesh outside_;
  SurfaceProbe probe_;  ///< Refers to `outside_`.
  Collider walls_;
  std::optional<Collider> vessel_;
  Quat upright_;
};

}  // namespace stiction::fill
