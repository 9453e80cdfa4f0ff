#include "collision/separation.hpp"

#include <cmath>

#include "collision/minkowski.hpp"

namespace stiction {
namespace {

using Kind = Convex::Kind;

// Takes a cylinder for the capsule that holds it.
Separation between_axes(const Convex& a, const Convex& b) {
  const Vec3 offset = b.center - a.center;
  const Vec3 across = cross(a.axes.z, b.axes.z);
  const double sine_squared = norm_squared(across);
  const double along = sine_squared > 1e-20 ? dot(cross(offset, b.axes.z), across) / sine_squared
                                            : dot(offset, a.axes.z);
  const Vec3 on_b =
      nearest_on_axis(b, a.center + a.axes.z * std::clamp(along, -a.half.z, a.half.z));
  const Vec3 between = nearest_on_axis(a, on_b) - on_b;
  const double distance = norm(between);
  Vec3 normal = perpendicular(a.half.z > 0 ? a.axes.z : b.axes.z);
  if (distance > 1e-12 * (a.reach + b.reach)) {
    normal = between / distance;
  } else if (a.half.z > 0 && b.half.z > 0 && sine_squared > 1e-20) {
    normal = across / std::sqrt(sine_squared);
  }
  const double radius_b = b.rounding + b.half.x;
  return {normal, distance - a.rounding - a.half.x - radius_b, on_b + normal * radius_b};
}

// The next two work in the solid's own frame.
Separation point_from_box(const Vec3& point, const Vec3& half) {
  Vec3 nearest = min(max(point, -half), half);
  const double distance = norm(point - nearest);
  if (distance > 0) {
    return {(point - nearest) / distance, distance, nearest};
  }
  const Vec3 heights = abs(point) - half;
  const int axis = largest_axis(heights);
  Vec3 normal;
  normal[axis] = std::copysign(1.0, point[axis]);
  nearest[axis] = normal[axis] * half[axis];
  return {normal, heights[axis], nearest};
}

Separation point_from_cylinder(const Vec3& point, const Vec3& half) {
  const Vec3 outward = normalized({point.x, point.y, 0}, {1, 0, 0});
  const Separation section =
      point_from_box({dot(point, outward), 0, point.z}, {half.x, infinity, half.z});
  const auto revolve = [&outward](const Vec3& v) { return outward * v.x + Vec3{0, 0, v.z}; };
  return {revolve(section.normal), section.distance, revolve(section.on_b)};
}

Separation sphere_from_solid(const Convex& sphere, const Convex& solid) {
  const Vec3 point = solid.axes * (sphere.center - solid.center);
  const Separation own = solid.kind == Kind::box ? point_from_box(point, solid.half)
                                                 : point_from_cylinder(point, solid.half);
  return {solid.axes.transposed_times(own.normal), own.distance - sphere.rounding,
          solid.place(own.on_b)};
}

bool has_axis(const Convex& piece) { return piece.has_thin_core() || piece.kind == Kind::cylinder; }

// Whether a contact of the piece's capsule is one of the piece too.
bool fits(const Convex& piece, const Separation& found) {
  return piece.kind != Kind::cylinder || (std::abs(dot(found.normal, piece.axes.z)) < 1e-9 &&
                                          found.distance > -1e-3 * piece.half.z);
}

}  // namespace

Separation separation(const Convex& a, const Convex& b, const Horizon& horizon) {
  if (a.kind == Kind::sphere && (b.kind == Kind::box || b.kind == Kind::cylinder)) {
    return sphere_from_solid(a, b);
  }
  if (has_axis(a) && has_axis(b)) {
    const Separation found = between_axes(a, b);
    if (fits(a, found) && fits(b, found)) {
      return found;
    }
  }
  const double rounding = a.rounding + b.rounding;
  const Separation cores = separate_cores(a, b, {horizon.travel, horizon.range + rounding});
  return {cores.normal, cores.distance - rounding, cores.on_b + cores.normal * b.rounding};
}

}  // namespace stiction
