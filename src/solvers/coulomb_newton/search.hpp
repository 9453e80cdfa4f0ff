// The state that the phases of one solve share: the present guess, the best so far and the budget.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "solvers/coulomb_newton/delassus_operator.hpp"

namespace stiction::newton {

/// Find impulses p for which p and u = W p + free obey the laws.
struct RowProblem {
  std::span<const Law> laws;
  DelassusOperator* delassus = nullptr;
  std::span<const double> free;
};

struct SearchLimits {
  double target_error = 0;  ///< m/s
  int max_factorisations = 0;
  std::vector<double>* history = nullptr;  ///< If set, gains the error after each factorisation.
};

class Search {
 public:
  RowProblem problem;
  SearchLimits limits;
  std::vector<double> impulses;
  std::vector<double> velocities;
  double error = 0;  ///< m/s, of the present guess.
  double best_error = 0;
  int factorisations = 0;

  /// `best` holds the first guess, and from then on the best.
  void start(const RowProblem& rows, const SearchLimits& bounds, std::span<double> best) {
    problem = rows;
    limits = bounds;
    best_ = best;
    factorisations = 0;
    velocities.resize(best.size());
    go_to(best);
    best_error = error;
  }

  [[nodiscard]] bool solved() const { return best_error <= limits.target_error; }
  [[nodiscard]] bool spent() const { return factorisations >= limits.max_factorisations; }
  [[nodiscard]] std::span<const double> best() const { return best_; }

  void go_to(std::span<const double> guess) {
    impulses.assign(guess.begin(), guess.end());
    measure();
  }

  /// Brings the velocities and the error up to date with the impulses.
  void measure() {
    problem.delassus->multiply(impulses, velocities);
    for (std::size_t row = 0; row < velocities.size(); ++row) velocities[row] += problem.free[row];
    error = largest_error(problem.laws, impulses, velocities);
  }

  [[nodiscard]] bool factorise(const Stiffness& stiffness) {
    ++factorisations;
    if (limits.history != nullptr) limits.history->push_back(error);
    return problem.delassus->factorise(stiffness);
  }

  void step(std::span<const double> change, double share = 1) {
    for (std::size_t row = 0; row < impulses.size(); ++row) impulses[row] += share * change[row];
    measure();
    if (limits.history != nullptr) limits.history->back() = error;
    // Where there is no solution, impulses grow without bound for ever smaller gains.
    if (error < 0.9 * best_error || error <= limits.target_error) keep_if_best();
  }

  void keep_if_best() {
    if (error < best_error) keep();
  }

  void keep() {
    best_error = error;
    std::copy(impulses.begin(), impulses.end(), best_.begin());
  }

 private:
  std::span<double> best_;
};

}  // namespace stiction::newton
