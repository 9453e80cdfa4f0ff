// The totals of a run, and their JSON form (docs/command-line.md).
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "stiction/run.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

/// The duration over the time step, rounded.
[[nodiscard]] std::int64_t planned_steps(const Scene& scene);

struct RunTotals : RunProgress {
  double setup_seconds = 0;  ///< Building the simulation, which the total leaves out.
  double total_seconds = 0;
  double collision_seconds = 0;
  double solve_seconds = 0;
  double output_seconds = 0;
  std::int64_t iterations = 0;
  std::size_t max_contacts = 0;
  double initial_energy = 0;
  double velocity_error = 0;  ///< Of the last step, which tells its sticking contacts.

  /// Counts the step that the simulation has just taken.
  void add(const Simulation& simulation, const StepReport& report);
};

/// What a checkpoint keeps of them. A key that is absent leaves its total at zero.
[[nodiscard]] std::string totals_json(const RunTotals& totals);
void read_totals(const std::string& text, RunTotals& totals);

[[nodiscard]] std::string summary_json(const Simulation& simulation, const RunTotals& totals);

}  // namespace stiction
