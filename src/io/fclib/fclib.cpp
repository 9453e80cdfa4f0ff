#include "stiction/fclib.hpp"

#include <fmt/format.h>

#include <span>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "io/fclib/file.hpp"
#include "io/fclib/solve.hpp"
#include "io/staged_file.hpp"
#include "model/method_choice.hpp"
#include "simulation/internals.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;

/// Passes on an Error with `place` before its message.
template <class Work>
auto naming(const std::string& place, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    if (std::string_view(error.what()).ends_with('.')) throw;  // A whole message names its file.
    throw Error(error.kind(), fmt::format("{}: {}.", place, error.what()));
  }
}

void check(const fs::path& problem, const FclibOptions& options) {
  if (!(options.tolerance > 0 && options.tolerance < 1)) {
    refuse("the tolerance is {}. Give a number between 0 and 1.", options.tolerance);
  }
  if (options.max_iterations && *options.max_iterations < 1) {
    refuse("the most iterations is {}. Give at least 1.", *options.max_iterations);
  }
  for (const fs::path& output : {options.summary, options.history}) {
    if (!output.empty() && same_file(output, problem)) {
      refuse("{}: this is the problem. Choose another name.", output.string());
    }
  }
  if (!options.summary.empty() && !options.history.empty() &&
      same_file(options.summary, options.history)) {
    refuse("{}: the summary and the history need a file each.", options.summary.string());
  }
}

std::string summary_of(const fclib::MatrixProblem& problem, const fclib::Solution& solution,
                       const FclibResult& result, Method method) {
  const std::span<const double> impulses = solution.impulses;
  return fmt::format(
      "{{\n \"method\": \"{}\",\n \"form\": \"{}\",\n \"contacts\": {},\n \"converged\": {},\n"
      " \"residual\": {},\n \"velocity_error\": {},\n \"iterations\": {},\n"
      " \"factorisations\": {},\n \"seconds\": {},\n \"reactions\": [{}],\n"
      " \"multipliers\": [{}]\n}}\n",
      method_name(method), problem.global() ? "global" : "local", problem.friction.size(),
      result.converged, result.residual, solution.velocity_error, result.iterations,
      solution.factorisations, result.seconds,
      fmt::join(impulses.first(problem.contact_rows()), ", "),
      fmt::join(impulses.subspan(problem.contact_rows()), ", "));
}

std::string history_of(const fclib::Solution& solution) {
  std::string text = "iteration,kind,residual\n";
  int iteration = 0;
  for (const double residual : solution.history) {
    ++iteration;
    text += fmt::format("{},{},{}\n", iteration,
                        iteration <= solution.sweeps ? "sweep" : "factorisation", residual);
  }
  return text;
}

}  // namespace

FclibResult solve_fclib(const fs::path& problem, const FclibOptions& options) {
  check(problem, options);
  const fclib::MatrixProblem read =
      naming(problem.string(), [&] { return fclib::read_problem(problem); });
  std::optional<StagedFile> summary;
  std::optional<StagedFile> history;
  if (!options.summary.empty()) summary.emplace(options.summary);
  if (!options.history.empty()) history.emplace(options.history);

  const Stopwatch stopwatch;
  const fclib::Solution solution =
      naming(problem.string(), [&] { return fclib::solve(read, options); });
  FclibResult result{solution.residual <= options.tolerance, solution.residual,
                     solution.sweeps + solution.factorisations, stopwatch.seconds()};
  result.summary = summary_of(read, solution, result, options.method);

  if (summary) summary->write(result.summary);
  if (history) history->write(history_of(solution));
  if (summary) summary->publish();
  if (history) history->publish();
  return result;
}

void write_fclib(Simulation& simulation, const fs::path& problem) {
  const std::int64_t step = simulation.steps() + 1;
  const Problem next = SimulationInternals::next_problem(simulation);
  const fclib::MatrixProblem global =
      naming(fmt::format("{}: cannot write step {}", problem.string(), step),
             [&] { return fclib::global_form(next); });
  const std::string description =
      fmt::format("Step {} of a scene, which starts at {:g} s. Reactions are impulses, in N s.",
                  step, simulation.time());
  naming(problem.string(), [&] { fclib::write_problem(global, description, problem); });
}

}  // namespace stiction
