#include "dynamics/deformable/crossed_patch.hpp"

#include <map>

#include "geometry/solid_mesh.hpp"

namespace stiction {
namespace {

class SolidProbe {
 public:
  SolidProbe(const StartingScene& scene, std::span<const Vec3> positions, std::uint32_t body)
      : positions_(positions) {
    const auto [first, count] = scene.bodies[body].triangles;
    for (const IndexTriangle& face : std::span(scene.surface.triangles).subspan(first, count)) {
      if (scene.shrinks[face[0]] != Vec3{}) solid_.push_back(face);
    }
  }

  bool holds(std::uint32_t vertex) {
    const auto [entry, fresh] = known_.try_emplace(vertex);
    if (fresh) entry->second = winding_number(positions_, solid_, positions_[vertex]) > 0.5;
    return entry->second;
  }

 private:
  std::span<const Vec3> positions_;
  std::vector<IndexTriangle> solid_;
  std::map<std::uint32_t, bool> known_;
};

}  // namespace

std::set<std::uint32_t> crossed_patch(const StartingScene& scene, std::span<const Vec3> positions,
                                      const Exemptions& exempt, std::array<std::uint32_t, 2> bodies,
                                      std::span<const IndexTriangle> faces) {
  SolidProbe other(scene, positions, bodies[1]);
  std::set<std::uint32_t> patch;
  for (const IndexTriangle& face : faces) {
    const bool dips = other.holds(face[0]) || other.holds(face[1]) || other.holds(face[2]);
    for (const std::uint32_t corner : face) {
      if (!dips || other.holds(corner)) patch.insert(corner);
    }
  }
  // Those cut the surface into pieces, each wholly inside or outside.
  std::map<std::uint32_t, std::vector<std::uint32_t>> links;
  const auto link = [&](std::uint32_t from, std::uint32_t to) {
    if (!patch.contains(from) && !exempt.ignores(from, bodies[1])) links[from].push_back(to);
  };
  const auto [first, count] = scene.bodies[bodies[0]].edges;
  for (const auto& [a, b] : std::span(scene.surface.edges).subspan(first, count)) {
    link(a, b);
    link(b, a);
  }
  while (!links.empty()) {
    std::vector piece{links.begin()->first};
    const bool inside = other.holds(piece[0]);
    while (!piece.empty()) {
      const auto found = links.extract(piece.back());
      piece.pop_back();
      if (!found) continue;
      if (inside) patch.insert(found.key());
      piece.insert(piece.end(), found.mapped().begin(), found.mapped().end());
    }
  }
  return patch;
}

}  // namespace stiction
