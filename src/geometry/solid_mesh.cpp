#include "geometry/solid_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stiction {
namespace {

/// Gilbert's steps toward the point of the normals' hull that is nearest the origin, which is the
/// direction with the least worst angle to them.
Vec3 behind_all(std::span<const Vec3> normals) {
  if (normals.empty()) return {};
  const auto worst_for = [&](const Vec3& way) {
    return *std::min_element(normals.begin(), normals.end(), [&](const Vec3& a, const Vec3& b) {
      return dot(a, way) < dot(b, way);
    });
  };
  Vec3 way = normals[0];
  for (int step = 0; step < 200; ++step) {
    const Vec3 edge = way - worst_for(way);
    if (dot(edge, way) <= 0.2 * norm_squared(way)) break;
    way -= edge * std::min(dot(edge, way) / norm_squared(edge), 1.0);
  }
  way = normalized(way, {});
  return way / -std::max(dot(worst_for(way), way), 0.2);
}

}  // namespace

std::vector<Vec3> inward_moves(std::span<const Vec3> vertices,
                               std::span<const IndexTriangle> triangles) {
  std::vector<std::vector<Vec3>> normals(vertices.size());
  for (const auto& [a, b, c] : triangles) {
    const Vec3 normal = normalized(cross(vertices[b] - vertices[a], vertices[c] - vertices[a]), {});
    if (normal == Vec3{}) continue;
    for (const std::uint32_t corner : {a, b, c}) normals[corner].push_back(normal);
  }
  std::vector<Vec3> moves(vertices.size());
  std::transform(normals.begin(), normals.end(), moves.begin(), behind_all);
  return moves;
}

double winding_number(std::span<const Vec3> vertices, std::span<const IndexTriangle> triangles,
                      const Vec3& point) {
  double half_angles = 0;
  for (const IndexTriangle& triangle : triangles) {
    const Vec3 a = normalized(vertices[triangle[0]] - point, {});
    const Vec3 b = normalized(vertices[triangle[1]] - point, {});
    const Vec3 c = normalized(vertices[triangle[2]] - point, {});
    half_angles += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
  }
  return half_angles / (2 * std::numbers::pi);
}

}  // namespace stiction
