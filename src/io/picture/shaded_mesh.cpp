#include "io/picture/shaded_mesh.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace stiction::picture {
namespace {

/// Faces at a vertex share its normal while they lie within 28 degrees of their mean.
constexpr double least_smooth_cosine = 0.883;

constexpr std::uint32_t none = ~0U;

}  // namespace

ShadedMesh shaded(const TriangleMesh& mesh) {
  ShadedMesh result;
  // For each vertex, a chain of its copies in the result.
  std::vector<std::uint32_t> first_copy(mesh.vertices.size(), none);
  std::vector<std::uint32_t> next_copy;
  for (const auto& corners : mesh.triangles) {
    auto& copies = result.triangles.emplace_back();
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3& point = mesh.vertices[corners[corner]];
      const Vec3 out = mesh.vertices[corners[(corner + 1) % 3]] - point;
      const Vec3 back = mesh.vertices[corners[(corner + 2) % 3]] - point;
      const Vec3 normal = normalized(cross(out, back));
      std::uint32_t copy = first_copy[corners[corner]];
      while (copy != none && dot(normalized(result.normals[copy]), normal) < least_smooth_cosine) {
        copy = next_copy[copy];
      }
      if (copy == none) {
        copy = static_cast<std::uint32_t>(result.vertices.size());
        result.vertices.push_back(point);
        result.sources.push_back(corners[corner]);
        result.normals.push_back(normal * 1e-9);
        next_copy.push_back(first_copy[corners[corner]]);
        first_copy[corners[corner]] = copy;
        result.bounds.include(point);
        result.reach = std::max(result.reach, norm(point));
      }
      // Weighing by angle makes the normal independent of how polygons were cut into triangles.
      result.normals[copy] += normal * std::atan2(norm(cross(out, back)), dot(out, back));
      copies.at(corner) = copy;
    }
  }
  for (Vec3& normal : result.normals) normal = normalized(normal);
  return result;
}

ShadedMesh shaded(const RecordedShape& shape, const DeformedBody& body, const Vec3& center,
                  Colouring colouring) {
  // Creases are those at rest, so a bend stays smooth and every frame has the same vertices.
  ShadedMesh result = shaded(shape.mesh);
  const std::vector<Vec3> points = surface_points(shape, body);
  result.bounds = {};
  result.reach = 0;
  for (std::size_t i = 0; i < result.vertices.size(); ++i) {
    result.vertices[i] = points[result.sources[i]] - center;
    result.normals[i] = {};
    result.bounds.include(result.vertices[i]);
    result.reach = std::max(result.reach, norm(result.vertices[i]));
  }
  for (const IndexTriangle& triangle : result.triangles) {
    const Vec3 area = vector_area(result.vertices, triangle);
    for (const std::uint32_t corner : triangle) result.normals[corner] += area;
  }
  for (Vec3& normal : result.normals) normal = normalized(normal);
  if (varies_over_surface(colouring)) {
    const std::vector<float> values = surface_values(shape, body, colouring);
    for (const std::uint32_t source : result.sources) result.values.push_back(values[source]);
  }
  return result;
}

}  // namespace stiction::picture
