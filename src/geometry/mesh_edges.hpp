#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "exec/large_buffers.hpp"
#include "geometry/bucket_sort.hpp"
#include "geometry/polygon.hpp"

namespace stiction {

/// One side of one triangle.
struct HalfEdge {
  std::uint32_t from = 0;
  std::uint32_t to = 0;
  std::uint32_t triangle = 0;

  /// The same for both directions.
  [[nodiscard]] std::uint64_t key() const {
    return (std::uint64_t{std::min(from, to)} << 32U) | std::max(from, to);
  }
};

/// Calls visit(sides) for each edge, with the sides of all the triangles that share it.
template <class Visit>
void for_each_edge(std::span<const IndexTriangle> triangles, const Visit& visit) {
  std::vector<HalfEdge> sides;
  reserve_large(sides, 3 * triangles.size());
  for (std::uint32_t t = 0; t < triangles.size(); ++t) {
    const auto [a, b, c] = triangles[t];
    sides.insert(sides.end(), {HalfEdge{a, b, t}, HalfEdge{b, c, t}, HalfEdge{c, a, t}});
  }
  bucket_sort(
      sides, [](const HalfEdge& side) { return std::min(side.from, side.to); },
      [](const HalfEdge& a, const HalfEdge& b) { return a.key() < b.key(); });
  for (std::size_t begin = 0, end = 0; begin < sides.size(); begin = end) {
    while (end < sides.size() && sides[end].key() == sides[begin].key()) ++end;
    visit(std::span<const HalfEdge>(sides).subspan(begin, end - begin));
  }
}

/// The sides that no side in the other direction cancels. They form closed loops.
inline std::vector<HalfEdge> unmatched_sides(std::span<const IndexTriangle> triangles) {
  std::vector<HalfEdge> unmatched;
  for_each_edge(triangles, [&](std::span<const HalfEdge> sides) {
    const std::size_t before = unmatched.size();
    for (const HalfEdge& side : sides) {
      if (unmatched.size() > before && unmatched.back().from != side.from) {
        unmatched.pop_back();
      } else {
        unmatched.push_back(side);
      }
    }
  });
  return unmatched;
}

}  // namespace stiction
