#include "dynamics/deformable/body_surface.hpp"

#include <algorithm>
#include <variant>

#include "geometry/mesh_edges.hpp"
#include "geometry/polygon.hpp"
#include "geometry/solid_mesh.hpp"
#include "geometry/tessellate.hpp"
#include "model/animation.hpp"

namespace stiction {
namespace {

constexpr double offset_over_edge = 1e-2;    ///< For bodies that deform.
constexpr double offset_over_radius = 1e-2;  ///< For spheres and capsules.
constexpr double offset_over_extent = 1e-3;  ///< For the others.
constexpr double shrink_over_offset = 0.02;
constexpr double core_over_radius = 0.8;

/// Fills in the points and edges of the triangles.
FeatureSurface features_of(std::span<const IndexTriangle> triangles) {
  FeatureSurface features;
  features.triangles.assign(triangles.begin(), triangles.end());
  for_each_edge(triangles, [&](std::span<const HalfEdge> sides) {
    const auto [low, high] = std::minmax(sides[0].from, sides[0].to);
    if (low != high) features.edges.push_back({low, high});
  });
  std::vector<std::uint32_t>& points = features.points;
  for (const IndexTriangle& corners : triangles) {
    points.insert(points.end(), corners.begin(), corners.end());
  }
  std::sort(points.begin(), points.end());
  points.erase(std::unique(points.begin(), points.end()), points.end());
  return features;
}

/// The depth is far less than any of a vertex's edges, so that no triangle turns over.
std::vector<Vec3> shrinks_of(const FeatureSurface& features, std::span<const Vec3> positions,
                             double offset) {
  std::vector<double> depths(positions.size(), shrink_over_offset * offset);
  for (const auto& [a, b] : features.edges) {
    const double most = 1e-3 * norm(positions[a] - positions[b]);
    for (const std::uint32_t end : {a, b}) depths[end] = std::min(depths[end], most);
  }
  std::vector<Vec3> shrinks = inward_moves(positions, features.triangles);
  for (std::size_t i = 0; i < shrinks.size(); ++i) shrinks[i] *= depths[i];
  return shrinks;
}

/// A sheet's thin direction does not count.
double smallest_extent(const TriangleMesh& mesh, bool solid) {
  const Vec3 size = bounds_of(mesh.vertices).size();
  double smallest = largest(size);
  for (const double extent : {size.x, size.y, size.z}) {
    if (extent > (solid ? 0 : 1e-2 * largest(size))) smallest = std::min(smallest, extent);
  }
  return smallest;
}

/// In the part's own frame.
struct PartSurface {
  std::optional<double> offset;
  double plane_offset = 0;

  BodySurface operator()(const Sphere& sphere) const { return rounded({{}}, sphere.radius); }

  BodySurface operator()(const Capsule& capsule) const {
    if (capsule.half_length == 0) return rounded({{}}, capsule.radius);
    return rounded({{0, 0, -capsule.half_length}, {0, 0, capsule.half_length}}, capsule.radius);
  }

  BodySurface operator()(const Plane& plane) const {
    const SurfaceVertex vertex{.offset = offset.value_or(plane_offset), .rigid = true};
    const Vec3 shrink = plane.normal * (-shrink_over_offset * vertex.offset);
    return {
        {.vertices = {vertex, vertex}, .planes = {{0, 1}}}, {{}, plane.normal}, {shrink, shrink}};
  }

  BodySurface operator()(const Surface& surface) const {
    return faceted(surface.mesh, surface.solid);
  }

  template <class Solid>
  BodySurface operator()(const Solid& solid) const {
    return faceted(tessellate(Part{solid, {}}), true);
  }

  [[nodiscard]] BodySurface rounded(const std::vector<Vec3>& axis, double radius) const {
    const auto last = static_cast<std::uint32_t>(axis.size() - 1);
    BodySurface body{features_of(std::array<IndexTriangle, 1>{{{0, last, last}}}), axis};
    body.features.vertices.assign(axis.size(),
                                  {.radius = radius,
                                   .core = core_over_radius * radius,
                                   .offset = offset.value_or(offset_over_radius * radius),
                                   .rigid = true});
    body.shrinks.resize(axis.size());
    return body;
  }

  [[nodiscard]] BodySurface faceted(const TriangleMesh& mesh, bool solid) const {
    const double own = offset.value_or(offset_over_extent * smallest_extent(mesh, solid));
    BodySurface body{features_of(mesh.triangles), mesh.vertices};
    body.features.vertices.assign(mesh.vertices.size(), {.offset = own, .rigid = true});
    if (solid) body.shrinks = shrinks_of(body.features, mesh.vertices, own);
    body.shrinks.resize(mesh.vertices.size());
    return body;
  }
};

template <class Item>
FeatureRun run_after(const std::vector<Item>& before, const std::vector<Item>& added) {
  return {static_cast<std::uint32_t>(before.size()), static_cast<std::uint32_t>(added.size())};
}

}  // namespace

BodySurface shape_surface(const Shape& shape, std::optional<double> offset, double plane_offset) {
  BodySurface whole;
  for (const Part& part : shape.parts) {
    const BodySurface own = std::visit(PartSurface{offset, plane_offset}, part.geometry);
    append_features(own.features, whole.features);
    for (const Vec3& point : own.local_points) whole.local_points.push_back(part.pose * point);
    for (const Vec3& shrink : own.shrinks) whole.shrinks.push_back(part.pose.rotation * shrink);
  }
  return whole;
}

BodySurface soft_surface(const SoftBody& soft, std::span<const Vec3> positions,
                         std::optional<double> offset) {
  BodySurface body{features_of(soft.triangles)};
  double lengths = 0;
  for (const auto& [a, b] : body.features.edges) lengths += norm(soft.rest[a] - soft.rest[b]);
  const double own =
      offset.value_or(offset_over_edge * lengths / static_cast<double>(body.features.edges.size()));
  body.features.vertices.assign(
      soft.rest.size(), {.radius = soft.is_cloth() ? soft.thickness / 2 : 0, .offset = own});
  if (is_solid(soft)) body.shrinks = shrinks_of(body.features, positions, own);
  body.shrinks.resize(soft.rest.size());
  return body;
}

BodyFeatures append_features(const FeatureSurface& part, FeatureSurface& whole) {
  const BodyFeatures runs{
      run_after(whole.vertices, part.vertices), run_after(whole.edges, part.edges),
      run_after(whole.triangles, part.triangles), run_after(whole.planes, part.planes)};
  const std::uint32_t base = runs.vertices.first;
  whole.vertices.insert(whole.vertices.end(), part.vertices.begin(), part.vertices.end());
  for (const std::uint32_t point : part.points) whole.points.push_back(base + point);
  for (const auto& [a, b] : part.edges) whole.edges.push_back({base + a, base + b});
  for (const auto& [a, b, c] : part.triangles) {
    whole.triangles.push_back({base + a, base + b, base + c});
  }
  for (const auto& [origin, tip] : part.planes) whole.planes.push_back({base + origin, base + tip});
  return runs;
}

}  // namespace stiction
