#include "geometry/mesh_cleanup.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <numeric>

#include "base/hash.hpp"
#include "exec/large_buffers.hpp"
#include "geometry/mesh_edges.hpp"

namespace stiction {
namespace {

std::vector<std::uint32_t> count_to(std::size_t count) {
  std::vector<std::uint32_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0U);
  return numbers;
}

void renumber(TriangleMesh& mesh, const std::vector<std::uint32_t>& number) {
  for (IndexTriangle& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle) corner = number[corner];
  }
  std::erase_if(mesh.triangles, repeats_a_corner);
}

void weld_equal_vertices(TriangleMesh& mesh) {
  const std::vector<Vec3>& at = mesh.vertices;
  // A hash table of the first vertex at each place.
  constexpr std::uint32_t vacant = ~0U;
  std::vector<std::uint32_t> firsts = large_vector(at.size() + at.size() / 2 + 1, vacant);
  std::vector<std::uint32_t> number = large_vector<std::uint32_t>(at.size());
  for (std::uint32_t vertex = 0; vertex < at.size(); ++vertex) {
    std::uint64_t hash = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double coordinate = at[vertex][axis] + 0.0;  // -0 becomes 0.
      hash = mix_bits(hash ^ std::bit_cast<std::uint64_t>(coordinate));
    }
    std::size_t slot = hash % firsts.size();
    while (firsts[slot] != vacant && at[firsts[slot]] != at[vertex])
      slot = (slot + 1) % firsts.size();
    number[vertex] = firsts[slot] = std::min(firsts[slot], vertex);
  }
  renumber(mesh, number);
}

void weld_seams(TriangleMesh& mesh) {
  // For each vertex on an open edge, the shortest such edge: a weld must stay far below it, or it
  // would erase the fine detail of a large sheet.
  std::map<std::uint32_t, double> seam;
  for_each_edge(mesh.triangles, [&](std::span<const HalfEdge> sides) {
    if (sides.size() != 1) return;
    const double length = norm(mesh.vertices[sides[0].from] - mesh.vertices[sides[0].to]);
    for (const std::uint32_t end : {sides[0].from, sides[0].to}) {
      double& shortest = seam.try_emplace(end, length).first->second;
      shortest = std::min(shortest, length);
    }
  });
  if (seam.empty()) return;

  const Aabb box = bounds_of(mesh.vertices);
  const double reach = 1e-6 * norm(box.size());
  using Cell = std::array<double, 3>;
  std::multimap<Cell, std::uint32_t> grid;
  std::vector<std::uint32_t> number = count_to(mesh.vertices.size());
  for (const auto& [vertex, shortest] : seam) {
    const Vec3& point = mesh.vertices[vertex];
    const auto cell = [&](const Vec3& offset) {
      const Vec3 index = (point + offset - box.low) / (2 * reach);
      return Cell{std::floor(index.x), std::floor(index.y), std::floor(index.z)};
    };
    for (const unsigned corner : {0U, 1U, 2U, 3U, 4U, 5U, 6U, 7U}) {
      const auto side = [&](unsigned bit) { return (corner & bit) != 0 ? reach : -reach; };
      const auto [begin, end] = grid.equal_range(cell({side(1), side(2), side(4)}));
      for (auto other = begin; other != end; ++other) {
        if (norm(mesh.vertices[other->second] - point) <= std::min(reach, 0.1 * shortest)) {
          number[vertex] = other->second;
        }
      }
    }
    if (number[vertex] == vertex) grid.emplace(cell({}), vertex);
  }
  renumber(mesh, number);
}

/// Turned so that its longest side runs from corner 0 to corner 1.
IndexTriangle longest_side_first(const TriangleMesh& mesh, IndexTriangle t) {
  const auto side = [&](std::size_t i) {
    return norm_squared(mesh.vertices[t[i]] - mesh.vertices[t[(i + 1) % 3]]);
  };
  std::rotate(t.begin(), t.begin() + largest_axis({side(0), side(1), side(2)}), t.end());
  return t;
}

