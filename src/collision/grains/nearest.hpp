// The way from convex pieces to a point.
#pragma once

#include <cmath>

#include "collision/grains/shape_set.hpp"
#include "math/pack.hpp"

namespace stiction::grains {

struct Nearest {
  Vec3 normal;      ///< Unit, away from the piece.
  double distance;  ///< Negative inside.
  Vec3 face;        ///< The normal of the most level face at the nearest point.
};

/// For a box about the origin.
STICTION_INLINE Nearest nearest_on_box(const Vec3& half, const Vec3& point) {
  const Vec3 excess = abs(point) - half;
  const Vec3 signs{point.x < 0 ? -1.0 : 1.0, point.y < 0 ? -1.0 : 1.0, point.z < 0 ? -1.0 : 1.0};
  const int axis = largest_axis(excess);
  const Vec3 face = scaled(signs, {axis == 0 ? 1.0 : 0, axis == 1 ? 1.0 : 0, axis == 2 ? 1.0 : 0});
  const Vec3 away = scaled(signs, max(excess, {}));
  const double distance = norm(away);
  if (distance > 0) return {away / distance, distance, face};
  return {face, largest(excess), face};
}

STICTION_INLINE Nearest nearest_on(const Primitive& piece, const Vec3& point) {
  const Vec3 own = piece.axes * (point - piece.center);
  if (piece.kind == Primitive::Kind::plane) return {piece.axes.z, own.z, piece.axes.z};
  Nearest found{};
  if (piece.kind == Primitive::Kind::cylinder) {
    // Its section through the point is a box with no end along y.
    const Vec3 radial = normalized({own.x, own.y, 0}, {1, 0, 0});
    found = nearest_on_box({piece.half.x, infinity, piece.half.z}, {dot(own, radial), 0, own.z});
    found.normal = radial * found.normal.x + Vec3{0, 0, found.normal.z};
    found.face = radial * found.face.x + Vec3{0, 0, found.face.z};
  } else {
    found = nearest_on_box(piece.half, own);
    if (piece.rounding > 0) found.face = found.normal;
  }
  return {piece.axes.transposed_times(found.normal), found.distance - piece.rounding,
          piece.axes.transposed_times(found.face)};
}

/// The edge of a mesh along a side.
struct Edge {
  const FaceSide& side;
  Vec3 run;  ///< From the side's corner to the next.
};

STICTION_INLINE Nearest nearest_on(const Edge& edge, const Vec3& point) {
  const FaceSide& side = edge.side;
  const Vec3 offset = point - side.corner;
  const double share = larger(0.0, smaller(1.0, dot(offset, edge.run) / norm_squared(edge.run)));
  const Vec3 away = offset - edge.run * share;
  const double distance = norm(away);
  return {distance > 0 ? away / distance : side.front, distance,
          dot(away, side.front) > dot(away, side.beyond) ? side.front : side.beyond};
}

}  // namespace stiction::grains
