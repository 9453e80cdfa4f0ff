// Carries contact impulses from one step to the next, in world axes.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "dynamics/problem.hpp"
#include "model/state.hpp"

namespace stiction {

/// A wedged body's impulses grow without bound, and would hold or throw it once it is free.
[[nodiscard]] inline bool was_wedged(const StateData& state, std::uint32_t id) {
  return std::binary_search(state.wedged.begin(), state.wedged.end(), id);
}

/// Gives each past impulse to the nearest contact of the same pair that faces the same way. Points
/// need no names, and a pair keeps its total impulse when they split, merge or change order.
void recall_impulses(const StateData& state, Problem& problem);

/// Keeps the contacts that carry force, and sums the force on each body. `chunk_starts` is scratch.
void remember_impulses(const Problem& problem, double time_step,
                       std::vector<std::uint32_t>& chunk_starts, StateData& state);

}  // namespace stiction
