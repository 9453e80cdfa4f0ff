#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "stiction/simulation.hpp"

namespace stiction {

struct BatchOptions {
  std::int64_t steps = 1;
  int threads = 0;  ///< Zero uses every core. Results do not depend on it.
  /// Called on the caller's thread some 20 times a second, when all have taken the same number of
  /// steps. Returning false stops them there.
  std::function<bool()> on_progress;
};

/// Steps distinct simulations side by side. Each report has the worst of that simulation's steps,
/// with iterations and seconds summed. If a step fails, the others still take theirs, and then the
/// first Error is passed on.
std::vector<StepReport> step_all(std::span<Simulation* const> simulations,
                                 const BatchOptions& options = {});

}  // namespace stiction
