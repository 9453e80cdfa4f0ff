#include <cmath>
#include <cstdint>
#include <span>
#include <utility>

#include "collision/minkowski.hpp"

namespace stiction {
namespace {

using Point = Difference::Point;

// Adds the support point on either side of `across` that is farther from the first corner.
bool widen(const Difference& set, Simplex& simplex, const Vec3& across) {
  const Point ahead = set.support(across);
  const Point behind = set.support(-across);
  const double rise = dot(across, ahead.at - simplex.points[0].at);
  const double fall = dot(across, simplex.points[0].at - behind.at);
  if (std::max(rise, fall) <= set.tolerance()) {
    return false;
  }
  simplex.points[simplex.count++] = rise > fall ? ahead : behind;
  return true;
}

Vec3 across(const Simplex& simplex) {
  const auto& p = simplex.points;
  const Vec3 side = simplex.count > 1 ? perpendicular(p[1].at - p[0].at) : Vec3{0, 0, 1};
  return simplex.count > 2 ? normalized(cross(p[1].at - p[0].at, p[2].at - p[0].at), side) : side;
}

// A polytope inside the set, grown until its nearest face lies on the set's boundary.
class Expansion {
 public:
  struct Face {
    std::array<std::uint8_t, 3> corners;
    std::array<double, 3> normal;
    double distance;
  };

  explicit Expansion(const Simplex& simplex) {  // NOLINT(*-member-init): filled as they grow
    for (const Point& point : simplex.points) {
      add_point(point);
    }
    if (dot(cross(at(1) - at(0), at(2) - at(0)), at(3) - at(0)) > 0) {
      std::swap(points_[0], points_[1]);
    }
    add_face(0, 1, 2);
    add_face(1, 0, 3);
    add_face(2, 1, 3);
    add_face(0, 2, 3);
  }

  [[nodiscard]] const Face& nearest() const {
    return *std::min_element(faces_.begin(), faces_.begin() + face_count_,
                             [](const Face& a, const Face& b) { return a.distance < b.distance; });
  }

  // Replaces the faces that see the point. It changes nothing if there is no room.
  bool grow(const Point& point, double tolerance) {
    std::array<std::array<std::uint8_t, 2>, 3 * max_faces> horizon;  // NOLINT(*-member-init)
    std::size_t edges = 0;
    std::size_t kept = face_count_;
    for (std::size_t i = 0; i < kept;) {
      if (dot(to_vec3(faces_[i].normal), point.at) - faces_[i].distance <= tolerance) {
        ++i;
        continue;
      }
      for (std::size_t k = 0; k < 3; ++k) {
        const std::uint8_t from = faces_[i].corners[k];
        const std::uint8_t to = faces_[i].corners[(k + 1) % 3];
        auto* twin = std::find_if(horizon.data(), horizon.data() + edges, [&](const auto& edge) {
          return edge[0] == to && edge[1] == from;
        });
        if (twin == horizon.data() + edges) {
          horizon[edges++] = {from, to};
        } else {
          *twin = horizon[--edges];
        }
      }
      std::swap(faces_[i], faces_[--kept]);
    }
    if (edges == 0 || point_count_ == max_points || kept + edges > max_faces) {
      return false;
    }
    face_count_ = kept;
    const std::uint8_t apex = add_point(point);
    for (const auto& [from, to] : std::span(horizon.data(), edges)) {
      add_face(from, to, apex);
    }
    return true;
  }

  // Of the triangles that tie for nearest, the one that holds the origin's foot gives the point.
  [[nodiscard]] Vec3 witness(double tolerance) const {
    const double least = nearest().distance;
    double best = -infinity;
    Vec3 point = on_b(0);
    for (const Face& face : std::span(faces_.data(), face_count_)) {
      if (face.distance > least + tolerance) {
        continue;
      }
      const auto [p, q, r] = face.corners;
      const Vec3 areas = foot_weights(at(p), at(q), at(r), to_vec3(face.normal));
      const double inside = -largest(-areas) / (areas.x + areas.y + areas.z);
      if (inside > best) {
        best = inside;
        const Vec3 w = max(areas, {});
        point = (on_b(p) * w.x + on_b(q) * w.y + on_b(r) * w.z) / (w.x + w.y + w.z);
      }
    }
    return point;
  }

 private:
  static constexpr std::size_t max_points = 80;
  static constexpr std::size_t max_faces = 2 * max_points;

  [[nodiscard]] Vec3 at(std::size_t i) const { return to_vec3(points_[i][0]); }
  [[nodiscard]] Vec3 on_b(std::size_t i) const { return to_vec3(points_[i][1]); }

  std::uint8_t add_point(const Point& point) {
    points_[point_count_] = {to_array(point.at), to_array(point.on_b)};
    return static_cast<std::uint8_t>(point_count_++);
  }

  void add_face(std::uint8_t p, std::uint8_t q, std::uint8_t r) {
    const Vec3 normal = normalized(cross(at(q) - at(p), at(r) - at(p)), {});
    faces_[face_count_++] = {
        {p, q, r}, to_array(normal), normal == Vec3{} ? infinity : dot(normal, at(p))};
  }

  // Plain arrays, since clearing 12 kB of Vec3 would cost as much as the search.
  std::array<std::array<std::array<double, 3>, 2>, max_points> points_;
  std::array<Face, max_faces> faces_;
  std::size_t point_count_ = 0;
  std::size_t face_count_ = 0;
};

}  // namespace

Separation expand_polytope(const Difference& set, Simplex simplex) {
  while (simplex.count < 4) {
    const Vec3 direction = across(simplex);
    if (!widen(set, simplex, direction)) {  // The set is flat, so it has no depth.
      return {direction, 0, simplex.points[0].on_b};
    }
  }
  const double tolerance = set.tolerance();
  Expansion expansion(simplex);
  Separation best{{0, 0, 1}, -infinity, {}};
  for (bool growing = true; growing;) {
    const Expansion::Face face = expansion.nearest();
    const Vec3 outward = to_vec3(face.normal);
    const Point next = set.support(outward);
    const double depth = dot(outward, next.at);
    if (-depth > best.distance) {
      best = {-outward, -depth, {}};
    }
    growing = depth - face.distance > tolerance && expansion.grow(next, 1e-3 * tolerance);
  }
  best.on_b = expansion.witness(tolerance);
  return best;
}

}  // namespace stiction
