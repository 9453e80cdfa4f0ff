#include "model/copies.hpp"

#include <cmath>
#include <numbers>

#include "model/motion.hpp"
#include "model/size_law.hpp"

namespace stiction {
namespace {

/// Counts in floating point, which cannot overflow.
struct CopyCheck {
  const Item& item;
  const Body& body;

  double operator()(const Lattice& lattice) const {
    item.vector("pitch", lattice.pitch);
    item.not_negative("jitter", lattice.jitter);
    double count = 1;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t along = lattice.counts[axis];
      if (along < 1) item.refuse("each count of `lattice` must be 1 or more, not {}.", along);
      if (along > 1 && lattice.pitch[axis] == 0) {
        item.refuse("`copies` needs a `pitch` along {}, or they coincide.", "xyz"[axis]);
      }
      count *= static_cast<double>(along);
    }
    return count;
  }

  double operator()(const CopyList& list) const {
    const std::string file = list.file.empty() ? "the list of `copies`" : list.file;
    if (list.positions.empty()) item.refuse("{} has no positions.", file);
    if (!list.radii.empty() && !std::holds_alternative<shapes::Sphere>(body.shape)) {
      item.refuse("{} gives a `radius`, but the shape is not a sphere.", file);
    }
    if (!list.radii.empty() && body.center_of_mass) {
      item.refuse("{} gives a `radius`, which cannot scale a `center_of_mass`. Remove one.", file);
    }
    if (!list.radii.empty() && deforms(body.type)) {
      item.refuse("{} gives a `radius`, but the copies of a soft body are all one size.", file);
    }
    if (!list.radii.empty() && list.radii.size() != list.positions.size()) {
      item.refuse("{} has {} radii for {} positions.", file, list.radii.size(),
                  list.positions.size());
    }
    for (const Vector3& position : list.positions) item.vector("a position of copies", position);
    for (const double radius : list.radii) item.positive("a radius of copies", radius);
    check_states(list, file);
    return static_cast<double>(list.positions.size());
  }

  void check_states(const CopyList& list, const std::string& file) const {
    const auto check = [&](std::size_t count, std::string_view key, bool given) {
      if (count == 0) return;
      if (count != list.positions.size()) {
        item.refuse("{} has {} of `{}` for {} positions.", file, count, key, list.positions.size());
      }
      if (given) item.refuse("{} gives each copy its `{}`. Remove the body's.", file, key);
    };
    check(list.rotations.size(), "rotation", body.rotation != Quaternion{1, 0, 0, 0});
    check(list.velocities.size(), "velocity", body.velocity != Vector3{});
    check(list.angular_velocities.size(), "angular_velocity", body.angular_velocity != Vector3{});
    if (body.type == BodyType::fixed &&
        list.velocities.size() + list.angular_velocities.size() > 0) {
      item.refuse("{} gives velocities, but the body is fixed.", file);
    }
    for (const Quaternion& rotation : list.rotations) item.rotation("rotation", rotation);
    for (const Vector3& velocity : list.velocities) item.vector("velocity", velocity);
    for (const Vector3& spin : list.angular_velocities) item.vector("angular_velocity", spin);
  }

  double operator()(const Emitter& emitter) const {
    if (body.type != BodyType::rigid) item.refuse("an emitter makes only rigid bodies.");
    for (const double edge : emitter.size) item.not_negative("size", edge);
    item.positive("rate", emitter.rate);
    item.not_negative("start", emitter.start);
    if (emitter.count && *emitter.count < 1) {
      item.refuse("`count` must be 1 or more, not {}.", *emitter.count);
    }
    return 0;
  }

