#include "dynamics/deformable/start_crossings.hpp"

#include <algorithm>

#include "collision/bvh.hpp"
#include "collision/features/pair_path.hpp"

namespace stiction {
namespace {

// Attempt 1 is attempt 0 with a slighter lift. Cloth alone makes the next five, and solids the
// rest.
constexpr int cloth_attempts = 7;
constexpr int all_attempts = cloth_attempts + 2;

class CrossingSearch {
 public:
  CrossingSearch(const StartingScene& scene, const Exemptions& exempt,
                 std::span<const Vec3> positions)
      : scene_(scene), surface_(scene.surface), exempt_(exempt), x_(positions) {}

  [[nodiscard]] std::vector<StartCrossing> run() const {
    std::vector<Aabb> boxes(surface_.triangles.size());
    for (std::size_t face = 0; face < boxes.size(); ++face) {
      for (const std::uint32_t corner : surface_.triangles[face]) boxes[face].include(x_[corner]);
    }
    Bvh tree;
    tree.build(boxes);
    std::vector<StartCrossing> found;
    for (std::uint32_t face = 0; face < boxes.size(); ++face) {
      if (!moves_freely(scene_.type(body_of(face)))) continue;
      const auto before = static_cast<std::ptrdiff_t>(found.size());
      tree.query(boxes[face], [&](std::uint32_t other) {
        const bool known = std::any_of(
            found.begin() + before, found.end(),
            [&](const StartCrossing& one) { return body_of(one.other) == body_of(other); });
        if (!known && may_meet(face, other) && (pierces(face, other) || pierces(other, face))) {
          found.push_back({face, other});
        }
      });
    }
    return found;
  }

 private:
  [[nodiscard]] std::uint32_t body_of(std::uint32_t face) const {
    return surface_.vertices[surface_.triangles[face][0]].body;
  }

  [[nodiscard]] bool may_meet(std::uint32_t face, std::uint32_t other) const {
    const std::uint32_t a = body_of(face);
    const std::uint32_t b = body_of(other);
    if (a == b) return deforms(scene_.type(a));
    return !std::binary_search(surface_.apart.begin(), surface_.apart.end(),
                               joined_key(std::min(a, b), std::max(a, b)));
  }

  /// Whether an edge of `face` passes through `other`, and both would make pairs.
  [[nodiscard]] bool pierces(std::uint32_t face, std::uint32_t other) const {
    const IndexTriangle& ends = surface_.triangles[face];
    const IndexTriangle& at = surface_.triangles[other];
    const Vec3 normal = cross(x_[at[1]] - x_[at[0]], x_[at[2]] - x_[at[0]]);
    for (int i = 0; i < 3; ++i) {
      const std::uint32_t p = ends[i];
      const std::uint32_t q = ends[(i + 1) % 3];
      const double from = dot(normal, x_[p] - x_[at[0]]);
      const double to = dot(normal, x_[q] - x_[at[0]]);
      if ((from > 0) == (to > 0) || exempt_.ignores(p, body_of(other)) ||
          exempt_.ignores(q, body_of(other)))
        continue;
      if (std::any_of(at.begin(), at.end(), [&](std::uint32_t corner) {
            return corner == p || corner == q || exempt_.ignores(corner, body_of(face));
          })) {
        continue;
      }
      const std::array corners{x_[p] + (x_[q] - x_[p]) * (from / (from - to)), x_[at[0]], x_[at[1]],
                               x_[at[2]]};
      double reach = largest(max(abs(x_[p]), abs(x_[q])));
      for (const Vec3& corner : corners) reach = std::max(reach, largest(abs(corner)));
      if (closest::vertex_face(corners).distance <= distance_rounding(reach)) return true;
    }
    return false;
  }

