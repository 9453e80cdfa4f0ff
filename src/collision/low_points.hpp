// The points at which a convex piece can meet a flat surface.
#pragma once

#include <array>
#include <cmath>
#include <numbers>

#include "collision/convex.hpp"

namespace stiction {

/// Eight points of a cylinder's rim, from the cap's centre and anticlockwise about its axis. One
/// is the farthest along `toward`. While the cap is nearly level that one wanders with every
/// tremor, so the other seven stay where they are.
inline std::array<Vec3, 8> rim_points(const Convex& cylinder, const Vec3& toward) {
  const Vec3& axis = cylinder.axes.z;
  const Vec3 own = cylinder.axes * toward;
  const double tilt = std::sqrt(own.x * own.x + own.y * own.y);
  const Vec3 downhill =
      tilt > 1e-7 ? (cylinder.axes.x * own.x + cylinder.axes.y * own.y) / tilt : Vec3{};
  const Vec3 u = (tilt > 0.02 ? downhill : cylinder.axes.x) * cylinder.half.x;
  const Vec3 v = cross(axis, u);
  const Vec3 p = (u + v) * (std::numbers::sqrt2 / 2);
  const Vec3 q = (v - u) * (std::numbers::sqrt2 / 2);
  std::array<Vec3, 8> rim{u, p, v, q, -u, -p, -v, -q};
  if (tilt > 1e-7) {
    rim[farthest_of(rim, downhill)] = downhill * cylinder.half.x;
  }
  return rim;
}

/// Calls `visit(point, hub)` for each such point that is no higher than `ceiling`. The point is
/// carried along by its hub: itself for a vertex, the centre of the curve for a round piece.
template <class Visit>
void for_each_low_point(const Convex& piece, const Vec3& up, double ceiling, Visit&& visit) {
  const auto offer = [&](const Vec3& hub, const Vec3& arm) {
    if (dot(up, hub + arm) <= ceiling) {
      visit(hub + arm, hub);
    }
  };
  if (piece.polytope != nullptr) {
    const Vec3 own_up = piece.axes * up;
    const double own_ceiling = ceiling - dot(up, piece.center);
    for (const Vec3& vertex : piece.polytope->vertices()) {
      if (dot(own_up, vertex) <= own_ceiling) {
        const Vec3 point = piece.place(vertex);
        visit(point, point);
      }
    }
    return;
  }
  const Vec3 to_low_end = piece.axes.z * std::copysign(piece.half.z, -dot(up, piece.axes.z));
  if (piece.kind == Convex::Kind::cylinder) {
    const std::array<Vec3, 8> rim = rim_points(piece, -up);
    // A cap that stands on edge, as a wheel's does, meets the surface at one point only.
    const bool on_edge = std::abs(dot(up, piece.axes.z)) < 0.5;
    for (std::size_t i = 0; i < (on_edge ? 1 : rim.size()); ++i) {
      offer(piece.center + to_low_end, rim[i]);
    }
    if (on_edge) {
      offer(piece.center - to_low_end, rim[0]);
    }
    return;
  }
  offer(piece.center + to_low_end, up * -piece.rounding);
  if (piece.half.z > 0) {
    offer(piece.center - to_low_end, up * -piece.rounding);
  }
}

}  // namespace stiction
