#include "geometry/flatten.hpp"

#include <algorithm>
#include <cmath>

#include "base/disjoint_sets.hpp"
#include "geometry/mesh_edges.hpp"
#include "geometry/polygon.hpp"

namespace stiction {
namespace {

constexpr double widest_fold = 3e-3;  // rad
constexpr double flat_share = 1e-12;  // Of the mesh's size.

struct FlatFace {
  Vec3 normal;
  Vec3 center;
  std::vector<std::uint32_t> vertices;

  [[nodiscard]] double height(const Vec3& point) const { return dot(normal, point - center); }
};

/// For each triangle, one that stands for all those that slight folds join it to.
std::vector<std::uint32_t> face_labels(const TriangleMesh& mesh) {
  DisjointSets faces(mesh.triangles.size());
  const auto normal = [&](const HalfEdge& side) {
    return normalized(vector_area(mesh.vertices, mesh.triangles[side.triangle]), {});
  };
  for_each_edge(mesh.triangles, [&](std::span<const HalfEdge> sides) {
    if (sides.size() == 2 && norm(normal(sides[0]) - normal(sides[1])) < widest_fold)
      faces.merge(sides[0].triangle, sides[1].triangle);
  });
  std::vector<std::uint32_t> labels(mesh.triangles.size());
  for (std::uint32_t at = 0; at < labels.size(); ++at) labels[at] = faces.root(at);
  return labels;
}

/// The planes depend on the outlines alone, so two blocks that share a face still do.
std::vector<FlatFace> faces_of_several_triangles(const TriangleMesh& mesh) {
  std::vector<FlatFace> faces(mesh.triangles.size());
  const std::vector<std::uint32_t> labels = face_labels(mesh);
  for (std::size_t at = 0; at < labels.size(); ++at) {
    FlatFace& face = faces[labels[at]];
    face.normal += vector_area(mesh.vertices, mesh.triangles[at]);
    face.vertices.insert(face.vertices.end(), mesh.triangles[at].begin(), mesh.triangles[at].end());
  }
  std::erase_if(faces, [](const FlatFace& face) { return face.vertices.size() <= 3; });
  for (FlatFace& face : faces) {
    std::vector<std::uint32_t>& own = face.vertices;
    std::sort(own.begin(), own.end());
    own.erase(std::unique(own.begin(), own.end()), own.end());
    face.normal = normalized(face.normal, {});
    for (const std::uint32_t vertex : own)
      face.center += mesh.vertices[vertex] / static_cast<double>(own.size());
  }
  return faces;
}

double largest_warp(const std::vector<FlatFace>& faces, const std::vector<Vec3>& points) {
  double warp = 0;
  for (const FlatFace& face : faces) {
    for (const std::uint32_t vertex : face.vertices)
      warp = std::max(warp, std::abs(face.height(points[vertex])));
  }
  return warp;
}

}  // namespace

std::optional<std::vector<Vec3>> flatten_faces(const TriangleMesh& mesh, double most_move) {
  const std::vector<FlatFace> faces = faces_of_several_triangles(mesh);
  const double flat = flat_share * norm(bounds_of(mesh.vertices).size());
  if (largest_warp(faces, mesh.vertices) <= flat) return std::nullopt;

  // A vertex goes to each of its planes in turn, along those that it has reached.
  std::vector<Vec3> points = mesh.vertices;
  std::vector<std::vector<Vec3>> fixed(points.size());
  for (const FlatFace& face : faces) {
    for (const std::uint32_t vertex : face.vertices) {
      Vec3 way = face.normal;
      for (const Vec3& axis : fixed[vertex]) way -= axis * dot(axis, way);
      if (norm(way) < widest_fold) continue;
      points[vertex] -= way * (face.height(points[vertex]) / norm_squared(way));
      fixed[vertex].push_back(normalized(way));
      if (norm(points[vertex] - mesh.vertices[vertex]) > most_move) return std::nullopt;
    }
  }
  if (largest_warp(faces, points) > flat) return std::nullopt;
  return points;
}

}  // namespace stiction
