#pragma once

#include "stiction/scene.hpp"

namespace stiction {

/// Refuses an option that is out of range, or that belongs to another method. The method must have
/// been chosen.
void check_solver(const SolverSettings& solver);

}  // namespace stiction
