#include "io/fclib/solve.hpp"

#include <algorithm>
#include <cmath>

#include "io/fclib/sweeps.hpp"
#include "io/fclib/system.hpp"
#include "solvers/coulomb_newton/row_solver.hpp"

namespace stiction::fclib {
namespace {

constexpr int default_sweeps = 100'000;
constexpr int default_factorisations = 300;
// Measuring costs as much as a sweep.
constexpr int sweeps_per_check = 4;
// `auto` goes on sweeping while that should finish within the cost of this many factorisations.
constexpr double expected_factorisations = 10;
constexpr int sweeps_per_round = 16;

class Solver {
 public:
  Solver(const MatrixProblem& problem, const FclibOptions& options)
      : system_(problem),
        sweeps_(system_, options.method),
        budget_(options.max_iterations.value_or(default_sweeps)),
        record_(!options.history.empty()),
        best_(system_.free.size()) {
    search_.start(system_.rows(), {}, best_);
    idle_error_ = search_.error;
    target_ = options.tolerance * idle_error_;
  }

  [[nodiscard]] bool open() const {
    return search_.best_error > target_ && std::isfinite(search_.error) &&
           result_.sweeps + result_.factorisations < budget_;
  }

  void sweep(int count) {
    for (int done = 0; done < count && open(); ++done) {
      sweeps_.sweep();
      const bool check = ++result_.sweeps % sweeps_per_check == 0 || result_.sweeps == budget_;
      if (check || record_) search_.go_to(sweeps_.impulses());
      if (record_) result_.history.push_back(search_.error);
      if (check) search_.keep_if_best();
    }
  }

  void sweep_while_it_pays() {
    double affordable = 0;
    while (open()) {
      const double before = search_.best_error;
      sweep(sweeps_per_round);
      if (!open()) return;
      const double needed = sweeps_per_round * std::log(search_.best_error / target_) /
                            std::log(before / search_.best_error);
      if (needed <= 2 * sweeps_per_round) continue;
      if (affordable == 0) {
        affordable =
            expected_factorisations * system_.factorisation_flops() / system_.sweep_flops();
      }
      // A slow round may be followed by fast ones, so a tenth of the cost is always spent.
      if (result_.sweeps > affordable ||
          (needed > affordable && 10 * result_.sweeps > affordable)) {
        return;
      }
    }
  }

  void factorise(bool limited) {
    const int left = budget_ - result_.sweeps;
    if (search_.best_error <= target_ || left == 0) return;
    const newton::Outcome outcome =
        newton::RowSolver().solve(system_.rows(),
                                  {target_, limited ? left : std::min(left, default_factorisations),
                                   record_ ? &result_.history : nullptr},
                                  best_);
    result_.factorisations = outcome.factorisations;
    search_.best_error = outcome.error;
  }

  Solution finish(std::uint32_t rows) {
    for (std::uint32_t row = 0; row < rows; ++row) {
      result_.impulses.push_back(best_[system_.place(row)]);
    }
    for (double& error : result_.history) error /= idle_error_;
    result_.velocity_error = search_.best_error;
    result_.residual = idle_error_ > 0 ? search_.best_error / idle_error_ : 0;
    return std::move(result_);
  }

 private:
  System system_;
  Sweeps sweeps_;
  int budget_;
  bool record_;
  std::vector<double> best_;
  newton::Search search_;
  double idle_error_ = 0;
  double target_ = 0;
  Solution result_;
};

}  // namespace

Solution solve(const MatrixProblem& problem, const FclibOptions& options) {
  Solver solver(problem, options);
  if (options.method == Method::automatic) {
    solver.sweep_while_it_pays();
    solver.factorise(options.max_iterations.has_value());
  } else {
    solver.sweep(options.max_iterations.value_or(default_sweeps));
  }
  return solver.finish(problem.rows());
}

}  // namespace stiction::fclib
