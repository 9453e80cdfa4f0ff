// The part of a state that stays on the device while it steps grains. Bodies are in the host's
// order. One that is not a grain is an obstacle: fixed or kinematic, and of any shape.
#pragma once

#include <cstdint>

#include "exec/buffer.hpp"
#include "model/state.hpp"

namespace stiction::grains {

/// What never changes of a body.
struct GrainBody {
  std::uint32_t id = 0;
  std::uint32_t kind = 0;
  std::uint32_t material = 0;
  std::uint32_t obstacle = 0;  ///< Its number among the obstacles, if it is one.
  double radius = 0;           ///< Zero for an obstacle.
  double size = 0;             ///< What margins scale with. Zero if it collides with nothing.
  double inverse_mass = 0;
  double inverse_inertia = 0;

  [[nodiscard]] STICTION_INLINE bool is_grain() const { return radius > 0; }
};

struct GrainState {
  explicit GrainState(Executor& executor)
      : bodies(executor),
        poses(executor),
        velocities(executor),
        forces(executor),
        past(executor),
        past_torques(executor) {}

  [[nodiscard]] std::size_t size() const { return bodies.size(); }
  void resize(std::size_t count) {
    bodies.resize(count);
    poses.resize(count);
    velocities.resize(count);
    forces.resize(count);
  }
  void swap_bodies(GrainState& other) {
    bodies.swap(other.bodies);
    poses.swap(other.poses);
    velocities.swap(other.velocities);
    forces.swap(other.forces);
  }
  void swap(GrainState& other) {
    swap_bodies(other);
    past.swap(other.past);
    past_torques.swap(other.past_torques);
  }

  Buffer<GrainBody> bodies;
  Buffer<Pose> poses;
  Buffer<Twist> velocities;
  Buffer<Vec3> forces;  ///< Those on obstacles are left to the host: a floor's is a long sum.
  Buffer<PastContact> past;
  Buffer<Vec3> past_torques;
};

}  // namespace stiction::grains
