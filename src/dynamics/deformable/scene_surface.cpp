#include "dynamics/deformable/scene_surface.hpp"

#include <algorithm>
#include <utility>

#include "dynamics/deformable/scene_start.hpp"

namespace stiction {

struct SceneSurface::Implementation {
  const Model& model;
  std::vector<BodySurface> shapes;
  std::vector<BodySurface> soft_bodies;
  SceneStart start;
  std::vector<BodyTag> first_tags;

  std::vector<BodyTag> tags;
  bool followed = false;
  FeatureSurface surface;
  std::vector<BodyFeatures> bodies;
  std::vector<Vec3> local_points;

  void make_surfaces(const StateData& initial) {
    const std::optional<double> offset = model.solver.offset;
    for (const SoftBody& soft : model.soft_bodies) {
      BodySurface& body =
          soft_bodies.emplace_back(soft_surface(soft, soft.own(initial.vertex_positions), offset));
      for (const PinModel& pin : soft.pins) {
        const std::optional<std::uint32_t> leader =
            pin.body ? initial.index_of(*pin.body) : std::nullopt;
        const bool held =
            !leader || model.kinds[initial.tags[*leader].kind].type != BodyType::rigid;
        for (const std::uint32_t vertex : pin.vertices) body.features.vertices[vertex].held = held;
      }
      if (!model.kinds[soft.kind].collide) body.features = {.vertices = body.features.vertices};
    }
    // A plane has no size of its own, so it takes the largest offset, and its partner's counts.
    double largest_offset = 0;
    for (const Shape& shape : model.shapes) shapes.push_back(shape_surface(shape, offset, 0));
    for (const std::vector<BodySurface>* list : {&soft_bodies, &shapes}) {
      for (const BodySurface& body : *list) {
        for (const SurfaceVertex& vertex : body.features.vertices) {
          largest_offset = std::max(largest_offset, vertex.offset);
        }
      }
    }
    for (std::size_t i = 0; i < shapes.size(); ++i) {
      if (!shapes[i].features.planes.empty()) {
        shapes[i] = shape_surface(model.shapes[i], offset, largest_offset);
      }
    }
  }

  std::span<SurfaceVertex> append(const BodySurface& own, std::uint32_t body) {
    bodies[body] = append_features(own.features, surface);
    const std::span added = std::span(surface.vertices).subspan(bodies[body].vertices.first);
    for (SurfaceVertex& vertex : added) vertex.body = body;
    return added;
  }

  void append_rigid(std::uint32_t body) {
    const BodyKind& kind = model.kinds[tags[body].kind];
    if (deforms(kind.type) || !kind.collide) return;
    const double scale = tags[body].scale;
    for (SurfaceVertex& vertex : append(shapes[kind.shape], body)) {
      vertex.held = !moves_freely(kind.type);
      vertex.radius *= scale;
      vertex.core *= scale;
      if (!model.solver.offset) vertex.offset *= scale;
    }
    for (const Vec3& point : shapes[kind.shape].local_points) local_points.push_back(point * scale);
  }

  /// With nothing exempt but what the model keeps apart.
  void assemble(const StateData& state) {
    tags = state.tags;
    surface = {};
    local_points.clear();
    bodies.assign(tags.size(), {});
    for (std::size_t i = 0; i < soft_bodies.size(); ++i) {
      append(soft_bodies[i], index_of(model.soft_bodies[i].id).value_or(0));
    }
    for (std::uint32_t body = 0; body < tags.size(); ++body) append_rigid(body);
    for (const auto& [id_a, id_b] : model.apart) {
      const std::optional<std::uint32_t> a = index_of(id_a);
      const std::optional<std::uint32_t> b = index_of(id_b);
      if (a && b) surface.apart.push_back(joined_key(*a, *b));
    }
  }

  void exempt() {
    Exemptions now;
    for (const auto& [vertex, first] : start.exempt.ignored) {
      if (const auto body = index_of(first_tags[first].id)) now.ignored.push_back({vertex, *body});
    }
    for (const auto& [first_a, first_b] : start.exempt.apart) {
      const std::optional<std::uint32_t> a = index_of(first_tags[first_a].id);
      const std::optional<std::uint32_t> b = index_of(first_tags[first_b].id);
      if (a && b) now.apart.push_back({*a, *b});
    }
    apply_exemptions(now, surface);
    for (std::size_t i = 0; i < start.own_clearances.size(); ++i) {
      surface.vertices[i].own_clearance = start.own_clearances[i];
    }
  }

