#include <fmt/core.h>

#include <cmath>
#include <filesystem>
#include <memory>

#include "commands.hpp"
#include "console.hpp"
#include "scene_arguments.hpp"
#include "stiction/error.hpp"
#include "stiction/fclib.hpp"

namespace stiction::app {
namespace {

struct SolveArguments {
  std::string problem;
  std::string method = "auto";
  std::string summary;
  std::string history;
  FclibOptions options;
  bool strict = false;
};

struct ExtractArguments {
  SceneArguments scene;
  std::string problem;
  std::optional<std::int64_t> step;
};

int solve(const SolveArguments& given) {
  if (given.history == "-") {
    throw Error(Error::Kind::bad_input, "--history cannot go to standard output. Name a file.");
  }
  FclibOptions options = given.options;
  if (given.method != "auto") options.method = given.method == "cone" ? Method::cone : Method::prox;
  if (given.summary != "-") options.summary = given.summary;
  options.history = given.history;
  const FclibResult result = solve_fclib(given.problem, options);

  const std::string outcome =
      fmt::format("a residual of {:.2g} after {} iteration{} and {:.3g} ms", result.residual,
                  result.iterations, result.iterations == 1 ? "" : "s", 1000 * result.seconds);
  if (result.converged) {
    print_note(fmt::format("Solved, with {}.", outcome));
  } else {
    print_warning(fmt::format("not solved to {:g}, but to {}. Raise --max-iterations{}.",
                              options.tolerance, outcome,
                              options.method == Method::automatic
                                  ? " or --tolerance; the problem may also have no solution"
                                  : ", or use --method auto"));
  }
  if (given.summary == "-") print_result(result.summary);
  return given.strict && !result.converged ? exit_failed : exit_done;
}

int extract(const ExtractArguments& given) {
  const std::filesystem::path extension = std::filesystem::path(given.problem).extension();
  if (extension != ".hdf5" && extension != ".h5") {
    throw Error(Error::Kind::bad_input,
                fmt::format("{}: the name must end in .hdf5 or .h5.", given.problem));
  }
  const Scene scene = given.scene.load();
  Simulation simulation(scene);
  for (const std::string& warning : simulation.warnings()) print_warning(warning);
  const std::int64_t last = std::max(1LL, std::llround(scene.duration / scene.time_step));
  const std::int64_t step = given.step.value_or(last);
  if (step < 1 || step > last) {
    throw Error(Error::Kind::bad_input,
                fmt::format("--step is {}. The scene's steps run from 1 to {}.", step, last));
  }
  ProgressBar bar;
  while (simulation.steps() + 1 < step) {
    simulation.step();
    bar.show(static_cast<double>(simulation.steps()) / static_cast<double>(step));
  }
  bar.clear();
  write_fclib(simulation, given.problem);
  print_note(fmt::format("Wrote the problem of step {} to {}.", step, given.problem));
  return exit_done;
}

}  // namespace

Command solve_command() {
  const auto given = std::make_shared<SolveArguments>();
  return {
      "solve",
      "Solve a frictional contact problem in the FCLIB format",
      {{"PROBLEM", "", "An HDF5 file with a local or global problem", &given->problem},
       {"--method",
        "M",
        "auto (the default), cone or prox",
        &given->method,
        {"auto", "cone", "prox"}},
       {"--tolerance", "T", "The residual to reach; by default 1e-8", &given->options.tolerance},
       {"--max-iterations", "N", "Sweeps and factorisations together",
        &given->options.max_iterations},
       {"--summary", "FILE", "Write the reactions and figures as JSON; - for standard output",
        &given->summary},
       {"--history", "FILE", "Write the residual after each iteration as CSV", &given->history},
       {"--strict", "", "End with status 1 if the tolerance is not reached", &given->strict}},
      [given] { return solve(*given); }};
}

Command extract_command() {
  const auto given = std::make_shared<ExtractArguments>();
  return {"extract", "Write one step of a scene as an FCLIB problem",
          given->scene.with({{"PROBLEM", "", "The file to write, ending in .hdf5", &given->problem},
                             {"--step", "N", "Counted from 1; by default the last", &given->step}}),
          [given] { return extract(*given); }};
}

}  // namespace stiction::app
