#pragma once

#include <vector>

#include "model/soft_body.hpp"
#include "solvers/quasi_newton/objective.hpp"

namespace stiction::quasi_newton {

/// Descent from a solid that is largely inside out tends to end in a knot: a local minimum in which
/// the mesh winds twice about an edge. This then replaces the guess `x` by the rest shape, placed
/// where it best fits the target, if the step's energy is lower there.
void untangle_guess(const SoftBody& body, Objective& objective, std::vector<Vec3>& x);

}  // namespace stiction::quasi_newton
