// Minimises a step's objective by a recipe, from the paper's first guess y.
#pragma once

#include <ctime>
#include <memory>
#include <span>
#include <vector>

#include "inverses.hpp"
#include "solvers/quasi_newton/lbfgs.hpp"

namespace stiction::paper {

inline double cpu_seconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Totals since the first guess.
struct Progress {
  double energy = 0;  ///< J
  double seconds = 0;
  double lbfgs_seconds = 0;  ///< Of Algorithm 2 without its solve. The engine's is not measured.
  int trials = 0;
};

class Contender {
 public:
  Contender(const Recipe& recipe, Objective& objective, std::span<const Vec3> rest);

  /// The progress after each of the rising `counts` of iterations.
  std::vector<Progress> descend(std::span<const int> counts);
  [[nodiscard]] const std::vector<Vec3>& positions() const { return current_.x; }

 private:
  Progress run_engine(int iterations);
  void find_direction(bool first, Progress& progress);
  void accelerate(int iteration);
  [[nodiscard]] bool search_line(Progress& progress);

  Recipe recipe_;
  Objective& objective_;
  std::unique_ptr<Inverse> inverse_;
  quasi_newton::Lbfgs lbfgs_;
  Iterate current_;
  Iterate trial_;  ///< After a line search, the iterate before `current_`.
  std::vector<Vec3> ascent_;
  double omega_ = 1;
};

}  // namespace stiction::paper
