#include "collision/ray.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "collision/pieces.hpp"

namespace stiction {
namespace {

/// Pieces that share a face or an edge overlap by this share of their size, so no ray slips
/// between.
constexpr double seam_share = 1e-9;
constexpr RaySpan no_span{infinity, -infinity};

/// Keeps the part of the span behind a plane.
void clip(RaySpan& span, const Vec3& normal, double offset, const RayProbe& ray) {
  const double height = dot(normal, ray.origin) - offset;
  const double rise = dot(normal, ray.direction);
  if (rise > 0) {
    span.leave = std::min(span.leave, -height / rise);
  } else if (rise < 0 && -height / rise > span.enter) {
    span.enter = -height / rise;
    span.normal = normal;
  } else if (rise == 0 && height > 0) {
    span = no_span;
  }
}

/// Where `from + way * distance` is within the radius of zero. Going by the nearest point keeps
/// the digits of a small ball that is far away.
RaySpan span_within(const Vec3& from, const Vec3& way, double radius) {
  const double speed_squared = norm_squared(way);
  if (speed_squared == 0) return norm(from) <= radius ? RaySpan{} : no_span;
  const double nearest = -dot(from, way) / speed_squared;
  const Vec3 miss = from + way * nearest;
  const double room = radius * radius - norm_squared(miss);
  if (room < 0) return no_span;
  const double half = std::sqrt(room / speed_squared);
  return {nearest - half, nearest + half, normalized(miss - way * half)};
}

RaySpan span_in_cylinder(double radius, double half_length, const RayProbe& ray) {
  const Vec3 across{1, 1, 0};
  RaySpan span = span_within(scaled(ray.origin, across), scaled(ray.direction, across), radius);
  clip(span, {0, 0, 1}, half_length, ray);
  clip(span, {0, 0, -1}, half_length, ray);
  return span;
}

RaySpan span_in_capsule(double radius, double half_length, const RayProbe& ray) {
  const Vec3 tip{0, 0, half_length};
  RaySpan whole = no_span;
  for (const RaySpan& part : {span_within(ray.origin - tip, ray.direction, radius),
                              span_within(ray.origin + tip, ray.direction, radius),
                              span_in_cylinder(radius, half_length, ray)}) {
    if (part.empty()) continue;
    if (part.enter < whole.enter) whole = {part.enter, whole.leave, part.normal};
    whole.leave = std::max(whole.leave, part.leave);
  }
  return whole;
}

RaySpan span_in(const Convex& piece, const RayProbe& ray) {
  const RayProbe own{piece.axes * (ray.origin - piece.center), piece.axes * ray.direction};
  RaySpan span;
  if (piece.has_thin_core()) {
    span = span_in_capsule(piece.rounding, piece.half.z, own);
  } else if (piece.kind == Convex::Kind::cylinder) {
    span = span_in_cylinder(piece.half.x, piece.half.z, own);
  } else {
    for (const ConvexHull::Face& face : piece.polytope->faces()) {
      clip(span, face.normal, face.offset, own);
    }
  }
  span.normal = piece.axes.transposed_times(span.normal);
  return span;
}

bool shorten(RayProbe& ray, double distance, const Vec3& normal) {
  if (!(distance >= 0 && distance < ray.length)) return false;
  ray.length = distance;
  ray.normal = normal;
  return true;
}

/// The corners run anticlockwise about the unit normal.
bool cast_at_polygon(std::span<const Vec3> corners, const Vec3& normal, bool solid, RayProbe& ray) {
  const double rise = dot(normal, ray.direction);
  if (rise == 0 || (solid && rise > 0)) return false;
  const double distance = dot(normal, corners[0] - ray.origin) / rise;
  const Vec3 point = ray.at(distance);
  for (std::size_t index = 0; index < corners.size(); ++index) {
    const Vec3 side = corners[(index + 1) % corners.size()] - corners[index];
    if (dot(cross(side, point - corners[index]), normal) < -seam_share * norm_squared(side))
      return false;
  }
  return shorten(ray, distance, rise < 0 ? normal : -normal);
}

/// A solid may be a union of convex pieces, whose inner faces are no surface.
bool cast_at_convex_pieces(const Collider::Pieces& pieces, RayProbe& ray) {
  std::vector<RaySpan> spans;
  const auto add = [&](const RaySpan& span) {
    if (!span.empty() && span.leave >= 0) spans.push_back(span);
  };
  visit_along(pieces.tree, pieces.bounds, ray,
              [&](std::uint32_t index) { add(span_in(pieces.convex[index], ray)); });
  for (const HalfSpace& plane : pieces.planes) {
    RaySpan span;
    clip(span, plane.normal, plane.offset, ray);
    add(span);
  }
  std::sort(spans.begin(), spans.end(),
            [](const RaySpan& a, const RaySpan& b) { return a.enter < b.enter; });
  double outside_from = 0;
  for (const RaySpan& span : spans) {
    if (span.enter >= outside_from) return shorten(ray, span.enter, span.normal);
    outside_from = std::max(outside_from, span.leave * (1 + seam_share));
  }
  return false;
}

}  // namespace

RaySpan span_in(const Aabb& box, const RayProbe& ray) {
  RaySpan span;
  for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
    clip(span, axis, dot(axis, box.high), ray);
    clip(span, -axis, -dot(axis, box.low), ray);
  }
  return span;
}

bool cast_ray(const Collider& collider, const Pose& pose, double scale, RayProbe& ray) {
  if (collider.sphere_radius() > 0) {
    const RaySpan span =
        span_within(ray.origin - pose.position, ray.direction, collider.sphere_radius() * scale);
    return shorten(ray, span.enter, span.normal);
  }
  const Quat back = inverse(pose.rotation);
  RayProbe own{back * (ray.origin - pose.position), back * ray.direction, ray.length};
  cast_at_convex_pieces(collider.pieces(), own);
  for (const PolygonMesh& mesh : collider.pieces().meshes) {
    visit_along(mesh.tree, mesh.bounds, own, [&](std::uint32_t index) {
      const PolygonMesh::Polygon& polygon = mesh.polygons[index];
      cast_at_polygon(mesh.corners_of(polygon), polygon.normal, mesh.solid, own);
    });
  }
  return shorten(ray, own.length, pose.rotation * own.normal);
}

RaySurface::RaySurface(std::span<const Vec3> points, std::span<const IndexTriangle> triangles,
                       bool solid)
    : points_(points), triangles_(triangles), solid_(solid) {
  std::vector<Aabb> boxes(triangles.size());
  for (std::size_t index = 0; index < boxes.size(); ++index) {
    for (const std::uint32_t corner : triangles[index]) boxes[index].include(points[corner]);
    bounds_.include(boxes[index]);
  }
  tree_.build(boxes);
}

bool RaySurface::cast(RayProbe& ray) const {
  const double length = ray.length;
  visit_along(tree_, bounds_, ray, [&](std::uint32_t index) {
    const IndexTriangle& triangle = triangles_[index];
    const std::array corners{points_[triangle[0]], points_[triangle[1]], points_[triangle[2]]};
    cast_at_polygon(corners, normalized(vector_area(points_, triangle), {}), solid_, ray);
  });
  return ray.length < length;
}

}  // namespace stiction
