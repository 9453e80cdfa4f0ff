#include "geometry/repair.hpp"

#include <algorithm>
#include <map>

#include "geometry/mesh_cleanup.hpp"
#include "geometry/mesh_edges.hpp"
#include "geometry/shells.hpp"

namespace stiction {
namespace {

// Shares of the mesh's area. A cup or a funnel drawn as a sheet has openings larger than these.
constexpr double crack_share = 1e-6;
constexpr double hole_share = 0.05;
constexpr double lost_triangle_share = 0.15;

using Loop = std::vector<std::uint32_t>;

/// Loops that visit no vertex twice, running against the shell's edges as a cap must.
std::vector<Loop> trace_holes(const std::vector<HalfEdge>& sides) {
  std::multimap<std::uint32_t, std::uint32_t> onward;
  for (const HalfEdge& side : sides) onward.emplace(side.to, side.from);
  std::vector<Loop> loops;
  Loop path;
  std::map<std::uint32_t, std::size_t> place;
  while (!onward.empty()) {
    const auto step = path.empty() ? onward.begin() : onward.find(path.back());
    if (path.empty()) {
      path.push_back(step->first);
      place[step->first] = 0;
    }
    const std::uint32_t next = step->second;
    onward.erase(step);
    const auto [seen, fresh] = place.try_emplace(next, path.size());
    if (fresh) {
      path.push_back(next);
      continue;
    }
    const std::size_t start = seen->second;
    loops.emplace_back(path.begin() + static_cast<std::ptrdiff_t>(start), path.end());
    for (const std::size_t keep = start == 0 ? 0 : start + 1; path.size() > keep; path.pop_back()) {
      place.erase(path.back());
    }
  }
  return loops;
}

double area_of(std::span<const Vec3> vertices, std::span<const IndexTriangle> triangles) {
  double area = 0;
  for (const IndexTriangle& triangle : triangles) area += norm(vector_area(vertices, triangle));
  return area;
}

/// Closes every hole, and returns whether they were small enough for that to be right.
bool cap_holes(const TriangleMesh& mesh, Holes holes, std::vector<Shell>& shells,
               RepairedMesh& result) {
  const double area = area_of(mesh.vertices, mesh.triangles);
  const double most = area * (holes == Holes::cap ? lost_triangle_share : crack_share);
  double capped = 0;
  double capped_polygons = 0;
  for (Shell& shell : shells) {
    const std::vector<HalfEdge> sides = unmatched_sides(shell);
    for (const HalfEdge& side : sides) {
      result.open_edges.push_back({mesh.vertices[side.from], mesh.vertices[side.to]});
    }
    for (const Loop& loop : trace_holes(sides)) {
      // A lower bound spares triangulating the long rim of a sheet.
      if (capped + norm(vector_area(mesh.vertices, loop)) > most) capped = infinity;
      if (capped > most) break;
      const std::size_t before = shell.size();
      triangulate_polygon(mesh.vertices, loop, shell);
      const double cap = area_of(mesh.vertices, std::span(shell).subspan(before));
      capped += cap;
      if (loop.size() > 3) capped_polygons += cap;
      if (cap > crack_share * area) ++result.capped_holes;
    }
  }
  return capped <= most && capped_polygons <= hole_share * area;
}

/// How many of the given triangles appear in `now` the other way round.
std::size_t count_turned(std::vector<IndexTriangle> given, std::vector<IndexTriangle> now) {
  for (IndexTriangle& t : given) t = lowest_first({t[0], t[2], t[1]});
  for (IndexTriangle& t : now) t = lowest_first(t);
  for (std::vector<IndexTriangle>* list : {&given, &now})
    bucket_sort(
        *list, [](const IndexTriangle& t) { return t[0]; }, std::less<>());
  std::size_t count = 0;
  auto next = given.begin();
  for (const IndexTriangle& t : now) {
    while (next != given.end() && *next < t) ++next;
    if (next != given.end() && *next == t) ++count;
  }
  return count;
}

RepairedMesh repair_welded(TriangleMesh mesh, Repeats repeats, Holes holes) {
  RepairedMesh result;
  result.repeated_triangles = drop_repeated_triangles(mesh, repeats);
  std::vector<Shell> shells = split_into_shells(mesh);
  std::vector<Shell> closed = shells;
  if (cap_holes(mesh, holes, closed, result)) {
    const std::size_t count = closed.size();
    orient_shells(mesh.vertices, closed);
    // Where openings are kept, so is a flat piece with no inside.
    result.surface.solid = !closed.empty() && (holes == Holes::cap || closed.size() == count);
  }
  std::vector<IndexTriangle> triangles;
  for (const Shell& shell : result.surface.solid ? closed : shells) {
    triangles.insert(triangles.end(), shell.begin(), shell.end());
  }
  std::swap(mesh.triangles, triangles);
  if (result.surface.solid) {
    result.turned_triangles = count_turned(std::move(triangles), mesh.triangles);
  } else {
    result.capped_holes = 0;
  }
  dissolve_slivers(mesh);
  if (!result.open_edges.empty()) drop_repeated_triangles(mesh, Repeats::cancel);
  drop_unused_vertices(mesh);
  result.surface.mesh = std::move(mesh);
  return result;
}

}  // namespace

RepairedMesh repair_mesh(TriangleMesh mesh, Holes holes) {
  weld_vertices(mesh);
  RepairedMesh result = repair_welded(mesh, Repeats::keep_one, holes);
  if (result.repeated_triangles > 0 && !result.open_edges.empty()) {
    RepairedMesh merged = repair_welded(std::move(mesh), Repeats::cancel, holes);
    if (merged.surface.solid && merged.open_edges.empty()) return merged;
  }
  return result;
}

}  // namespace stiction
