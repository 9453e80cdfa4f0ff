#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/problem.hpp"
#include "dynamics/sweep/sweeper.hpp"
#include "simulation/effort.hpp"
#include "solvers/coulomb_newton/coulomb_newton.hpp"

namespace stiction {

/// How the last solve of a body's island ended.
struct Outcome {
  double scale = 0;  ///< m/s: the error of doing nothing.
  double error = 0;  ///< m/s
  double relaxed_error = 0;
  int iterations = 0;  ///< Summed over the solves of one step.
  bool converged = true;
  bool hopeless = false;  ///< The Newton solver found nothing near a solution.
};

/// What all batches of one solve share.
struct SolveRequest {
  Problem& problem;
  const SolverSettings& settings;
  const SweepRule& rule;
  double time_step;
  std::int64_t step;                   ///< The number of steps taken before this one.
  double share;                        ///< Of the default limit on sweeps.
  bool reported;                       ///< The outcome goes into the step's report.
  std::span<const std::uint8_t> bulk;  ///< For each body.
  std::span<std::uint32_t> slot_of_body;
  std::span<Outcome> outcomes;  ///< For each body.
};

/// Solves some islands side by side in the SIMD lanes. Each leaves the batch as soon as it reaches
/// its tolerance, runs out of sweeps or goes to the Newton solver.
class BatchSolver {
 public:
  void solve(const SolveRequest& request, std::span<const Island> islands);

  [[nodiscard]] double sweep_seconds() const { return single_.seconds() + double_.seconds(); }

 private:
  struct Progress {
    Island island;
    bool bulk = false;
    Effort effort;
    double scale = 0;
    double error = 0;
    int iterations = 0;
    bool newton_tried = false;
    bool factorised = false;  ///< The Newton solver has had its full try.
    bool hopeless = false;

    [[nodiscard]] double target() const { return effort.tolerance * scale; }
  };

  /// For bulk material under `auto`. It may raise the limit on sweeps.
  static Pace bulk_pace(const SolveRequest& request, Progress& progress);
  template <class Real>
  void sweep_in_stages(const SolveRequest& request, Sweeper<Real>& sweeper);
  /// After `sweeps` more sweeps. Tells whether the island needs further ones.
  bool advance(const SolveRequest& request, Progress& progress, int sweeps);
  // These are in hand_over.cpp.
  bool try_mechanism(const SolveRequest& request, Progress& progress);
  void tighten_joints(const SolveRequest& request, Progress& progress);
  void refresh(const SolveRequest& request, Progress& progress);
  int affordable_factorisations(const SolveRequest& request, const Progress& progress);
  bool try_newton(const SolveRequest& request, Progress& progress, double sweeps_needed);

  std::vector<Progress> pending_;
  std::vector<Island> loaded_;
  Sweeper<float> single_;
  Sweeper<double> double_;
  CoulombNewton newton_;

  static void finish(const SolveRequest& request, const Progress& progress);
};

}  // namespace stiction
