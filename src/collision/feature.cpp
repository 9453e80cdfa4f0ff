#include "collision/feature.hpp"

#include <cmath>

#include "collision/low_points.hpp"

namespace stiction {
namespace {

// A face that is turned away by more than this cosine, 26 degrees, offers only its edge.
constexpr double facing_cosine = 0.9;

Feature polytope_feature(const Convex& piece, const Vec3& direction, std::vector<Vec3>& outline) {
  const Polytope& polytope = *piece.polytope;
  const Vec3 own = piece.axes * direction;
  const std::uint32_t vertex = piece.farthest_vertex(own);
  const ConvexHull::Face* best = polytope.faces().data();
  double best_cosine = -infinity;
  for (const Polytope::Spoke& spoke : polytope.spokes(vertex)) {
    const double cosine = dot(polytope.faces()[spoke.face].normal, own);
    if (cosine > best_cosine) {
      best_cosine = cosine;
      best = &polytope.faces()[spoke.face];
    }
  }
  if (best_cosine > facing_cosine) {
    for (const std::uint32_t corner : polytope.corners(*best)) {
      outline.push_back(piece.place(polytope.vertices()[corner]));
    }
    return {outline, piece.axes.transposed_times(best->normal)};
  }
  std::uint32_t other = vertex;
  double least_slope = infinity;
  for (const Polytope::Spoke& spoke : polytope.spokes(vertex)) {
    const Vec3 edge = polytope.vertices()[spoke.next] - polytope.vertices()[vertex];
    const double slope = dot(edge, own) * dot(edge, own) / norm_squared(edge);
    if (slope < least_slope) {
      least_slope = slope;
      other = spoke.next;
    }
  }
  outline.push_back(piece.place(polytope.vertices()[vertex]));
  outline.push_back(piece.place(polytope.vertices()[other]));
  return {outline};
}

}  // namespace

Feature feature_toward(const Convex& piece, const Vec3& direction, std::vector<Vec3>& storage) {
  storage.clear();
  if (piece.polytope != nullptr) {
    return polytope_feature(piece, direction, storage);
  }
  const double axial = dot(direction, piece.axes.z);
  const Vec3 to_end = piece.axes.z * std::copysign(piece.half.z, axial);
  Vec3 bulge = direction * piece.rounding;
  if (piece.kind == Convex::Kind::cylinder) {
    if (std::abs(axial) > facing_cosine) {
      for (const Vec3& arm : rim_points(piece, direction)) {
        storage.push_back(piece.center + to_end + arm);
      }
      return {storage, piece.axes.z, piece.center + to_end, piece.half.x};
    }
    bulge = normalized(direction - piece.axes.z * axial) * piece.half.x;
  }
  storage.push_back(piece.center + to_end + bulge);
  if (piece.half.z > 0) {
    storage.push_back(piece.center - to_end + bulge);
  }
  return {storage, {}, {}, 0, bulge};
}

}  // namespace stiction
