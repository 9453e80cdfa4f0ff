#include "collision/features/carriers.hpp"

#include <algorithm>
#include <utility>

namespace stiction {
namespace {

/// The vertices and edges that nothing carries yet.
class Uncarried {
 public:
  explicit Uncarried(const FeatureSurface& surface)
      : surface_(surface),
        points_(surface.vertices.size(), false),
        first_edge_(surface.vertices.size(), no_feature),
        next_edge_(surface.edges.size()),
        taken_(surface.edges.size(), false) {
    for (const std::uint32_t point : surface.points) points_[point] = true;
    for (std::uint32_t edge = 0; edge < surface.edges.size(); ++edge) {
      const auto [a, b] = surface.edges[edge];
      next_edge_[edge] = std::exchange(first_edge_[std::min(a, b)], edge);
    }
  }

  [[nodiscard]] bool has_point(std::uint32_t vertex) const { return points_[vertex]; }
  [[nodiscard]] bool has_edge(std::uint32_t edge) const { return !taken_[edge]; }

  Carrier load(const std::array<std::uint32_t, 3>& corners, std::uint32_t face) {
    Carrier carrier{.corners = corners, .face = face};
    bool held = true;
    for (std::uint32_t i = 0; i < 3; ++i) {
      carrier.edges[i] = take_edge(corners[i], corners[(i + 1) % 3]);
      if (carrier.edges[i] != no_feature) carrier.sides |= 1U << i;
      if (points_[corners[i]]) carrier.points |= 1U << i;
      points_[corners[i]] = false;
      held = held && surface_.vertices[corners[i]].held;
    }
    const SurfaceVertex& vertex = surface_.vertices[corners[0]];
    carrier.group = held ? held_group : vertex.rigid ? vertex.body : no_group;
    return carrier;
  }

 private:
  std::uint32_t take_edge(std::uint32_t a, std::uint32_t b) {
    for (std::uint32_t* link = &first_edge_[std::min(a, b)]; *link != no_feature;
         link = &next_edge_[*link]) {
      const std::uint32_t edge = *link;
      if (std::max(surface_.edges[edge][0], surface_.edges[edge][1]) != std::max(a, b)) continue;
      *link = next_edge_[edge];
      taken_[edge] = true;
      return edge;
    }
    return no_feature;
  }

  const FeatureSurface& surface_;
  std::vector<bool> points_;
  std::vector<std::uint32_t> first_edge_;  ///< A list for each vertex, of edges to higher ones.
  std::vector<std::uint32_t> next_edge_;
  std::vector<bool> taken_;
};

}  // namespace

void list_carriers(const FeatureSurface& surface, std::vector<Carrier>& carriers) {
  Uncarried left(surface);
  carriers.clear();
  for (std::uint32_t face = 0; face < surface.triangles.size(); ++face) {
    carriers.push_back(left.load(surface.triangles[face], face));
  }
  for (std::uint32_t edge = 0; edge < surface.edges.size(); ++edge) {
    const auto [a, b] = surface.edges[edge];
    if (left.has_edge(edge)) carriers.push_back(left.load({a, b, b}, no_feature));
  }
  for (const std::uint32_t point : surface.points) {
    if (left.has_point(point)) carriers.push_back(left.load({point, point, point}, no_feature));
  }
  std::stable_partition(carriers.begin(), carriers.end(),
                        [](const Carrier& carrier) { return carrier.group != held_group; });
}

}  // namespace stiction
