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

/// The implicit midpoint rule on Euler's equations, in the body's axes. It turns the angular
/// momentum by the Cayley rotation of the mean spin, so turning the body by the same keeps the
/// momentum fixed in the world. Returns that rotation.
Quat tumble(const BodyKind& kind, Vec3& spin, double span) {
  // The Cayley angle falls short of the true one, and a longer step makes up for it.
  const double half_angle = std::min(norm(spin) * span / 2, 0.2);
  const double half_step = span / 2 * (std::tan(half_angle) / half_angle);
  Vec3 mean = spin;
  for (int iteration = 0; iteration < 40; ++iteration) {
    const Vec3 before = mean;
    mean = spin - kind.inverse_inertia * cross(mean, kind.inertia * mean) * half_step;
    if (norm_squared(mean - before) <= 1e-28 * norm_squared(mean)) break;
  }
  spin = mean * 2 - spin;
  return normalized(Quat{1, mean * half_step});
}

}  // namespace

Flight coast(const BodyKind& kind, const Pose& pose, const Twist& velocity, double span) {
  Flight flight{{pose.position + velocity.linear * span, pose.rotation}, velocity};
  const double angle = norm(velocity.angular) * span;
  if (!(angle > 0)) return flight;
  // The iteration in `tumble` contracts only for turns well under a radian.
  constexpr double largest_turn = 0.3;
  constexpr double most_parts = 256;
  if (kind.isotropic || angle < 1e-9 || angle > largest_turn * most_parts) {
    flight.pose.rotation =
        normalized(from_rotation_vector(velocity.angular * span) * pose.rotation);
    return flight;
  }
  const int parts = static_cast<int>(std::ceil(angle / largest_turn));
  Vec3 spin = inverse(pose.rotation) * velocity.angular;
  for (int part = 0; part < parts; ++part) {
    flight.pose.rotation = flight.pose.rotation * tumble(kind, spin, span / parts);
  }
  flight.pose.rotation = normalized(flight.pose.rotation);
  flight.velocity.angular = flight.pose.rotation * spin;
  return flight;
}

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
