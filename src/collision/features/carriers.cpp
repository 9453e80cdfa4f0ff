#include "collision/features/carriers.hpp"

#include <algorithm>
#include <utility>

namespace stiction {
namespace {

/// Finds an edge by its ends.
class EdgeIndex {
 public:
  explicit EdgeIndex(const FeatureSurface& surface)
      : edges_(surface.edges), first_(surface.vertices.size(), no_feature), next_(edges_.size()) {
    for (std::uint32_t edge = 0; edge < edges_.size(); ++edge) {
      next_[edge] = std::exchange(first_[std::min(edges_[edge][0], edges_[edge][1])], edge);
    }
  }

  [[nodiscard]] std::uint32_t find(std::uint32_t a, std::uint32_t b) const {
    std::uint32_t edge = first_[std::min(a, b)];
    while (edge != no_feature && std::max(edges_[edge][0], edges_[edge][1]) != std::max(a, b)) {
      edge = next_[edge];
    }
    return edge;
  }

 private:
  const std::vector<std::array<std::uint32_t, 2>>& edges_;
  std::vector<std::uint32_t> first_;  ///< A list for each vertex, of edges to higher ones.
  std::vector<std::uint32_t> next_;
};

/// Takes those of the items that are still free, if they are at least `least`. Gives a bit for
/// each.
std::uint16_t take(const std::array<std::uint32_t, 3>& items, int least, std::vector<char>& free) {
  const auto is_free = [&](std::uint32_t item) { return item != no_feature && free[item] != 0; };
  std::uint16_t taken = 0;
  if (std::count_if(items.begin(), items.end(), is_free) < least) return taken;
  for (unsigned i = 0; i < 3; ++i) {
    if (!is_free(items[i])) continue;
    free[items[i]] = 0;
    taken |= 1U << i;
  }
  return taken;
}

}  // namespace

void list_carriers(const FeatureSurface& surface, std::vector<Carrier>& carriers) {
  const EdgeIndex index(surface);
  const auto add = [&](const std::array<std::uint32_t, 3>& at, std::uint32_t face) -> Carrier& {
    const SurfaceVertex& vertex = surface.vertices[at[0]];
    const bool held = vertex.held && surface.vertices[at[1]].held && surface.vertices[at[2]].held;
    return carriers.emplace_back(Carrier{
        .corners = at,
        .edges = {index.find(at[0], at[1]), index.find(at[1], at[2]), index.find(at[2], at[0])},
        .face = face,
        .group = held           ? held_group
                 : vertex.rigid ? vertex.body
                                : no_group});
  };
  carriers.clear();
  for (std::uint32_t face = 0; face < surface.triangles.size(); ++face)
    add(surface.triangles[face], face);

  std::vector<char> free_edges(surface.edges.size(), 1);
  std::vector<char> free_points(surface.vertices.size(), 0);
  for (const std::uint32_t point : surface.points) free_points[point] = 1;
  // The load goes on as few triangles as may be, since two that carry nothing need no test.
  for (const int least : {3, 2, 1}) {
    for (Carrier& carrier : carriers) carrier.sides |= take(carrier.edges, least, free_edges);
  }
  for (const int least : {3, 2, 1}) {
    for (Carrier& carrier : carriers) {
      if (carrier.sides != 0 || least == 1)
        carrier.points |= take(carrier.corners, least, free_points);
    }
  }

  for (std::uint32_t edge = 0; edge < surface.edges.size(); ++edge) {
    const auto [a, b] = surface.edges[edge];
    if (free_edges[edge] != 0) add({a, b, b}, no_feature).sides = 1;
  }
  for (const std::uint32_t point : surface.points) {
    if (free_points[point] != 0) add({point, point, point}, no_feature).points = 1;
  }
  std::stable_partition(carriers.begin(), carriers.end(),
                        [](const Carrier& carrier) { return carrier.group != held_group; });
}

}  // namespace stiction
