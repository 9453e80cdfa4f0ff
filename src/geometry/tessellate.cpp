#include "geometry/tessellate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "geometry/polygon.hpp"

namespace stiction {
namespace {

struct Ring {
  double radius = 0;
  double z = 0;
};

struct Tessellator {
  std::uint32_t segments = 0;

  TriangleMesh operator()(const Plane& /*plane*/) const { return {}; }
  TriangleMesh operator()(const Surface& surface) const { return surface.mesh; }
  TriangleMesh operator()(const Sphere& sphere) const { return (*this)(Capsule{sphere.radius, 0}); }

  TriangleMesh operator()(const Box& box) const {
    TriangleMesh mesh;
    for (const double z : {-1, 1}) {
      for (const double y : {-1, 1}) {
        for (const double x : {-1, 1}) mesh.vertices.push_back(scaled({x, y, z}, box.half_size));
      }
    }
    mesh.triangles = {{0, 2, 3}, {0, 3, 1}, {4, 5, 7}, {4, 7, 6}, {0, 1, 5}, {0, 5, 4},
                      {2, 6, 7}, {2, 7, 3}, {0, 4, 6}, {0, 6, 2}, {1, 3, 7}, {1, 7, 5}};
    return mesh;
  }

  TriangleMesh operator()(const Capsule& capsule) const {
    std::vector<Ring> rings;
    for (std::uint32_t i = 1; i <= segments / 4; ++i) {
      const double height = capsule.radius * std::sin(angle(segments / 4 - i));
      rings.push_back({capsule.radius * std::sin(angle(i)), -capsule.half_length - height});
    }
    // A sphere's two halves share their equator.
    for (std::size_t i = rings.size() - (capsule.half_length > 0 ? 0 : 1); i-- > 0;) {
      rings.push_back({rings[i].radius, -rings[i].z});
    }
    return revolve(rings, capsule.half_length + capsule.radius);
  }

  TriangleMesh operator()(const Cylinder& cylinder) const {
    const double top = cylinder.half_length;
    return revolve({{cylinder.radius, -top}, {cylinder.radius, top}}, top);
  }

  TriangleMesh operator()(const ConvexHull& hull) const {
    TriangleMesh mesh{hull.vertices, {}};
    for (const ConvexHull::Face& face : hull.faces) {
      triangulate_polygon(hull.vertices, std::span(hull.corners).subspan(face.first, face.count),
                          mesh.triangles);
    }
    return mesh;
  }

  [[nodiscard]] double angle(std::uint32_t i) const { return 2 * std::numbers::pi * i / segments; }

  /// The rings run upward, between poles at z = -pole and z = pole.
  [[nodiscard]] TriangleMesh revolve(const std::vector<Ring>& rings, double pole) const {
    TriangleMesh mesh;
    for (const Ring& ring : rings) {
      for (std::uint32_t i = 0; i < segments; ++i) {
        mesh.vertices.push_back(
            {ring.radius * std::cos(angle(i)), ring.radius * std::sin(angle(i)), ring.z});
      }
    }
    const auto south = static_cast<std::uint32_t>(mesh.vertices.size());
    mesh.vertices.insert(mesh.vertices.end(), {Vec3{0, 0, -pole}, Vec3{0, 0, pole}});
    const std::uint32_t last = south - segments;
    for (std::uint32_t i = 0; i < segments; ++i) {
      const std::uint32_t j = (i + 1) % segments;
      mesh.triangles.push_back({south, j, i});
      for (std::uint32_t low = 0; low < last; low += segments) {
        mesh.triangles.push_back({low + i, low + j, low + segments + j});
        mesh.triangles.push_back({low + i, low + segments + j, low + segments + i});
      }
      mesh.triangles.push_back({south + 1, last + i, last + j});
    }
    return mesh;
  }
};

}  // namespace

TriangleMesh tessellate(const Part& part, int segments) {
  const auto rounded = static_cast<std::uint32_t>((std::max(segments, 4) + 3) / 4 * 4);
  TriangleMesh mesh = std::visit(Tessellator{rounded}, part.geometry);
  for (Vec3& vertex : mesh.vertices) vertex = part.pose * vertex;
  return mesh;
}

TriangleMesh tessellate(const Shape& shape, int segments) {
  TriangleMesh whole;
  for (const Part& part : shape.parts) {
    const TriangleMesh mesh = tessellate(part, segments);
    const auto base = static_cast<std::uint32_t>(whole.vertices.size());
    whole.vertices.insert(whole.vertices.end(), mesh.vertices.begin(), mesh.vertices.end());
    for (const auto& [a, b, c] : mesh.triangles) {
      whole.triangles.push_back({base + a, base + b, base + c});
    }
  }
  return whole;
}

}  // namespace stiction
