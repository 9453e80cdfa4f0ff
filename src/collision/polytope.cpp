#include "collision/polytope.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace stiction {
namespace {

ConvexHull hull_of(const Box& box) {
  ConvexHull hull;
  const auto sign = [](unsigned bit) { return bit != 0 ? 1.0 : -1.0; };
  for (unsigned i = 0; i < 8; ++i) {
    hull.vertices.push_back(scaled(box.half_size, {sign(i & 1U), sign(i & 2U), sign(i & 4U)}));
  }
  for (int axis = 0; axis < 3; ++axis) {
    const unsigned w = 1U << axis;
    const unsigned u = 1U << ((axis + 1) % 3);
    const unsigned v = 1U << ((axis + 2) % 3);
    const Vec3 normal = Mat3::identity()[axis];
    const auto first = static_cast<std::uint32_t>(hull.corners.size());
    hull.faces.push_back({normal, box.half_size[axis], first, 4});
    hull.faces.push_back({-normal, box.half_size[axis], first + 4, 4});
    hull.corners.insert(hull.corners.end(), {w, w + u, w + u + v, w + v, 0, v, u + v, u});
  }
  return hull;
}

}  // namespace

Polytope::Polytope(const Box& box) : Polytope(hull_of(box)) {}

Polytope::Polytope(ConvexHull hull)
    : hull_(std::move(hull)),
      spokes_(hull_.corners.size()),
      first_spoke_(hull_.vertices.size() + 1) {
  for (const std::uint32_t vertex : hull_.corners) {
    ++first_spoke_[vertex];
  }
  std::partial_sum(first_spoke_.begin(), first_spoke_.end(), first_spoke_.begin());
  for (std::uint32_t face = 0; face < hull_.faces.size(); ++face) {
    const auto loop = corners(hull_.faces[face]);
    for (std::size_t i = 0; i < loop.size(); ++i) {
      spokes_[--first_spoke_[loop[i]]] = {face, loop[(i + 1) % loop.size()]};
    }
  }
}

std::uint32_t Polytope::farthest(const Vec3& direction) const {
  constexpr std::size_t few = 32;
  if (hull_.vertices.size() <= few) {
    return farthest_of(hull_.vertices, direction);
  }
  // A climb could stall at the very bottom, on a vertex in line with its neighbours. The best of
  // a spread of vertices is never there, and shortens the way.
  std::uint32_t best = hull_.corners.front();
  double best_height = -infinity;
  const auto offer = [&](std::uint32_t vertex) {
    const double height = dot(hull_.vertices[vertex], direction);
    if (height > best_height) {
      best = vertex;
      best_height = height;
    }
  };
  for (std::size_t i = 0; i < 8; ++i) {
    offer(hull_.corners[i * hull_.corners.size() / 8]);
  }
  for (std::uint32_t from = ~best; from != best;) {
    from = best;
    for (const Spoke& spoke : spokes(from)) {
      offer(spoke.next);
    }
  }
  return best;
}

double Polytope::width() const {
  double least = infinity;
  for (const ConvexHull::Face& face : hull_.faces) {
    least = std::min(least, face.offset - dot(face.normal, hull_.vertices[farthest(-face.normal)]));
  }
  return least;
}

}  // namespace stiction
