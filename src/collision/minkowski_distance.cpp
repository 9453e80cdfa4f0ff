#include <cmath>

#include "collision/minkowski.hpp"

namespace stiction {
namespace {

using Point = Difference::Point;

// The point of a simplex that is nearest to the origin.
struct Nearest {
  Point point;
  unsigned used = 0;  // A bit for each corner that has a weight.

  [[nodiscard]] double distance_squared() const { return norm_squared(point.at); }
};

void keep_nearer(Nearest& best, const Nearest& other) {
  if (best.used == 0 || other.distance_squared() < best.distance_squared()) {
    best = other;
  }
}

Nearest nearest_on_edge(const Simplex& simplex, unsigned i, unsigned j) {
  const Point& p = simplex.points[i];
  const Point& q = simplex.points[j];
  const Vec3 edge = q.at - p.at;
  const double along = -dot(p.at, edge);
  const double length_squared = norm_squared(edge);
  if (along <= 0) {
    return {p, 1U << i};
  }
  if (along >= length_squared) {
    return {q, 1U << j};
  }
  const double t = along / length_squared;
  // Unlike p + t edge, this stays at right angles to the edge however small it is.
  const Vec3 foot = cross(edge, cross(p.at, edge)) * (1 / length_squared);
  return {{foot, p.on_b + (q.on_b - p.on_b) * t}, (1U << i) | (1U << j)};
}

Nearest nearest_on_triangle(const Simplex& simplex, unsigned i, unsigned j, unsigned k) {
  const Point& p = simplex.points[i];
  const Point& q = simplex.points[j];
  const Point& r = simplex.points[k];
  const Vec3 normal = cross(q.at - p.at, r.at - p.at);
  const Vec3 w = foot_weights(p.at, q.at, r.at, normal);
  if (w.x > 0 && w.y > 0 && w.z > 0) {
    return {{normal * (dot(normal, p.at) / norm_squared(normal)),
             (p.on_b * w.x + q.on_b * w.y + r.on_b * w.z) * (1 / (w.x + w.y + w.z))},
            (1U << i) | (1U << j) | (1U << k)};
  }
  Nearest best;
  if (!(w.x > 0)) {
    keep_nearer(best, nearest_on_edge(simplex, j, k));
  }
  if (w.y <= 0) {
    keep_nearer(best, nearest_on_edge(simplex, k, i));
  }
  if (w.z <= 0) {
    keep_nearer(best, nearest_on_edge(simplex, i, j));
  }
  return best;
}

// It uses no corner if the origin is inside. The face opposite the newest corner cannot be nearest.
Nearest nearest_on_tetrahedron(const Simplex& simplex) {
  Nearest best;
  const Vec3& apex = simplex.points[3].at;
  for (unsigned i = 0; i < 3; ++i) {
    const unsigned j = (i + 1) % 3;
    const Vec3 normal = cross(simplex.points[i].at - apex, simplex.points[j].at - apex);
    if (dot(normal, apex) * dot(normal, simplex.points[(i + 2) % 3].at - apex) >= 0) {
      keep_nearer(best, nearest_on_triangle(simplex, i, j, 3));
    }
  }
  return best;
}

Nearest nearest_on(const Simplex& simplex) {
  return simplex.count == 2   ? nearest_on_edge(simplex, 0, 1)
         : simplex.count == 3 ? nearest_on_triangle(simplex, 0, 1, 2)
                              : nearest_on_tetrahedron(simplex);
}

void keep_corners(Simplex& simplex, unsigned used) {
  int kept = 0;
  for (int i = 0; i < simplex.count; ++i) {
    if ((used >> i & 1U) != 0) {
      simplex.points[kept++] = simplex.points[i];
    }
  }
  simplex.count = kept;
}

}  // namespace

Separation separate_cores(const Convex& a, const Convex& b, const Horizon& horizon) {
  const Difference set{a, b};
  const double tolerance = set.tolerance();
  Simplex simplex{{set.support(normalized(b.center - a.center))}, 1};
  Point nearest = simplex.points[0];
  Separation best{{}, -infinity, {}};
  for (int iteration = 0; iteration < 64; ++iteration) {
    const double distance = norm(nearest.at);
    if (distance == 0) {
      break;
    }
    const Vec3 normal = nearest.at * (1 / distance);
    const Point next = set.support(-normal);
    const double proven = dot(normal, next.at);
    if (distance - proven <= tolerance ||
        proven + std::min(0.0, dot(normal, horizon.travel)) > horizon.range) {
      return {normal, proven, nearest.on_b};
    }
    if (proven > best.distance) {
      best = {normal, proven, nearest.on_b};
    }
    if (distance <= tolerance) {
      break;
    }
    simplex.points[simplex.count++] = next;
    const Nearest closer = nearest_on(simplex);
    if (closer.used == 0) {
      break;
    }
    if (closer.distance_squared() >= distance * distance) {  // Rounding has stopped the descent.
      --simplex.count;
      break;
    }
    keep_corners(simplex, closer.used);
    nearest = closer.point;
  }
  if (best.distance > 0) {
    return {best.normal, best.distance, nearest.on_b};
  }
  return expand_polytope(set, simplex);
}

}  // namespace stiction