  const StartingScene& scene_;
  const FeatureSurface& surface_;
  const Exemptions& exempt_;
  std::span<const Vec3> x_;
};

class Parting {
 public:
  explicit Parting(const StartingScene& scene) : scene_(scene), ranks_(scene.bodies.size()) {
    for (std::uint32_t body = 0; body < ranks_.size(); ++body) {
      if (scene.type(body) != BodyType::cloth) continue;
      ranks_[body] = ++cloths_;
      lift_ = std::min(lift_, scene.surface.vertices[scene.bodies[body].vertices.first].offset);
    }
    lift_ /= std::max(100.0, 4 * cloths_);
    slight_lift_ = lift_;
    for (const Vec3& shrink : scene.shrinks) {
      if (shrink != Vec3{}) slight_lift_ = std::min(slight_lift_, norm(shrink) / (8 * cloths_ + 1));
    }
  }

  /// Takes each body's attempt.
  [[nodiscard]] std::vector<Vec3> positions(std::span<const int> attempts) const {
    std::vector<Vec3> parted(scene_.positions.begin(), scene_.positions.end());
    for (std::size_t body = 0; body < attempts.size(); ++body) {
      const int attempt = attempts[body];
      const double depth = attempt < cloth_attempts ? 1 : attempt == cloth_attempts ? 8 : 64;
      const Vec3 shift = ranks_[body] > 0 ? lift(attempt) * ranks_[body] : Vec3{};
      const auto [first, count] = scene_.bodies[body].vertices;
      for (std::uint32_t i = first; i < first + count; ++i) {
        parted[i] += scene_.shrinks[i] * depth + shift;
      }
    }
    return parted;
  }

 private:
  /// Each is askew, so that it is parallel to no likely surface.
  [[nodiscard]] Vec3 lift(int attempt) const {
    const Vec3 up = normalized(-scene_.model.gravity);
    const Vec3 side = perpendicular(up);
    const std::array axes{up, side, cross(up, side)};
    const int axis = std::max(attempt - 1, 0) / 2;
    const Vec3 way = axes[axis] + axes[(axis + 1) % 3] * 0.137 + axes[(axis + 2) % 3] * 0.071;
    return way * (attempt == 0 ? lift_ : attempt % 2 == 1 ? slight_lift_ : -slight_lift_);
  }

  const StartingScene& scene_;
  std::vector<double> ranks_;  ///< From 1 for cloth, and 0 for other bodies.
  double cloths_ = 0;
  double lift_ = infinity;
  double slight_lift_ = 0;  ///< Less than any solid shrinks.
};

/// Gives `attempt` to the bodies whose moving could undo a crossing. Tells whether there were any.
bool retry(const StartingScene& scene, std::span<const StartCrossing> crossings, int attempt,
           std::vector<int>& attempts) {
  bool changed = false;
  for (const StartCrossing& crossing : crossings) {
    const std::uint32_t a = scene.surface.vertices[scene.surface.triangles[crossing.face][0]].body;
    const std::uint32_t b = scene.surface.vertices[scene.surface.triangles[crossing.other][0]].body;
    for (const auto& [body, other] : {std::array{a, b}, std::array{b, a}}) {
      const bool cloth = scene.type(body) == BodyType::cloth;
      const bool leads = cloth && (scene.type(other) != BodyType::cloth || body > other);
      if (a == b || !(attempt == 1 || (attempt < cloth_attempts ? leads : !cloth))) continue;
      changed = changed || attempts[body] != attempt;
      attempts[body] = attempt;
    }
  }
  return changed;
}

}  // namespace

PartedScene part_scene(const StartingScene& scene, const Exemptions& exempt) {
  const Parting parting(scene);
  std::vector<int> attempts(scene.bodies.size(), 0);
  PartedScene parted;
  const auto search = [&] {
    parted.positions = parting.positions(attempts);
    parted.crossings = CrossingSearch(scene, exempt, parted.positions).run();
  };
  search();
  if (parted.crossings.empty()) return parted;
  attempts.assign(attempts.size(), 1);  // All together, so that layers keep their order.
  search();
  for (int attempt = 2; attempt < all_attempts; ++attempt) {
    if (retry(scene, parted.crossings, attempt, attempts)) search();
    // What none of the attempts of its kind could part goes back.
    const bool last = attempt + 1 == cloth_attempts || attempt + 1 == all_attempts;
    if (last && retry(scene, parted.crossings, 1, attempts)) search();
  }
  return parted;
}

}  // namespace stiction
