// How bodies move between impulses.
#pragma once

#include "dynamics/problem.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

struct Flight {
  Pose pose;
  Twist velocity;
};

/// Where a rigid body with no load is after `span`. Kinetic energy and angular momentum are kept to
/// rounding error, and a spin about a principal axis is exact.
[[nodiscard]] Flight coast(const BodyKind& kind, const Pose& pose, const Twist& velocity,
                           double span);

/// About the centre of mass, in world axes.
[[nodiscard]] Mat3 world_inertia(const BodyKind& kind, const BodyTag& tag, const Quat& rotation);

/// Sets the problem's bodies, with gravity and loads applied over one step. The world comes last.
void set_bodies(const Model& model, const StateData& state, Problem& problem);

}  // namespace stiction
