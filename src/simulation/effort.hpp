// How hard each island is solved. Every rule depends on the island alone, never on the clock.
#pragma once

#include <cstddef>

#include "dynamics/problem.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// Touching pairs and joints.
inline std::size_t link_count(const Island& island) {
  return island.pairs.size() + island.blocks.size();
}

/// An island with fewer links is never bulk material.
constexpr std::size_t least_bulk_links = 128;
/// One with more always is, and is never factorised.
constexpr std::size_t most_structure_links = 10000;

/// Loose bodies of like mass that meet at points. Sweeps hold such a heap well enough, while its
/// many contacts at the edge of slipping take the Newton solver dozens of steps.
[[nodiscard]] bool is_heap(const Problem& problem, const Island& island);

/// Bulk material, as against a structure or a mechanism: a heap, or a large structure in which
/// something moves faster than `calm_speed`.
[[nodiscard]] bool is_bulk(const Problem& problem, const Island& island, double calm_speed);

struct Effort {
  double tolerance = 0;
  int most_iterations = 0;
};

/// Bulk material gets `share` of its default limit on sweeps.
[[nodiscard]] Effort effort_for(std::size_t links, bool bulk, double share,
                                const SolverSettings& settings);

/// m/s: the root mean square of the free velocities.
[[nodiscard]] double typical_speed(const Problem& problem, const Island& island);

/// m: the radius of the smallest body, had it been a sphere with the same mass and inertia.
[[nodiscard]] double least_size(const Problem& problem, const Island& island);

}  // namespace stiction
