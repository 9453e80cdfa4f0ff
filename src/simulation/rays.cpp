#include "stiction/rays.hpp"

#include <algorithm>
#include <map>

#include "collision/ray.hpp"
#include "exec/parallel.hpp"
#include "model/item.hpp"
#include "model/population.hpp"
#include "simulation/internals.hpp"

namespace stiction {
namespace {

std::vector<std::uint8_t> ignored_bodies(const Model& model, const StateData& state,
                                         const std::vector<std::string>& names) {
  std::vector<std::uint8_t> ignored(state.body_count());
  for (const std::string& name : names) {
    const auto kind = std::find_if(model.kinds.begin(), model.kinds.end(),
                                   [&](const BodyKind& one) { return one.name == name; });
    if (kind == model.kinds.end()) {
      ignored[body_index(model, state, name)] = 1;
      continue;
    }
    for (std::size_t index = 0; index < ignored.size(); ++index) {
      if (&model.kinds[state.tags[index].kind] == &*kind) ignored[index] = 1;
    }
  }
  return ignored;
}

/// The bodies of one state, sorted for rays.
class RayTargets {
 public:
  RayTargets(const Model& model, const StateData& state, const std::vector<std::uint8_t>& ignored)
      : model_(model), state_(state) {
    std::vector<Aabb> boxes;
    for (std::uint32_t index = 0; index < state.body_count(); ++index) {
      if (ignored[index] != 0) continue;
      const Aabb box = admit(index);
      if (!is_finite(box.size())) {
        unbounded_.push_back(index);
        continue;
      }
      bounded_.push_back(index);
      boxes.push_back(box);
      bounds_.include(box);
    }
    tree_.build(boxes);
  }

  [[nodiscard]] RayHit first_hit(RayProbe ray) const {
    std::int64_t body = -1;
    const auto test = [&](std::uint32_t index) {
      const auto surface = surfaces_.find(index);
      if (surface != surfaces_.end()
              ? surface->second.cast(ray)
              : cast_ray(collider(index), state_.poses[index], state_.tags[index].scale, ray)) {
        body = index;
      }
    };
    for (const std::uint32_t index : unbounded_) test(index);
    visit_along(tree_, bounds_, ray, [&](std::uint32_t box) { test(bounded_[box]); });
    if (body < 0) return {};
    return {body, ray.length, to_array(ray.at(ray.length)), to_array(ray.normal)};
  }

 private:
  [[nodiscard]] const Collider& collider(std::uint32_t index) const {
    return model_.colliders[model_.kinds[state_.tags[index].kind].shape];
  }

  /// Returns the body's bounds.
  Aabb admit(std::uint32_t index) {
    const BodyTag& tag = state_.tags[index];
    if (const SoftBody* soft = find_soft_body(model_, tag.id)) {
      return surfaces_
          .try_emplace(index, soft->own(state_.vertex_positions), soft->triangles,
                       !soft->is_cloth())
          .first->second.bounds();
    }
    return collider(index)
        .bounds(state_.poses[index])
        .grown(collider(index).sphere_radius() * std::max(0.0, tag.scale - 1));
  }

  const Model& model_;
  const StateData& state_;
  std::map<std::uint32_t, RaySurface> surfaces_;  ///< Of the bodies that deform, by index.
  std::vector<std::uint32_t> unbounded_;
  std::vector<std::uint32_t> bounded_;  ///< The body of each of the tree's boxes.
  Aabb bounds_;
  Bvh tree_;
};

}  // namespace

std::vector<RayHit> cast_rays(const Simulation& simulation, std::span<const Ray> rays,
                              const RayOptions& options) {
  const Model& model = SimulationInternals::model(simulation);
  const StateData& state = SimulationInternals::state(simulation);
  const Item item("", "rays");
  if (options.max_distance != infinity) item.positive("max_distance", options.max_distance);
  std::vector<RayProbe> probes;
  probes.reserve(rays.size());
  for (const Ray& ray : rays) {
    probes.push_back({item.vector("origin", ray.origin), item.direction("direction", ray.direction),
                      options.max_distance});
  }
  const RayTargets targets(model, state, ignored_bodies(model, state, options.ignore));
  std::vector<RayHit> hits(rays.size());
  SimulationInternals::threads(simulation).run([&] {
    for_each_index(hits.size(),
                   [&](std::size_t index) { hits[index] = targets.first_hit(probes[index]); });
  });
  return hits;
}

}  // namespace stiction
