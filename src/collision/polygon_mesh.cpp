#include "collision/polygon_mesh.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>
#include <utility>

#include "exec/large_buffers.hpp"
#include "geometry/mesh_edges.hpp"
#include "geometry/polygon.hpp"

namespace stiction {
namespace {

using Fold = PolygonMesh::Fold;

constexpr double coplanar = 1e-9;  // The sine below which two faces are one,
constexpr double level = 1e-6;     // and that below which their edge is no feature.

struct Loop {
  Vec3 normal;
  std::array<std::uint32_t, PolygonMesh::most_corners> vertices{};
  std::uint32_t count = 0;  // Zero once it has joined another.

  [[nodiscard]] Loop starting_at(std::uint32_t vertex) const {
    Loop turned = *this;
    std::uint32_t* const first = turned.vertices.data();
    std::rotate(first, std::find(first, first + count, vertex), first + count);
    return turned;
  }
};

// Joins `other` to `loop` across their edge if that gives a small convex polygon.
bool join(Loop& loop, Loop& other, const HalfEdge& edge, std::span<const Vec3> points) {
  const std::uint32_t size = loop.count + other.count - 2;
  if (size > PolygonMesh::most_corners || norm(loop.normal - other.normal) > coplanar) {
    return false;
  }
  auto joined = loop.starting_at(edge.to).vertices;
  const auto rest = other.starting_at(edge.from).vertices;
  if (joined[loop.count - 1] != edge.from || rest[other.count - 1] != edge.to) {
    return false;
  }
  std::copy_n(rest.begin() + 1, other.count - 2, joined.begin() + loop.count);
  for (std::size_t i = 0; i < size; ++i) {
    const Vec3& corner = points[joined[(i + 1) % size]];
    const Vec3 in = normalized(corner - points[joined[i]]);
    const Vec3 out = normalized(points[joined[(i + 2) % size]] - corner);
    if (dot(cross(in, out), loop.normal) < (dot(in, out) > 0 ? -coplanar : coplanar)) {
      return false;
    }
  }
  loop.vertices = joined;
  loop.count = size;
  other.count = 0;
  return true;
}

// Long edges go first, so that the halves of a quadrilateral find each other.
std::vector<Loop> merge_triangles(std::span<const Vec3> points,
                                  std::span<const IndexTriangle> triangles) {
  std::vector<Loop> loops;
  reserve_large(loops, triangles.size());
  for (const IndexTriangle& triangle : triangles) {
    loops.push_back({normalized(vector_area(points, triangle), {}),
                     {triangle[0], triangle[1], triangle[2]},
                     3});
  }
  std::vector<std::pair<HalfEdge, std::uint32_t>> seams;
  for_each_edge(triangles, [&](std::span<const HalfEdge> sides) {
    if (sides.size() == 2 &&
        norm(loops[sides[0].triangle].normal - loops[sides[1].triangle].normal) <= coplanar) {
      seams.emplace_back(sides[0], sides[1].triangle);
    }
  });
  const auto length = [&](const HalfEdge& edge) {
    return norm(points[edge.to] - points[edge.from]);
  };
  std::stable_sort(seams.begin(), seams.end(),
                   [&](const auto& a, const auto& b) { return length(a.first) > length(b.first); });
  std::vector<std::uint32_t> joined_to(loops.size());
  std::iota(joined_to.begin(), joined_to.end(), 0U);
  const auto root = [&joined_to](std::uint32_t loop) {
    while (joined_to[loop] != loop) {
      loop = joined_to[loop];
    }
    return loop;
  };
  for (const auto& [edge, neighbour] : seams) {
    const std::uint32_t a = root(edge.triangle);
    const std::uint32_t b = root(neighbour);
    if (a != b && join(loops[a], loops[b], edge, points)) {
      joined_to[b] = a;
    }
  }
  std::erase_if(loops, [](const Loop& loop) { return loop.count == 0 || loop.normal == Vec3{}; });
  return loops;
}

void add_polygon(PolygonMesh& mesh, const Loop& loop, std::span<const Vec3> points) {
  PolygonMesh::Polygon polygon{.normal = loop.normal,
                               .first = static_cast<std::uint32_t>(mesh.corners.size()),
                               .count = loop.count};
  for (std::size_t i = 0; i < polygon.count; ++i) {
    const Vec3& corner = points[loop.vertices[i]];
    const Vec3 ahead = points[loop.vertices[(i + 1) % polygon.count]] - corner;
    const Vec3 behind = points[loop.vertices[(i + polygon.count - 1) % polygon.count]] - corner;
    const Vec3 inward = normalized(cross(loop.normal, ahead));
    mesh.corners.push_back(corner);
    mesh.sides.push_back({.inward = inward, .wing = inward, .vertex = loop.vertices[i]});
    polygon.center += corner / polygon.count;
    if (mesh.solid) {  // Weighting by angle keeps it outward (Baerentzen and Aanaes).
      mesh.vertices[loop.vertices[i]].outward +=
          loop.normal * std::atan2(norm(cross(ahead, behind)), dot(ahead, behind));
    }
  }
  polygon.offset = dot(loop.normal, points[loop.vertices[0]]);
  for (const Vec3& corner : mesh.corners_of(polygon)) {
    polygon.radius = std::max(polygon.radius, norm(corner - polygon.center));
  }
  mesh.polygons.push_back(polygon);
}

void add_polygons(PolygonMesh& mesh, std::span<const Loop> loops, std::span<const Vec3> points) {
  std::size_t sides = 0;
  for (const Loop& loop : loops) {
    sides += loop.count;
  }
  reserve_large(mesh.polygons, loops.size());
  reserve_large(mesh.corners, sides);
  reserve_large(mesh.sides, sides);
  for (const Loop& loop : loops) {
    add_polygon(mesh, loop, points);
  }
}

struct SideOf {
  std::uint64_t edge = 0;
  std::uint32_t polygon = 0;
  std::uint32_t side = 0;
};

void link(PolygonMesh& mesh, const SideOf& own, const SideOf& other) {
  PolygonMesh::Side& side = mesh.sides[own.side];
  side.wing = mesh.sides[other.side].inward;
  side.width = dot(side.wing, mesh.polygons[other.polygon].center - mesh.corners[own.side]);
  const double rise = dot(mesh.polygons[own.polygon].normal, side.wing);
  side.fold = std::abs(rise) <= level && dot(side.inward, side.wing) < 0 ? Fold::flat
              : rise > 0                                                 ? Fold::valley
                                                                         : Fold::ridge;
}

// Each vertex gets room for the edges that leave it.
void make_room_for_spokes(PolygonMesh& mesh, std::span<const SideOf> users) {
  for (std::size_t i = 0; i < users.size(); ++i) {
    if (i == 0 || users[i].edge != users[i - 1].edge) {
      ++mesh.vertices[users[i].edge >> 32U].spoke_count;
      ++mesh.vertices[static_cast<std::uint32_t>(users[i].edge)].spoke_count;
    }
  }
  std::uint32_t total = 0;
  for (PolygonMesh::Vertex& vertex : mesh.vertices) {
    vertex.first_spoke = total;
    total += std::exchange(vertex.spoke_count, 0);
  }
  mesh.spokes = large_vector<Vec3>(total);
}

void add_spoke(PolygonMesh& mesh, std::uint32_t index, const Vec3& direction) {
  PolygonMesh::Vertex& vertex = mesh.vertices[index];
  mesh.spokes[vertex.first_spoke + vertex.spoke_count++] = direction;
  vertex.outward -= mesh.solid ? Vec3{} : direction;
}

// `users` are the sides along one edge.
void add_edge(PolygonMesh& mesh, std::span<const SideOf> users) {
  PolygonMesh::Side& side = mesh.sides[users[0].side];
  if (users.size() == 2) {
    link(mesh, users[0], users[1]);
    link(mesh, users[1], users[0]);
  }
  mesh.closed = mesh.closed && users.size() == 2;
  const bool sharp = side.fold != Fold::flat && (side.fold != Fold::valley || !mesh.solid);
  for (const SideOf& user : users) {
    mesh.sides[user.side].sharp = sharp;
  }
  side.owns_edge = sharp;
  const std::uint32_t end = mesh.polygons[users[0].polygon].next(users[0].side);
  const Vec3 direction = normalized(mesh.corners[end] - mesh.corners[users[0].side]);
  add_spoke(mesh, side.vertex, direction);
  add_spoke(mesh, mesh.sides[end].vertex, -direction);
  for (const std::uint32_t index : {side.vertex, mesh.sides[end].vertex}) {
    PolygonMesh::Vertex& vertex = mesh.vertices[index];
    vertex.sharp_edges += sharp ? 1 : 0;
    vertex.tip = vertex.tip || vertex.sharp_edges >= 3 || side.fold == Fold::rim;
  }
}

void link_polygons(PolygonMesh& mesh) {
  std::vector<SideOf> users;
  reserve_large(users, mesh.sides.size());
  for (std::uint32_t p = 0; p < mesh.polygons.size(); ++p) {
    const PolygonMesh::Polygon& polygon = mesh.polygons[p];
    for (std::uint32_t i = polygon.first; i < polygon.end(); ++i) {
      const HalfEdge edge{mesh.sides[i].vertex, mesh.sides[polygon.next(i)].vertex};
      users.push_back({edge.key(), p, i});
    }
  }
  bucket_sort(
      users, [](const SideOf& user) { return user.edge >> 32U; },
      [](const SideOf& a, const SideOf& b) { return a.edge < b.edge; });
  make_room_for_spokes(mesh, users);
  for (auto first = users.begin(); first != users.end();) {
    const auto last = std::find_if(first, users.end(),
                                   [&](const SideOf& user) { return user.edge != first->edge; });
    add_edge(mesh, {first, last});
    first = last;
  }
}

// Such a normal is a blend of those of the faces that meet there.
void measure_spreads(PolygonMesh& mesh) {
  std::vector<std::uint32_t> owner(mesh.vertices.size());
  for (std::uint32_t p = 0; p < mesh.polygons.size(); ++p) {
    for (const PolygonMesh::Side& side :
         std::span(mesh.sides).subspan(mesh.polygons[p].first, mesh.polygons[p].count)) {
      owner[side.vertex] = side.owns_tip ? p : owner[side.vertex];
    }
  }
  const auto widen = [&mesh](PolygonMesh::Polygon& polygon, const Vec3& normal) {
    const double cosine = std::min(1.0, dot(polygon.normal, normal));
    polygon.spread = std::max(polygon.spread,
                              mesh.solid && cosine > -1e-9 ? std::acos(cosine) : std::numbers::pi);
  };
  for (PolygonMesh::Polygon& polygon : mesh.polygons) {
    for (const PolygonMesh::Side& side :
         std::span(mesh.sides).subspan(polygon.first, polygon.count)) {
      widen(polygon,
            side.owns_edge ? PolygonMesh::normal_beyond(side, polygon.normal) : polygon.normal);
      if (mesh.vertices[side.vertex].tip) {
        widen(mesh.polygons[owner[side.vertex]],
              side.fold == Fold::rim ? -polygon.normal : polygon.normal);
      }
    }
  }
}

}  // namespace

PolygonMesh::PolygonMesh(const Surface& surface, const Pose& pose)
    : solid(surface.solid), vertices(large_vector<Vertex>(surface.mesh.vertices.size())) {
  std::vector<Vec3> points;
  reserve_large(points, vertices.size());
  for (const Vec3& vertex : surface.mesh.vertices) {
    points.push_back(pose * vertex);
  }
  add_polygons(*this, merge_triangles(points, surface.mesh.triangles), points);
  link_polygons(*this);

  std::vector<bool> owned(vertices.size());
  for (Side& side : sides) {
    side.owns_tip = vertices[side.vertex].tip && !owned[side.vertex];
    if (side.owns_tip) {
      owned[side.vertex] = true;
      tips.push_back(points[side.vertex]);
    }
  }
  measure_spreads(*this);
  std::vector<Aabb> boxes;
  reserve_large(boxes, polygons.size());
  for (const Polygon& polygon : polygons) {
    boxes.push_back(bounds_of(corners_of(polygon)));
    bounds.include(boxes.back());
  }
  tree.build(boxes);
}

}  // namespace stiction
