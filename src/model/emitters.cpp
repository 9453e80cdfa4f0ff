// An emitter draws spots in its box until a copy fits, and gives up for this step after a run of
// misses. The draws depend on the seed and the step alone, so a restored state repeats them.
#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "base/hash.hpp"
#include "collision/narrow_phase.hpp"
#include "model/copies.hpp"
#include "model/population.hpp"
#include "model/size_law.hpp"

namespace stiction {
namespace {

constexpr int most_misses = 32;

double largest_reach(const Model& model, const BodyKind& kind) {
  return model.colliders[kind.shape].reach() * (kind.sizes ? kind.sizes->largest() : 1);
}

/// The bodies that a new copy might touch. Those of about its size are kept in a grid.
class Surroundings {
 public:
  Surroundings(const Model& model, const StateData& state, const BodyKind& kind, const Aabb& region)
      : model_(model),
        state_(state),
        collider_(model.colliders[kind.shape]),
        origin_(kind.placement.position),
        largest_reach_(largest_reach(model, kind)),
        cell_size_(3 * largest_reach_) {
    for (std::uint32_t body = 0; body < state.body_count(); ++body) {
      const Vec3& center = state.poses[body].position;
      if (region.grown(reach(shape_of(body))).contains(center)) add(body);
    }
    for (const SoftBody& soft : model.soft_bodies) {
      const std::span<const Vec3> points = soft.own(state.vertex_positions);
      soft.for_each_element([&](const auto& corners) {
        Aabb box;
        for (const std::uint32_t corner : corners) box.include(points[corner]);
        box = box.grown(soft.thickness / 2);
        if (box.overlaps(region)) elements_.push_back(box);
      });
    }
  }

  void add(std::uint32_t body) {
    if (reach(shape_of(body)) > 2 * largest_reach_) {
      large_.push_back(body);
    } else {
      grid_.emplace(cell_key(state_.poses[body].position, {}), body);
    }
  }

  bool has_room(const Pose& pose, double scale) {
    const MovingShape copy{&collider_, pose, {}, scale};
    const Aabb bounds = Aabb{pose.position, pose.position}.grown(reach(copy));
    const auto is_near = [&](const Aabb& element) { return element.overlaps(bounds); };
    if (std::any_of(elements_.begin(), elements_.end(), is_near)) return false;
    for (const std::int64_t x : {-1, 0, 1}) {
      for (const std::int64_t y : {-1, 0, 1}) {
        for (const std::int64_t z : {-1, 0, 1}) {
          const auto [begin, end] = grid_.equal_range(cell_key(pose.position, {x, y, z}));
          if (std::any_of(begin, end, [&](const auto& e) { return hits(copy, e.second); })) {
            return false;
          }
        }
      }
    }
    return std::none_of(large_.begin(), large_.end(),
                        [&](std::uint32_t body) { return hits(copy, body); });
  }

 private:
  static double reach(const MovingShape& shape) { return shape.collider->reach() * shape.scale; }

  [[nodiscard]] MovingShape shape_of(std::uint32_t body) const {
    const BodyTag& tag = state_.tags[body];
    return {&model_.colliders[model_.kinds[tag.kind].shape], state_.poses[body], {}, tag.scale};
  }

  [[nodiscard]] std::uint64_t cell_key(const Vec3& point,
                                       const std::array<std::int64_t, 3>& step) const {
    const Vector3 cell = to_array((point - origin_) / cell_size_);
    std::uint64_t key = 0;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const auto index = static_cast<std::int64_t>(std::clamp(std::floor(cell[axis]), -1e15, 1e15));
      key = mix_bits(key ^ static_cast<std::uint64_t>(index + step[axis]));
    }
    return key;
  }

  bool hits(const MovingShape& copy, std::uint32_t body) {
    const MovingShape other = shape_of(body);
    if (norm(copy.pose.position - other.pose.position) >= reach(copy) + reach(other)) return false;
    if (collider_.sphere_radius() > 0 && other.collider->sphere_radius() > 0) return true;
    points_.clear();
    narrow_phase_.collide(copy, other, 0, points_);
    return std::any_of(points_.begin(), points_.end(),
                       [](const ContactPoint& point) { return point.gap < 0; });
  }

  const Model& model_;
  const StateData& state_;
  const Collider& collider_;
  Vec3 origin_;
  double largest_reach_;
  double cell_size_;
  std::unordered_multimap<std::uint64_t, std::uint32_t> grid_;
  std::vector<std::uint32_t> large_;
  std::vector<Aabb> elements_;  ///< Of soft bodies and cloth, whose shapes have no parts.
  NarrowPhase narrow_phase_;
  std::vector<ContactPoint> points_;
};

/// The first copy is due just after `start`, so that t seconds bring rate * t of them.
std::uint64_t copies_due(const Emitter& emitter, double time) {
  const double due = std::ceil((time * (1 - 1e-12) - emitter.start) * emitter.rate);
  const auto limit = static_cast<double>(emitter.count.value_or(world_id));
  return static_cast<std::uint64_t>(std::clamp(due, 0.0, limit));
}

}  // namespace

bool emitter_is_due(const Model& model, const StateData& state, std::uint32_t kind) {
  const std::optional<Emitter>& emitter = model.kinds[kind].emitter;
  return emitter && state.emitted[kind] <
                        copies_due(*emitter, static_cast<double>(state.steps) * model.time_step);
}

Aabb emitter_region(const Model& model, const BodyKind& kind, const Emitter& emitter) {
  const Vec3 spread = to_vec3(emitter.size) * 0.5;
  const Vec3& origin = kind.placement.position;
  return Aabb{origin - spread, origin + spread}.grown(norm(kind.center) +
                                                      largest_reach(model, kind));
}

void run_emitters(const Model& model, StateData& state, std::size_t unseen) {
  const double time = static_cast<double>(state.steps) * model.time_step;
  for (std::uint32_t number = 0; number < model.kinds.size(); ++number) {
    const BodyKind& kind = model.kinds[number];
    if (!kind.emitter) continue;
    const Emitter& emitter = *kind.emitter;
    const std::uint64_t due = copies_due(emitter, time);
    if (state.emitted[number] >= due) continue;

    const Vec3 spread = to_vec3(emitter.size) * 0.5;
    Surroundings surroundings(model, state, kind, emitter_region(model, kind, emitter));
    Random random(mix_bits(emitter.seed) ^ number, static_cast<std::uint64_t>(state.steps));
    for (int misses = 0; state.emitted[number] < due && misses < most_misses;) {
      const Pose pose = scattered_pose(kind, {}, spread, emitter.random_rotation, random);
      const double scale = copy_scale(kind, state.emitted[number]);
      if (!surroundings.has_room(pose, scale)) {
        ++misses;
        continue;
      }
      if (state.body_count() + unseen >= most_bodies) {
        fail("the emitter of \"{}\" has filled the scene with {} bodies. Give it a `count`.",
             kind.name, most_bodies);
      }
      append_body(model, number, pose, scale, state);
      surroundings.add(static_cast<std::uint32_t>(state.body_count() - 1));
      misses = 0;
    }
  }
}

}  // namespace stiction
