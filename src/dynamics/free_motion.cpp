#include "dynamics/free_motion.hpp"

#include <algorithm>
#include <cmath>

#include "exec/memory.hpp"
#include "exec/parallel.hpp"
#include "model/controls.hpp"
#include "model/population.hpp"

namespace stiction {
namespace {

double fifth_power(double x) { return x * x * x * x * x; }

Mat3 turned(const Mat3& tensor, const Quat& rotation) {
  const Mat3 axes = to_mat3(rotation);
  return axes * tensor * transposed(axes);
}

}  // namespace

Mat3 world_inertia(const BodyKind& kind, const BodyTag& tag, const Quat& rotation) {
  return (kind.isotropic ? kind.inertia : turned(kind.inertia, rotation)) * fifth_power(tag.scale);
}

void set_bodies(const Model& model, const StateData& state, Problem& problem) {
  const std::size_t count = state.body_count();
  const bool anisotropic =
      std::any_of(model.laws.begin(), model.laws.end(),
                  [](const ContactLaw& law) { return law.friction_across != law.friction; });
  resize_with_room(problem.bodies, count + 1);
  resize_with_room(problem.centers, count + 1);
  resize_with_room(problem.velocities, count + 1);
  resize_with_room(problem.friction_axes, anisotropic ? count + 1 : 0);
  problem.bodies[count] = {};
  problem.velocities[count] = {};
  const Twist fall{gravity_of(model, state), {}};

  for_each_index(count, [&](std::size_t index) {
    const BodyTag& tag = state.tags[index];
    const BodyKind& kind = model.kinds[tag.kind];
    const Quat& rotation = state.poses[index].rotation;
    ProblemBody body{state.velocities[index]};
    if (kind.type == BodyType::rigid) {
      body.inverse_mass = 1 / body_mass(model, tag);
      body.inverse_inertia =
          to_sym3((kind.isotropic ? kind.inverse_inertia : turned(kind.inverse_inertia, rotation)) *
                  (1 / fifth_power(tag.scale)));
      body.grain = kind.isotropic && model.colliders[kind.shape].sphere_radius() > 0;
      body.free += (body.response(load_of(model, state, tag)) + fall) * model.time_step;
    }
    body.free.linear += kind.surface_velocity;
    problem.bodies[index] = body;
    problem.centers[index] = state.poses[index].position;
    problem.velocities[index] = body.free;
    if (anisotropic) problem.friction_axes[index] = rotation * kind.friction_axis.value_or(Vec3{});
  });
}

}  // namespace stiction