  double operator()(const Fill& fill) const {
    if (deforms(body.type)) item.refuse("`fill` makes rigid and fixed bodies. Use a `lattice`.");
    if (fill.count && fill.mass) item.refuse("`fill` takes a `count` or a `mass`, not both.");
    if (fill.mass) item.positive("mass", *fill.mass);
    if (fill.count && *fill.count < 1) {
      item.refuse("`count` must be 1 or more, not {}.", *fill.count);
    }
    return static_cast<double>(fill.count.value_or(0));
  }
};

Pose body_frame(const BodyKind& kind, const Vec3& offset, const Quat& rotation) {
  return {kind.placement.position + offset + rotation * kind.center, rotation};
}

void place_lattice(const Model& model, std::uint32_t kind, const Lattice& lattice,
                   StateData& state) {
  const auto [along_x, along_y, along_z] = lattice.counts;
  const Vec3 spread{lattice.jitter, lattice.jitter, lattice.jitter};
  for (std::int64_t copy = 0; copy < along_x * along_y * along_z; ++copy) {
    const std::int64_t row = copy / along_x;
    const std::int64_t layer = row / along_y;
    const Vec3 cell{static_cast<double>(copy % along_x), static_cast<double>(row % along_y),
                    static_cast<double>(layer)};
    Random random(lattice.seed, static_cast<std::uint64_t>(copy));
    const Pose pose = scattered_pose(model.kinds[kind], scaled(cell, to_vec3(lattice.pitch)),
                                     spread, lattice.random_rotation, random);
    append_body(model, kind, pose, copy_scale(model.kinds[kind], state.emitted[kind]), state);
  }
}

void place_list(const Model& model, std::uint32_t kind, const Body& body, const CopyList& list,
                StateData& state) {
  const BodyKind& shared = model.kinds[kind];
  for (std::size_t i = 0; i < list.positions.size(); ++i) {
    const Quat rotation =
        list.rotations.empty() ? shared.placement.rotation : normalized(to_quat(list.rotations[i]));
    const double scale = list.radii.empty()
                             ? copy_scale(shared, i)
                             : list.radii[i] / std::get<shapes::Sphere>(body.shape).radius;
    append_body(model, kind, body_frame(shared, to_vec3(list.positions[i]), rotation), scale,
                state);
    Twist& velocity = state.velocities.back();
    if (!list.velocities.empty()) velocity.linear = to_vec3(list.velocities[i]);
    if (!list.angular_velocities.empty()) velocity.angular = to_vec3(list.angular_velocities[i]);
  }
}

}  // namespace

std::size_t check_copies(const Item& item, const Body& body, std::size_t earlier) {
  if (!body.copies) return 1;
  if (body.type == BodyType::kinematic) {
    item.refuse(
        "a kinematic body cannot have `copies`. Use a `compound` shape, or several bodies.");
  }
  const double count = std::visit(CopyCheck{item, body}, *body.copies);
  if (count + static_cast<double>(earlier) > most_bodies) {
    item.refuse("`copies` makes {:.3g} bodies, and a scene holds at most {}.", count, most_bodies);
  }
  return static_cast<std::size_t>(count);
}

void place_copies(const Model& model, std::uint32_t kind, const Body& body, StateData& state) {
  const BodyKind& shared = model.kinds[kind];
  if (shared.type == BodyType::kinematic) {
    append_body(model, kind, kinematic_pose(shared, 0), 1, state);
    state.velocities.back() = kinematic_velocity(shared, 0, model.time_step);
  } else if (!body.copies) {
    append_body(model, kind, body_frame(shared, {}, shared.placement.rotation), 1, state);
  } else if (const auto* lattice = std::get_if<Lattice>(&*body.copies)) {
    place_lattice(model, kind, *lattice, state);
  } else if (const auto* list = std::get_if<CopyList>(&*body.copies)) {
    place_list(model, kind, body, *list, state);
  }
}

Quat draw_rotation(Random& random) {
  const double share = random.uniform();
  const double first = random.uniform(0, 2 * std::numbers::pi);
  const double second = random.uniform(0, 2 * std::numbers::pi);
  const double a = std::sqrt(1 - share);
  const double b = std::sqrt(share);
  return {b * std::cos(second), {a * std::sin(first), a * std::cos(first), b * std::sin(second)}};
}

double copy_scale(const BodyKind& kind, std::uint64_t copy) {
  return kind.sizes ? kind.sizes->scale(copy) : 1;
}

Pose scattered_pose(const BodyKind& kind, const Vec3& offset, const Vec3& spread,
                    bool random_rotation, Random& random) {
  const Vec3 draw{random.uniform(-1, 1), random.uniform(-1, 1), random.uniform(-1, 1)};
  return body_frame(kind, offset + scaled(draw, spread),
                    random_rotation ? draw_rotation(random) : kind.placement.rotation);
}

void append_body(const Model& model, std::uint32_t kind, const Pose& pose, double scale,
                 StateData& state) {
  if (state.next_id >= world_id) fail("emitters have made more bodies than can be numbered");
  for_each_body_field(state, [](const char* /*name*/, auto& field) { field.emplace_back(); });
  state.tags.back() = {static_cast<std::uint32_t>(state.next_id++), kind, state.emitted[kind]++,
                       scale};
  state.poses.back() = pose;
  state.velocities.back() = model.kinds[kind].velocity;
}

}  // namespace stiction
