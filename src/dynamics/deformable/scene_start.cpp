#include "dynamics/deformable/scene_start.hpp"

#include <algorithm>
#include <map>

#include "collision/features/feature_collider.hpp"
#include "collision/features/pair_sweep.hpp"
#include "dynamics/deformable/crossed_patch.hpp"
#include "dynamics/deformable/start_crossings.hpp"
#include "dynamics/deformable/start_warnings.hpp"

namespace stiction {
namespace {

/// Two features that are nearer than their clearance.
struct NearPair {
  FeaturePair pair;
  std::array<std::uint32_t, 4> corners{};
  Proximity closest;
  double rounding = 0;
};

std::vector<NearPair> near_pairs(const FeatureSurface& surface, std::span<const Vec3> positions) {
  Executor host;
  FeatureCollider collider(host);
  collider.set_surface(surface);
  Buffer<Vec3> still(host);
  still.upload(positions);
  const Reads<FeatureHit> hits = collider.sweep(still, still).hits;
  std::vector<NearPair> pairs;
  for (std::size_t i = 0; i < hits.size(); ++i) {
    const FeaturePair pair = hits[i].pair;
    const std::array<std::uint32_t, 4> corners = collider.surface().corners(pair);
    const std::array<Vec3, 4> x = corner_positions(positions, corners);
    pairs.push_back({pair, corners, proximity(pair.kind(), x), distance_rounding(x, x)});
  }
  return pairs;
}

void sort_unique(std::vector<std::array<std::uint32_t, 2>>& list) {
  std::sort(list.begin(), list.end());
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

class StartExaminer {
 public:
  explicit StartExaminer(const StartingScene& scene)
      : scene_(scene), surface_(scene.surface), soft_count_(scene.state.vertex_positions.size()) {}

  SceneStart run() {
    find_anchors();
    exempt_inverted();
    examine_rest();
    PartedScene parted = part_scene(scene_, start_.exempt);
    start_.parted = std::move(parted.positions);
    exempt_crossings(parted.crossings);
    examine_parted();
    start_.warnings = describe_start(scene_, faults_);
    return std::move(start_);
  }

 private:
  static constexpr std::uint32_t held_anchor = several_bodies;

  [[nodiscard]] std::uint32_t body_of(std::uint32_t vertex) const {
    return surface_.vertices[vertex].body;
  }

  void ignore(std::uint32_t vertex, std::uint32_t body) {
    if (deforms(scene_.type(body_of(vertex)))) start_.exempt.ignored.push_back({vertex, body});
  }

  void find_anchors() {
    for (const SurfaceVertex& vertex : surface_.vertices) {
      anchors_.push_back(vertex.held ? held_anchor : vertex.rigid ? vertex.body : no_body);
    }
    for (const SoftBody& soft : scene_.model.soft_bodies) {
      for (const PinModel& pin : soft.pins) {
        const std::optional<std::uint32_t> body =
            pin.body ? scene_.state.index_of(*pin.body) : std::nullopt;
        if (!body) continue;
        for (const std::uint32_t own : pin.vertices) {
          const std::uint32_t vertex = soft.first_vertex + own;
          if (anchors_[vertex] == no_body) anchors_[vertex] = *body;
          ignore(vertex, *body);
        }
      }
    }
  }

  /// To turn the right way out, an element passes a corner through its own face.
  void exempt_inverted() {
    for (const SoftBody& soft : scene_.model.soft_bodies) {
      for (const IndexTetrahedron& tet : soft.tetrahedra) {
        if (tet_volume(soft.own(scene_.positions), tet) > 0) continue;
        for (const std::uint32_t corner : tet)
          ignore(soft.first_vertex + corner, body_of(soft.first_vertex));
      }
    }
  }

  /// Finds the near pairs that no solver could move apart, or should.
  void examine_rest() {
    start_.own_clearances.assign(soft_count_, infinity);
    if (soft_count_ == 0) return;
    FeatureSurface loose = surface_;
    for (std::size_t i = 0; i < soft_count_; ++i) loose.vertices[i].held = false;
    for (const NearPair& near : near_pairs(loose, scene_.positions)) {
      if (body_of(near.corners[0]) != body_of(near.corners[3])) {
        if (is_anchored(near)) ignore_closest(near);
      } else if (near.closest.distance > 64 * near.rounding && are_neighbours(near)) {
        for (const std::uint32_t corner : near.corners) {
          double& own = start_.own_clearances[corner];
          own = std::min(own, near.closest.distance / 2);
        }
      }
    }
    sort_unique(start_.exempt.ignored);
  }

  [[nodiscard]] bool is_anchored(const NearPair& near) const {
    std::uint32_t anchor = no_body;
    for (int i = 0; i < 4; ++i) {
      if (std::abs(near.closest.weights[i]) < 1e-6) continue;
      const std::uint32_t own = anchors_[near.corners[i]];
      if (own == no_body || (anchor != no_body && own != anchor)) return false;
      anchor = own;
    }
    return true;
  }

  void ignore_closest(const NearPair& near) {
    for (int i = 0; i < 4; ++i) {
      const double weight = near.closest.weights[i];
      if (std::abs(weight) >= 1e-6)
        ignore(near.corners[i], body_of(near.corners[weight > 0 ? 3 : 0]));
    }
  }

  /// Near because the mesh is fine or has slivers, and not because the body is folded.
  [[nodiscard]] bool are_neighbours(const NearPair& near) const {
    const std::array<std::uint32_t, 4>& at = near.corners;
    if (near.closest.distance > 0.2 * norm(scene_.positions[at[2]] - scene_.positions[at[3]])) {
      return true;
    }
    const auto [first, count] = scene_.bodies[body_of(at[0])].edges;
    const std::span edges = std::span(surface_.edges).subspan(first, count);
    const int second = near.pair.kind() == PairKind::edge_edge ? 2 : 1;
    for (int i = 0; i < second; ++i) {
      for (int j = second; j < 4; ++j) {
        const std::array edge{std::min(at[i], at[j]), std::max(at[i], at[j])};
        if (std::binary_search(edges.begin(), edges.end(), edge)) return true;
      }
    }
    return false;
  }

  /// A body pinned inside another crosses it on purpose.
  bool exempt_embedded(const IndexTriangle& face, const IndexTriangle& other) {
    bool embedded = false;
    for (const std::uint32_t corner : face) {
      const std::uint32_t anchor = anchors_[corner];
      const auto alike = [&](std::uint32_t vertex) { return anchors_[vertex] == anchor; };
      if (!deforms(scene_.type(body_of(corner))) || anchor == no_body ||
          !std::all_of(other.begin(), other.end(), alike)) {
        continue;
      }
      ignore(corner, body_of(other[0]));
      embedded = true;
    }
    return embedded;
  }

  /// Of two bodies that deform, the finer gives way: its exempt patch is the smaller.
  [[nodiscard]] bool gives_way(std::uint32_t body, std::uint32_t other) const {
    if (!deforms(scene_.type(other))) return true;
    const auto fineness = [&](std::uint32_t one) {
      return std::pair(scene_.bodies[one].triangles.count, one);
    };
    return deforms(scene_.type(body)) && fineness(body) >= fineness(other);
  }

  void exempt_features(std::span<const std::uint32_t> corners, std::uint32_t other) {
    const std::uint32_t body = body_of(corners[0]);
    if (!deforms(scene_.type(body))) {
      start_.exempt.apart.push_back({std::min(body, other), std::max(body, other)});
    }
    for (const std::uint32_t corner : corners) ignore(corner, other);
  }

  void exempt_crossings(std::span<const StartCrossing> crossings) {
    std::map<std::array<std::uint32_t, 2>, std::vector<IndexTriangle>> crossed;
    for (const StartCrossing& crossing : crossings) {
      const IndexTriangle& face = surface_.triangles[crossing.face];
      const IndexTriangle& other = surface_.triangles[crossing.other];
      const std::uint32_t a = body_of(face[0]);
      const std::uint32_t b = body_of(other[0]);
      if (!gives_way(a, b) || exempt_embedded(face, other) || exempt_embedded(other, face))
        continue;
      faults_.add_crossing(a, crossing.face, b, crossing.other);
      if (a != b && deforms(scene_.type(a))) {
        crossed[{a, b}].push_back(face);
      } else {
        exempt_features(face, b);
      }
    }
    sort_unique(start_.exempt.ignored);
    const Exemptions before = start_.exempt;
    for (const auto& [bodies, faces] : crossed) {
      for (const std::uint32_t vertex :
           crossed_patch(scene_, start_.parted, before, bodies, faces)) {
        ignore(vertex, bodies[1]);
      }
    }
    sort_unique(start_.exempt.ignored);
    sort_unique(start_.exempt.apart);
  }

  /// What still touches has no side, and so counts as crossed. Planes and round bodies always have
  /// one, so what overlaps them keeps its contact.
  void examine_parted() {
    FeatureSurface surface = surface_;
    apply_exemptions(start_.exempt, surface);
    for (const NearPair& near : near_pairs(surface, start_.parted)) {
      const SurfaceVertex& a = surface.vertices[near.corners[0]];
      const SurfaceVertex& b = surface.vertices[near.corners[3]];
      const PairKind kind = near.pair.kind();
      const double depth =
          (a.rigid ? a.radius : 0) + (b.rigid ? b.radius : 0) - near.closest.distance;
      if (kind != PairKind::vertex_plane && near.closest.distance <= 8 * near.rounding) {
        const std::size_t split = kind == PairKind::edge_edge ? 2 : 1;
        const std::span corners(near.corners);
        if (gives_way(a.body, b.body)) {
          exempt_features(corners.first(split), b.body);
        } else {
          exempt_features(corners.subspan(split), a.body);
        }
        faults_.add_touch(
            a.body, b.body,
            kind == PairKind::vertex_face ? std::optional(near.pair.second()) : std::nullopt);
      } else if (depth > std::min(a.offset, b.offset)) {
        faults_.add_overlap(a.body, b.body, depth);
      }
    }
    sort_unique(start_.exempt.ignored);
    sort_unique(start_.exempt.apart);
  }

  const StartingScene& scene_;
  const FeatureSurface& surface_;
  std::size_t soft_count_;
  /// For each vertex: the rigid body that it moves with, `held_anchor`, or none.
  std::vector<std::uint32_t> anchors_;
  StartFaults faults_;
  SceneStart start_;
};

}  // namespace

SceneStart examine_start(const StartingScene& scene) { return StartExaminer(scene).run(); }

void apply_exemptions(const Exemptions& exempt, FeatureSurface& surface) {
  for (const auto& [vertex, body] : exempt.ignored) {
    std::uint32_t& ignores = surface.vertices[vertex].ignores;
    if (ignores < several_bodies) surface.ignored.push_back(joined_key(vertex, ignores));
    if (ignores != no_body) surface.ignored.push_back(joined_key(vertex, body));
    ignores = ignores == no_body ? body : several_bodies;
  }
  for (const auto& [a, b] : exempt.apart) surface.apart.push_back(joined_key(a, b));
  std::sort(surface.apart.begin(), surface.apart.end());
}

}  // namespace stiction
