// How bodies move between impulses.
#pragma once

#include "dynamics/coast.hpp"
#include "dynamics/problem.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

/// About the centre of mass, in world axes.
[[nodiscard]] Mat3 world_inertia(const BodyKind& kind, const BodyTag& tag, const Quat& rotation);

/// Sets the problem's bodies, with gravity and loads applied over one step. The world comes last.
void set_bodies(const Model& model, const StateData& state, Problem& problem);

}  // namespace stiction