bool is_sliver(const TriangleMesh& mesh, const IndexTriangle& triangle) {
  const IndexTriangle t = longest_side_first(mesh, triangle);
  return norm(vector_area(mesh.vertices, t)) <=
         1e-12 * norm_squared(mesh.vertices[t[0]] - mesh.vertices[t[1]]);
}

/// Flips the longest side of each sliver whose neighbour there is sound and not yet changed.
bool flip_slivers(TriangleMesh& mesh) {
  std::vector<bool> changed(mesh.triangles.size());
  for_each_edge(mesh.triangles, [&](std::span<const HalfEdge> sides) {
    if (sides.size() != 2 || sides[0].from == sides[1].from) return;
    if (changed[sides[0].triangle] || changed[sides[1].triangle]) return;
    const std::size_t which = is_sliver(mesh, mesh.triangles[sides[0].triangle]) ? 0 : 1;
    IndexTriangle& sliver = mesh.triangles[sides[which].triangle];
    IndexTriangle& neighbour = mesh.triangles[sides[1 - which].triangle];
    const auto [a, b, middle] = longest_side_first(mesh, sliver);
    if (a != sides[which].from || !is_sliver(mesh, sliver) || is_sliver(mesh, neighbour)) return;
    const std::uint32_t far = neighbour[0] ^ neighbour[1] ^ neighbour[2] ^ a ^ b;
    sliver = {b, middle, far};
    neighbour = {middle, a, far};
    changed[sides[0].triangle] = changed[sides[1].triangle] = true;
  });
  return std::find(changed.begin(), changed.end(), true) != changed.end();
}

}  // namespace

void weld_vertices(TriangleMesh& mesh) {
  weld_equal_vertices(mesh);
  drop_unused_vertices(mesh);  // A stray vertex must not set the size.
  weld_seams(mesh);
}

std::size_t drop_repeated_triangles(TriangleMesh& mesh, Repeats repeats) {
  struct Entry {
    IndexTriangle corners;
    std::uint32_t index;
    bool even;
  };
  std::vector<Entry> entries;
  entries.reserve(mesh.triangles.size());
  for (const IndexTriangle& triangle : mesh.triangles) {
    const IndexTriangle t = lowest_first(triangle);
    entries.push_back({{t[0], std::min(t[1], t[2]), std::max(t[1], t[2])},
                       static_cast<std::uint32_t>(entries.size()),
                       t[1] < t[2]});
  }
  bucket_sort(
      entries, [](const Entry& entry) { return entry.corners[0]; },
      [](const Entry& a, const Entry& b) { return a.corners < b.corners; });
  std::vector<bool> keep(entries.size());
  for (std::size_t begin = 0, end = 0; begin < entries.size(); begin = end) {
    int balance = 0;
    for (; end < entries.size() && entries[end].corners == entries[begin].corners; ++end) {
      balance += entries[end].even ? 1 : -1;
    }
    keep[entries[begin].index] = balance != 0 || repeats == Repeats::keep_one;
  }
  std::size_t kept = 0;
  for (std::size_t i = 0; i < keep.size(); ++i) {
    if (keep[i]) mesh.triangles[kept++] = mesh.triangles[i];
  }
  mesh.triangles.resize(kept);
  return keep.size() - kept;
}

void dissolve_slivers(TriangleMesh& mesh) {
  const auto sliver = [&](const IndexTriangle& triangle) { return is_sliver(mesh, triangle); };
  constexpr int most_passes = 16;  // Each pass peels one layer off a fan of slivers.
  for (int pass = 0; pass < most_passes; ++pass) {
    if (std::none_of(mesh.triangles.begin(), mesh.triangles.end(), sliver)) return;
    if (!flip_slivers(mesh)) break;
  }
  std::erase_if(mesh.triangles, sliver);
}

void drop_unused_vertices(TriangleMesh& mesh) { keep_used_vertices(mesh.vertices, mesh.triangles); }

}  // namespace stiction
