#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/islands.hpp"
#include "exec/workspaces.hpp"
#include "model/model.hpp"
#include "simulation/batch_solver.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

/// Solves a problem island by island. Small islands share the threads out among them, and a large
/// one has them all.
class IslandSolver {
 public:
  explicit IslandSolver(const Model& model);

  /// Forgets the outcomes of the last step.
  void begin_step(std::int64_t step, std::size_t body_count);
  /// Call it whenever pairs or joints were added. `fall_speed` is what gravity gives in one step.
  void find_islands(const Problem& problem, double fall_speed);
  [[nodiscard]] std::span<const Island> islands() const { return islands_; }
  /// For each body, whether its island is bulk material.
  [[nodiscard]] const std::vector<std::uint8_t>& bulk() const { return bulk_; }
  /// Solves each island that has a flagged body, and clears the flags. Bulk material gets `share`
  /// of its default limit on sweeps.
  void solve(Problem& problem, std::span<std::uint8_t> flags, double share);

  /// Adds the outcomes to the report. Later solves of the step need not measure theirs exactly.
  void summarise(StepReport& report);
  [[nodiscard]] std::span<const Outcome> outcomes() const { return outcomes_; }
  [[nodiscard]] double sweep_seconds();

 private:
  const SolverSettings& settings_;
  double time_step_;
  SweepRule rule_;
  std::int64_t step_ = 0;
  bool summarised_ = false;
  IslandFinder finder_;
  std::span<const Island> islands_;
  std::vector<std::uint8_t> bulk_;
  std::vector<Island> small_;
  std::vector<std::size_t> batch_starts_;
  std::vector<std::uint32_t> slot_of_body_;
  std::vector<Outcome> outcomes_;
  BatchSolver large_solver_;
  Workspaces<BatchSolver> small_solvers_;  ///< One for each thread.
};

}  // namespace stiction
