#include "model/meshing/skin.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "math/mat3.hpp"
#include "model/meshing/surface_probe.hpp"

namespace stiction {
namespace {

/// Halves each edge that is too long, in every triangle that has it, so no crack opens.
void split_long_edges(TriangleMesh& mesh, double longest) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, std::uint32_t> middles;
  const auto length = [&](const IndexTriangle& t, std::size_t side) {
    return norm(mesh.vertices[t[side]] - mesh.vertices[t[(side + 1) % 3]]);
  };
  for (std::size_t index = 0; index < mesh.triangles.size();) {
    IndexTriangle t = mesh.triangles[index];
    const std::array lengths{length(t, 0), length(t, 1), length(t, 2)};
    const auto* const side = std::max_element(lengths.begin(), lengths.end());
    if (*side <= longest) {
      ++index;
      continue;
    }
    std::rotate(t.begin(), t.begin() + (side - lengths.begin()), t.end());
    const auto [middle, fresh] = middles.try_emplace(std::minmax(t[0], t[1]), mesh.vertices.size());
    if (fresh) mesh.vertices.push_back((mesh.vertices[t[0]] + mesh.vertices[t[1]]) * 0.5);
    mesh.triangles[index] = {t[0], middle->second, t[2]};
    mesh.triangles.push_back({middle->second, t[1], t[2]});
  }
}

std::array<double, 4> weights_in(const TetMesh& mesh, std::uint32_t tetrahedron,
                                 const Vec3& point) {
  const auto corner = [&](std::size_t i) { return mesh.vertices[mesh.tetrahedra[tetrahedron][i]]; };
  const Mat3 edges{corner(1) - corner(0), corner(2) - corner(0), corner(3) - corner(0)};
  const Vec3 w = inverse(edges).transposed_times(point - corner(0));
  return {1 - w.x - w.y - w.z, w.x, w.y, w.z};
}

}  // namespace

Skin embed_skin(const TetMesh& mesh, TriangleMesh surface) {
  // The side of a cube of twelve tetrahedra.
  const double cell = std::cbrt(12 * total_volume(mesh.vertices, mesh.tetrahedra) /
                                static_cast<double>(mesh.tetrahedra.size()));
  split_long_edges(surface,
                   std::max(1.5 * cell, largest(bounds_of(surface.vertices).size()) / 200));
  const Bvh tree = tree_of_cells(mesh.vertices, mesh.tetrahedra);
  Skin skin{{}, std::move(surface.triangles)};
  for (const Vec3& point : surface.vertices) {
    // The sum of the weights' sizes is 1 inside, and outside it is how much motion is magnified.
    double least = infinity;
    SkinVertex& best = skin.vertices.emplace_back();
    for (double reach = cell / 2; least == infinity; reach *= 2) {
      tree.query(Aabb{point, point}.grown(reach), [&](std::uint32_t tetrahedron) {
        const std::array<double, 4> w = weights_in(mesh, tetrahedron, point);
        const double gain = std::abs(w[0]) + std::abs(w[1]) + std::abs(w[2]) + std::abs(w[3]);
        if (gain < least) best = {w, tetrahedron};
        least = std::min(least, gain);
      });
    }
  }
  return skin;
}

}  // namespace stiction
