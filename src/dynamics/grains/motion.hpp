// How grains move between impulses, and what a step leaves in the next state.
#pragma once

#include <cstdint>

#include "dynamics/grains/bias.hpp"
#include "dynamics/grains/obstacles.hpp"
#include "dynamics/grains/problem.hpp"

namespace stiction::grains {

/// A grain that touched something is taken to keep its velocity, and any other to fall.
void predict_travel(const GrainState& state, const StepRules& rules, GrainProblem& problem);

/// Applies gravity and loads over one step. `set_loads` replace the kinds' loads.
void set_free_motion(const GrainState& state, const StepRules& rules, Reads<SetLoad> set_loads,
                     GrainProblem& problem);

void take_solved_travel(const GrainState& state, double time_step, GrainProblem& problem);

/// Grains go by their travel, and leave with their present velocities.
void move_bodies(const GrainState& now, Reads<Placement> placements, double time_step,
                 GrainProblem& problem, GrainState& next);

/// Keeps the contacts that carry force, and their torques if `torques`. No id reaches `id_limit`.
void remember_impulses(const GrainState& now, std::uint64_t id_limit, bool torques,
                       GrainProblem& problem, GrainState& next);

/// Moves the grains by the problem's velocities, and leaves their own as they are.
void shift_bodies(double time_step, GrainProblem& problem, GrainState& state);

/// J: kinetic and gravitational.
[[nodiscard]] double total_energy(Executor& executor, const GrainState& state, const Vec3& gravity);

}  // namespace stiction::grains
