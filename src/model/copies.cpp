#include "model/copies.hpp"

#include <cmath>
#include <numbers>

#include "model/motion.hpp"

namespace stiction {
namespace {

/// Uniform over all rotations (Shoemake).
Quat draw_rotation(Random& random) {
  const double share = random.uniform();
  const double first = random.uniform(0, 2 * std::numbers::pi);
  const double second = random.uniform(0, 2 * std::numbers::pi);
  const double a = std::sqrt(1 - share);
  const double b = std::sqrt(share);
  return {b * std::cos(second), {a * std::sin(first), a * std::cos(first), b * std::sin(second)}};
}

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
    return static_cast<double>(list.positions.size());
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

  double operator()(const Fill& /*fill*/) const { item.refuse("`fill` is not available."); }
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
    append_body(model, kind, pose, 1, state);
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
    for (std::size_t i = 0; i < list->positions.size(); ++i) {
      const Pose pose = body_frame(shared, to_vec3(list->positions[i]), shared.placement.rotation);
      const double scale =
          list->radii.empty() ? 1 : list->radii[i] / std::get<shapes::Sphere>(body.shape).radius;
      append_body(model, kind, pose, scale, state);
    }
  }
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
