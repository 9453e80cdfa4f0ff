#include "stiction/batch.hpp"

#include <algorithm>
#include <exception>
#include <memory>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "exec/parallel.hpp"
#include "simulation/internals.hpp"

namespace stiction {
namespace {

constexpr double seconds_in_a_round = 0.05;

void take_worst(StepReport& worst, const StepReport& step) {
  worst.converged = worst.converged && step.converged;
  worst.residual = std::max(worst.residual, step.residual);
  worst.velocity_error = std::max(worst.velocity_error, step.velocity_error);
  worst.relaxed_residual = std::max(worst.relaxed_residual, step.relaxed_residual);
  worst.max_penetration = std::max(worst.max_penetration, step.max_penetration);
  worst.contacts = std::max(worst.contacts, step.contacts);
  worst.iterations += std::min(step.iterations, std::numeric_limits<int>::max() - worst.iterations);
  worst.collision_seconds += step.collision_seconds;
  worst.solve_seconds += step.solve_seconds;
}

void check_batch(std::span<Simulation* const> simulations, const BatchOptions& options) {
  if (options.steps < 0) refuse("cannot take {} steps. Give 0 or more.", options.steps);
  checked_threads(options.threads);
  std::vector<Simulation*> sorted(simulations.begin(), simulations.end());
  std::sort(sorted.begin(), sorted.end(), std::less<>());
  if (std::adjacent_find(sorted.begin(), sorted.end()) != sorted.end() ||
      (!sorted.empty() && sorted.front() == nullptr)) {
    refuse("a simulation is missing from the batch, or is in it twice. Make one for each place.");
  }
}

/// Making threads costs more than a small step, so each caller keeps its last.
std::shared_ptr<Threads> kept_threads(int count) {
  thread_local std::shared_ptr<Threads> threads;
  thread_local int kept_count = -1;
  if (count != kept_count) threads = std::make_shared<Threads>(count);
  kept_count = count;
  return threads;
}

void pass_on_first(const std::vector<std::exception_ptr>& failures) {
  for (std::size_t index = 0; index < failures.size(); ++index) {
    if (!failures[index]) continue;
    try {
      std::rethrow_exception(failures[index]);
    } catch (const Error& error) {
      if (failures.size() == 1) throw;
      throw Error(error.kind(), fmt::format("simulation {} of the batch: {}", index, error.what()));
    }
  }
}

}  // namespace

std::vector<StepReport> step_all(std::span<Simulation* const> simulations,
                                 const BatchOptions& options) {
  check_batch(simulations, options);
  std::vector<StepReport> reports(simulations.size());
  std::vector<std::exception_ptr> failures(simulations.size());
  std::int64_t round = 1;
  const auto take_round = [&](std::size_t index) {
    try {
      for (std::int64_t step = 0; step < round && !failures[index]; ++step) {
        take_worst(reports[index], simulations[index]->step());
      }
    } catch (...) {
      failures[index] = std::current_exception();
    }
  };
  const auto all_failed = [&] {
    return std::find(failures.begin(), failures.end(), nullptr) == failures.end();
  };
  Stopwatch since_progress;
  for (std::int64_t left = options.steps; left > 0 && !all_failed();) {
    const Stopwatch watch;
    if (simulations.size() == 1) {
      take_round(0);
    } else {
      kept_threads(options.threads)->run([&] { for_each_task(simulations.size(), take_round); });
    }
    left -= round;
    if (left == 0) break;
    // Steps can suddenly grow slow, as when a heap lands, so a round is never long.
    constexpr std::int64_t longest_round = 64;
    round =
        watch.seconds() < seconds_in_a_round / 8 ? std::min({2 * round, left, longest_round}) : 1;
    if (options.on_progress && since_progress.seconds() >= seconds_in_a_round) {
      if (!options.on_progress()) break;
      since_progress.lap();
    }
  }
  pass_on_first(failures);
  return reports;
}

}  // namespace stiction