  [[nodiscard]] std::vector<Vec3> world_shrinks(const StateData& state) const {
    std::vector<Vec3> shrinks;
    for (const BodySurface& soft : soft_bodies) {
      shrinks.insert(shrinks.end(), soft.shrinks.begin(), soft.shrinks.end());
    }
    while (shrinks.size() < surface.vertices.size()) {
      const std::uint32_t body = surface.vertices[shrinks.size()].body;
      for (const Vec3& shrink : shapes[model.kinds[tags[body].kind].shape].shrinks) {
        shrinks.push_back(state.poses[body].rotation * shrink * tags[body].scale);
      }
    }
    return shrinks;
  }

  [[nodiscard]] std::optional<std::uint32_t> index_of(std::uint32_t id) const {
    const auto found = std::partition_point(tags.begin(), tags.end(),
                                            [id](const BodyTag& tag) { return tag.id < id; });
    if (found == tags.end() || found->id != id) return std::nullopt;
    return static_cast<std::uint32_t>(found - tags.begin());
  }

  /// The runs that a pair's two features are counted in.
  [[nodiscard]] std::array<FeatureRun, 2> runs(PairKind kind, std::uint32_t a,
                                               std::uint32_t b) const {
    if (kind == PairKind::edge_edge) return {bodies[a].edges, bodies[b].edges};
    return {bodies[a].vertices,
            kind == PairKind::vertex_face ? bodies[b].triangles : bodies[b].planes};
  }
};

SceneSurface::SceneSurface(const Model& model, const StateData& initial)
    : implementation_(new Implementation{model}) {
  Implementation& own = *implementation_;
  own.make_surfaces(initial);
  own.assemble(initial);
  own.first_tags = initial.tags;
  std::vector<Vec3> positions;
  place(initial, positions);
  own.start = examine_start(
      {model, initial, own.surface, own.bodies, positions, own.world_shrinks(initial)});
  own.exempt();
}

SceneSurface::~SceneSurface() = default;

bool SceneSurface::follow(const StateData& state) {
  Implementation& own = *implementation_;
  const bool same = std::equal(own.tags.begin(), own.tags.end(), state.tags.begin(),
                               state.tags.end(), [](const BodyTag& a, const BodyTag& b) {
                                 return a.id == b.id && a.kind == b.kind && a.scale == b.scale;
                               });
  if (!same) {
    own.assemble(state);
    own.exempt();
  }
  return !std::exchange(own.followed, true) || !same;
}

const FeatureSurface& SceneSurface::features() const { return implementation_->surface; }

std::span<const Vec3> SceneSurface::local_points() const { return implementation_->local_points; }

void SceneSurface::place(const StateData& state, std::vector<Vec3>& positions) const {
  const Implementation& own = *implementation_;
  positions.assign(state.vertex_positions.begin(), state.vertex_positions.end());
  for (const Vec3& point : own.local_points) {
    positions.push_back(state.poses[own.surface.vertices[positions.size()].body] * point);
  }
}

std::span<const Vec3> SceneSurface::parted_start() const { return implementation_->start.parted; }

void SceneSurface::warn(std::vector<std::string>& warnings) const {
  const std::vector<std::string>& own = implementation_->start.warnings;
  warnings.insert(warnings.end(), own.begin(), own.end());
}

FeatureContact SceneSurface::lasting(FeaturePair pair) const {
  const Implementation& own = *implementation_;
  const FeatureSurface& surface = own.surface;
  const PairKind kind = pair.kind();
  const std::uint32_t first =
      kind == PairKind::edge_edge ? surface.edges[pair.first()][0] : pair.first();
  const std::uint32_t second = kind == PairKind::edge_edge ? surface.edges[pair.second()][0]
                               : kind == PairKind::vertex_face
                                   ? surface.triangles[pair.second()][0]
                                   : surface.planes[pair.second()].origin;
  const std::uint32_t a = surface.vertices[first].body;
  const std::uint32_t b = surface.vertices[second].body;
  const auto [run_a, run_b] = own.runs(kind, a, b);
  return {.a = own.tags[a].id,
          .b = own.tags[b].id,
          .feature_a = pair.first() - run_a.first,
          .feature_b = pair.second() - run_b.first,
          .kind = static_cast<std::uint32_t>(kind)};
}

std::optional<FeaturePair> SceneSurface::pair_of(const FeatureContact& contact) const {
  const Implementation& own = *implementation_;
  const std::optional<std::uint32_t> a = own.index_of(contact.a);
  const std::optional<std::uint32_t> b = own.index_of(contact.b);
  if (!a || !b || contact.kind > static_cast<std::uint32_t>(PairKind::vertex_plane)) {
    return std::nullopt;
  }
  const auto kind = static_cast<PairKind>(contact.kind);
  const auto [run_a, run_b] = own.runs(kind, *a, *b);
  if (contact.feature_a >= run_a.count || contact.feature_b >= run_b.count) return std::nullopt;
  return FeaturePair::of(kind, run_a.first + contact.feature_a, run_b.first + contact.feature_b);
}

}  // namespace stiction
