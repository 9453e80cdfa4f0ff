// Newton's method on softened laws, inside a loop that moves the softening's centre to the answer.
#pragma once

#include <vector>

#include "solvers/coulomb_newton/linearisation.hpp"
#include "solvers/coulomb_newton/search.hpp"

namespace stiction::newton {

class ActiveSet {
 public:
  /// Takes nearly rigid steps from the search's present guess. They end within a few when the
  /// guess has most contacts in the right state. Gives up after `patience` that gain little.
  void run_stiff(Search& search, int patience);

  /// Starts soft, and softens further whenever the steps wander, until the budget is spent.
  void run_soft(Search& search);

  /// N s: the mean size of the leading impulses after the last run's first step.
  [[nodiscard]] double first_load() const { return first_load_; }

 private:
  void begin(const Search& search, double penalty);
  /// False if it ran out of patience.
  bool iterate(Search& search, int patience);
  bool recentre(const Search& search, std::size_t switched);
  bool step(Search& search, bool refactorise);

  Linearisation tangent_;
  std::vector<double> centre_;
  std::vector<double> change_;
  double penalty_ = 0;
  double factorised_penalty_ = 0;
  double centre_error_ = 0;
  double first_load_ = 0;
  int steps_ = 0;
  int tries_ = 0;  // Factorisations since the centre moved.
};

}  // namespace stiction::newton
