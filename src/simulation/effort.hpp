// How hard each island is solved. Every rule depends on the island alone, never on the clock.
#pragma once

#include <algorithm>
#include <cstddef>

#include "base/tune.hpp"
#include "dynamics/problem.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// Touching pairs and joints.
inline std::size_t link_count(const Island& island) {
  return island.pairs.size() + island.blocks.size();
}

/// Up to this many links an island is a structure or a mechanism, and beyond it bulk material.
constexpr std::size_t most_structure_links = 1000;

inline bool is_bulk(const Island& island) { return link_count(island) > most_structure_links; }

struct Effort {
  double tolerance = 0;
  int most_iterations = 0;
};

inline Effort effort_for(const Island& island, const SolverSettings& settings) {
  const std::size_t links = link_count(island);
  const bool bulk = links > most_structure_links;
  const double sweeps =
      std::clamp(TUNE("WORK", 1e5) / static_cast<double>(links), TUNE("SWEEPS", 120.0), 2000.0);
  return {settings.tolerance.value_or(bulk ? TUNE("TOL", 1e-3) : 1e-6),
          settings.max_iterations.value_or(static_cast<int>(sweeps))};
}

}  // namespace stiction
