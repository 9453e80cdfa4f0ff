#include "geometry/shells.hpp"

#include <algorithm>
#include <cmath>

#include "base/disjoint_sets.hpp"
#include "exec/large_buffers.hpp"
#include "geometry/mesh_edges.hpp"
#include "geometry/solid_mesh.hpp"

namespace stiction {
namespace {

constexpr std::uint32_t none = ~0U;

void turn_over(Shell& shell) {
  for (IndexTriangle& triangle : shell) std::swap(triangle[1], triangle[2]);
}

struct Neighbour {
  std::uint32_t triangle = none;
  bool opposed = false;  ///< The two are wound against each other.
};

/// Across the edges that exactly two triangles share.
std::vector<std::array<Neighbour, 3>> find_neighbours(const TriangleMesh& mesh) {
  auto neighbours = large_vector<std::array<Neighbour, 3>>(mesh.triangles.size());
  std::vector<std::uint8_t> found(mesh.triangles.size());
  for_each_edge(mesh.triangles, [&](std::span<const HalfEdge> sides) {
    if (sides.size() != 2) return;
    for (const std::size_t i : {0U, 1U}) {
      const std::uint32_t triangle = sides[i].triangle;
      neighbours[triangle][found[triangle]++] = {sides[1 - i].triangle,
                                                 sides[0].from == sides[1].from};
    }
  });
  return neighbours;
}

/// Pieces that end at open edges, and at edges with more than two triangles. Each keeps the order
/// of the file, in which neighbours lie close in memory.
std::vector<Shell> wind_patches(const TriangleMesh& mesh) {
  const auto neighbours = find_neighbours(mesh);
  std::vector<Shell> patches;
  std::vector<std::uint32_t> patch_of(mesh.triangles.size(), none);
  std::vector<bool> opposed(mesh.triangles.size());  // To the first of its patch.
  std::vector<std::uint32_t> reached;
  for (std::uint32_t seed = 0; seed < mesh.triangles.size(); ++seed) {
    if (patch_of[seed] != none) continue;
    patch_of[seed] = static_cast<std::uint32_t>(patches.size());
    reached.assign(1, seed);
    for (std::size_t at = 0; at < reached.size(); ++at) {
      for (const Neighbour& next : neighbours[reached[at]]) {
        if (next.triangle == none || patch_of[next.triangle] != none) continue;
        patch_of[next.triangle] = patch_of[seed];
        opposed[next.triangle] = next.opposed != opposed[reached[at]];
        reached.push_back(next.triangle);
      }
    }
    patches.emplace_back().reserve(reached.size());
  }
  std::vector<double> areas_as_given(patches.size());
  for (std::size_t at = 0; at < mesh.triangles.size(); ++at) {
    IndexTriangle& triangle = patches[patch_of[at]].emplace_back(mesh.triangles[at]);
    if (opposed[at]) std::swap(triangle[1], triangle[2]);
    areas_as_given[patch_of[at]] +=
        norm(vector_area(mesh.vertices, triangle)) * (opposed[at] ? -1 : 1);
  }
  for (std::size_t patch = 0; patch < patches.size(); ++patch) {
    if (areas_as_given[patch] < 0) turn_over(patches[patch]);
  }
  return patches;
}

struct Solid {
  Shell shell;
  Aabb box;
  double volume = 0;  ///< Negative if the shell faces inward.
};

Solid measure(std::span<const Vec3> vertices, Shell shell) {
  Solid solid{std::move(shell), {}};
  const Vec3 apex = vertices[solid.shell[0][0]];
  for (const IndexTriangle& triangle : solid.shell) {
    for (const std::uint32_t corner : triangle) solid.box.include(vertices[corner]);
    solid.volume += dot(vertices[triangle[0]] - apex, vector_area(vertices, triangle)) / 3;
  }
  return solid;
}

/// Shells that cross are not nested, so a spread of the inner one's vertices is tried.
bool encloses(std::span<const Vec3> vertices, const Solid& outer, const Solid& inner) {
  const Aabb room = outer.box.grown(-1e-9 * largest(outer.box.size()));
  if (!room.contains(inner.box.low) || !room.contains(inner.box.high)) return false;
  const std::size_t stride = inner.shell.size() / 16 + 1;
  for (std::size_t i = 0; i < inner.shell.size(); i += stride) {
    const Vec3& point = vertices[inner.shell[i][i % 3]];
    if (std::abs(winding_number(vertices, outer.shell, point)) < 0.75) return false;
  }
  return true;
}

/// A solid at the middle of a run of others, which it splits in two.
struct Branch {
  const Solid* solid = nullptr;
  Aabb box;  ///< Of the whole run.
};

void arrange(std::span<Branch> run) {  // NOLINT(misc-no-recursion)
  if (run.empty()) return;
  Aabb box;
  Aabb centers;
  for (const Branch& branch : run) {
    box.include(branch.solid->box);
    centers.include(branch.solid->box.center());
  }
  const int axis = largest_axis(centers.size());
  const std::size_t half = run.size() / 2;
  std::nth_element(run.begin(), run.begin() + static_cast<std::ptrdiff_t>(half), run.end(),
                   [axis](const Branch& a, const Branch& b) {
                     return a.solid->box.center()[axis] < b.solid->box.center()[axis];
                   });
  run[half].box = box;
  arrange(run.first(half));
  arrange(run.subspan(half + 1));
}

// NOLINTNEXTLINE(misc-no-recursion)
std::size_t count_enclosing(std::span<const Vec3> vertices, std::span<const Branch> run,
                            const Solid& inner) {
  if (run.empty()) return 0;
  const std::size_t half = run.size() / 2;
  if (!run[half].box.contains(inner.box.low) || !run[half].box.contains(inner.box.high)) return 0;
  const Solid& outer = *run[half].solid;
  return (&outer != &inner && encloses(vertices, outer, inner) ? 1 : 0) +
         count_enclosing(vertices, run.first(half), inner) +
         count_enclosing(vertices, run.subspan(half + 1), inner);
}

}  // namespace

std::vector<Shell> split_into_shells(const TriangleMesh& mesh) {
  std::vector<Shell> patches = wind_patches(mesh);
  if (patches.size() < 2) return patches;

  // Patches that are open along the same edge belong together, as where two solids share a face.
  std::vector<std::pair<std::uint64_t, std::uint32_t>> borders;
  for (std::uint32_t patch = 0; patch < patches.size(); ++patch) {
    for (const HalfEdge& side : unmatched_sides(patches[patch])) {
      borders.emplace_back(side.key(), patch);
    }
  }
  std::sort(borders.begin(), borders.end());
  DisjointSets joined(patches.size());
  for (std::size_t i = 1; i < borders.size(); ++i) {
    if (borders[i].first != borders[i - 1].first) continue;
    joined.merge(borders[i].second, borders[i - 1].second);
  }
  for (std::uint32_t patch = 0; patch < patches.size(); ++patch) {
    if (joined.root(patch) == patch) continue;
    Shell& shell = patches[joined.root(patch)];
    shell.insert(shell.end(), patches[patch].begin(), patches[patch].end());
    patches[patch].clear();
  }
  std::erase_if(patches, [](const Shell& patch) { return patch.empty(); });
  return patches;
}

void orient_shells(std::span<const Vec3> vertices, std::vector<Shell>& shells) {
  std::vector<Solid> solids;
  for (Shell& shell : shells) {
    Solid solid = measure(vertices, std::move(shell));
    if (std::abs(solid.volume) > 1e-12 * std::pow(largest(solid.box.size()), 3)) {
      solids.push_back(std::move(solid));
    }
  }
  std::stable_sort(solids.begin(), solids.end(),
                   [](const Solid& a, const Solid& b) { return a.box.low.x < b.box.low.x; });
  std::vector<Branch> tree;
  for (const Solid& solid : solids) tree.push_back({&solid, {}});
  arrange(tree);
  for (Solid& solid : solids) {
    const std::size_t depth = count_enclosing(vertices, tree, solid);
    if ((solid.volume > 0) != (depth % 2 == 0)) turn_over(solid.shell);
  }
  shells.clear();
  for (Solid& solid : solids) shells.push_back(std::move(solid.shell));
}

}  // namespace stiction
