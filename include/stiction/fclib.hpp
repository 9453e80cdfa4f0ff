// Frictional contact problems in the FCLIB format. See docs/fclib.md.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "stiction/scene.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

struct FclibOptions {
  Method method = Method::automatic;
  double tolerance = 1e-8;            ///< On the residual.
  std::optional<int> max_iterations;  ///< Sweeps and factorisations together.
  std::filesystem::path summary;      ///< Where to write the summary too. Empty for nowhere.
  std::filesystem::path history;      ///< Where to write each iteration's residual, as CSV.
};

struct FclibResult {
  bool converged = false;
  double residual = 0;
  int iterations = 0;
  double seconds = 0;   ///< Solving alone, without reading and writing.
  std::string summary;  ///< JSON, with the reactions.
};

/// Solves a local or global problem, from zero impulses. The file is read in a child process.
FclibResult solve_fclib(const std::filesystem::path& problem, const FclibOptions& options = {});

/// Writes the problem of the simulation's next step in global form, and leaves its state as it is.
/// Throws Error if the step has no contacts, or a law that the format cannot express.
void write_fclib(Simulation& simulation, const std::filesystem::path& problem);

}  // namespace stiction
