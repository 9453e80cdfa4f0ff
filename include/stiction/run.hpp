// A whole run: from a scene to a recording and a summary.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "stiction/scene.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

/// The totals of a run so far.
struct RunProgress {
  std::int64_t steps = 0;
  std::int64_t planned_steps = 0;  ///< The duration over the time step, rounded.
  std::int64_t frames = 0;
  double time = 0;     ///< Simulated seconds.
  double seconds = 0;  ///< By the clock, since this call's first step began.
  std::size_t bodies = 0;
  std::int64_t unconverged_steps = 0;
  double first_unconverged_time = 0;  ///< At the end of that step, if there was one.
  double max_residual = 0;
  double max_penetration = 0;
  std::int64_t resumed_steps = 0;  ///< Those of `steps` that were taken before this call.
};

struct RunOptions {
  std::filesystem::path recording;  ///< Empty for none.
  std::filesystem::path summary;    ///< Where to write the summary too. Empty for nowhere.
  SimulationOptions simulation;
  bool strict = false;  ///< Stop after the first step that does not converge.
  std::function<void(const std::string&)> on_warning;
  /// Called between steps, up to 20 times a second. Returning false stops the run.
  std::function<bool(const RunProgress&)> on_progress;
  double checkpoint_every = 60;  ///< Seconds, by the clock.
};

/// Those that RunOptions has too mean the same.
struct ResumeOptions {
  std::optional<double> duration;  ///< Replaces the scene's, to extend the run.
  std::filesystem::path summary;
  int threads = 0;
  std::optional<Device> device;  ///< By default, the one that the run last used.
  bool strict = false;
  std::function<void(const std::string&)> on_warning;
  std::function<bool(const RunProgress&)> on_progress;
  double checkpoint_every = 60;
};

struct RunResult : RunProgress {
  std::string summary;  ///< JSON: see docs/command-line.md.
};

/// Simulates the scene for its duration. A wrong scene leaves an earlier recording untouched. If a
/// step fails, the recording ends at the last good state and the Error is passed on.
RunResult run(const Scene& scene, const RunOptions& options = {});

/// Continues the run in a recording, whether it was stopped, killed or finished, to the same bits
/// as one that went straight through. The totals and the summary are those of the whole run.
RunResult resume(const std::filesystem::path& recording, const ResumeOptions& options = {});

struct SceneDescription {
  std::string text;  ///< For people: the bodies with their sizes and masses, the joints and sinks.
  std::vector<std::string> warnings;
};

/// Validates a scene as `run` would, without taking a step.
[[nodiscard]] SceneDescription describe(const Scene& scene);

}  // namespace stiction
