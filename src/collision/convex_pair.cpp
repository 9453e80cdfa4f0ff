#include "collision/convex_pair.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "collision/manifold.hpp"

namespace stiction {
namespace {

using Kind = Convex::Kind;

// The usual case of a grain at a wall: it stays over one face for the whole step.
bool sphere_over_face(const PairFrame& frame, const Convex& sphere, const Convex& box,
                      const Path& path) {
  const Vec3 start = box.axes * (sphere.center - box.center);
  const Vec3 heights = abs(start) - box.half;
  const int axis = largest_axis(heights);
  Vec3 beyond = max(heights, abs(start + box.axes * path.travel) - box.half);
  beyond[axis] = 0;
  if (largest(beyond) > 0) {
    return false;
  }
  const Vec3 normal = box.axes[axis] * std::copysign(1.0, start[axis]);
  frame.add(normal, sphere.center - normal * sphere.rounding,
            sphere.center - normal * heights[axis], heights[axis] - sphere.rounding);
  return true;
}

}  // namespace

std::optional<Vec3> level_face(const PairFrame& frame, const Convex& a, const Convex& b,
                               const Touch& touch, const Vec3& travel,
                               std::span<const Vec3> normals_of_b) {
  double best_end = touch.gap() + dot(touch.at.normal, travel);
  std::optional<Vec3> best;
  if (best_end >= -frame.slack) {
    return best;
  }
  const auto offer = [&](const Vec3& normal) {
    const double change = dot(normal, travel);
    if (change + frame.flush < best_end || !skims(frame, normal, travel)) {
      return;
    }
    const double gap = a.bottom(normal) - b.top(normal);
    if (std::abs(gap) <= frame.flush && gap + change > best_end + frame.slack) {
      best_end = gap + change;
      best = normal;
    }
  };
  const auto offer_faces = [&](const Convex& piece, double side) {
    if (piece.polytope != nullptr) {
      const std::uint32_t vertex = piece.farthest_vertex(piece.axes * (touch.at.normal * side));
      for (const Polytope::Spoke& spoke : piece.polytope->spokes(vertex)) {
        offer(piece.axes.transposed_times(piece.polytope->faces()[spoke.face].normal) * side);
      }
    }
  };
  std::for_each(normals_of_b.begin(), normals_of_b.end(), offer);
  offer_faces(b, 1);
  offer_faces(a, -1);
  return best;
}

void add_level_contacts(const PairFrame& frame, const Convex& a, const Convex& b,
                        const Touch& touch, const Vec3& travel, const Vec3& normal) {
  const double least_gap = std::min(0.0, touch.start_distance);
  if (a.kind == Kind::sphere) {
    const double gap = std::max(least_gap, a.bottom(normal) - b.top(normal));
    frame.add(normal, a.center - normal * a.rounding, touch.at.on_b, gap);
    return;
  }
  const std::size_t before = frame.points->size();
  if (touch.start_distance <= frame.flush) {
    add_overlap(frame, a, b, normal, {}, least_gap);
  }
  if (frame.points->size() == before) {
    add_overlap(frame, a, b, normal, travel, least_gap);
  }
}

void collide_convex(const PairFrame& frame, const Convex& a, const Convex& b) {
  const Path path = path_at(frame, a.kind == Kind::sphere || a.reach <= b.reach ? a : b);
  if (b.kind == Kind::box && ((a.kind == Kind::box && collide_boxes(frame, a, b, path)) ||
                              (a.kind == Kind::sphere && sphere_over_face(frame, a, b, path)))) {
    return;
  }
  const std::optional<Touch> touch = sweep(a, b, path, frame.flush);
  if (!touch) {
    return;
  }
  if (const std::optional<Vec3> level = level_face(frame, a, b, *touch, path.travel)) {
    add_level_contacts(frame, a, b, *touch, path.travel, *level);
  } else {
    add_manifold(frame, a, b, *touch);
  }
}

}  // namespace stiction
