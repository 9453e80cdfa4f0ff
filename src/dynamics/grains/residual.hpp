// The residual of docs/solvers.md, for grains on a device.
#pragma once

#include <cstdint>

#include "dynamics/grains/problem.hpp"

namespace stiction::grains {

/// Recomputes velocities from the present impulses: of the listed grains, or of all.
void update_velocities(Executor& executor, const ProblemView& problem, Reads<std::uint32_t> listed);
void update_velocities(Executor& executor, const ProblemView& problem);

/// m/s: the largest error of a contact, under Coulomb's law if `exact` and else its relaxation.
[[nodiscard]] double velocity_error(Executor& executor, const ProblemView& problem, bool exact);

/// m/s: the error of applying no impulse, kept above the rounding error of the grains' speed.
[[nodiscard]] double error_scale(Executor& executor, const ProblemView& problem);

void clear_impulses(Executor& executor, const ProblemView& problem);

}  // namespace stiction::grains
