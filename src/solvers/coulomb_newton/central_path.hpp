// A primal-dual interior-point method for the laws, with Mehrotra's predictor and corrector.
// Each complementary pair is held at a small positive product, the gap, which then shrinks.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "solvers/coulomb_newton/lorentz.hpp"
#include "solvers/coulomb_newton/search.hpp"

namespace stiction::newton {

class CentralPath {
 public:
  /// Moves the search's guess inside its bounds, to pairs whose product is `gap` (J). No impulse
  /// grows by more than gap / speed.
  void start(Search& search, double speed, double gap);

  /// One factorisation. Returns the share of the Newton step that was taken: zero on a breakdown.
  double advance(Search& search);

  /// J: the mean product of the complementary pairs.
  [[nodiscard]] double gap() const { return gap_after(0); }

 private:
  /// One finite bound of a leading row.
  struct Bound {
    std::uint32_t row = 0;
    double sign = 1;      // Of the way from the bound to the impulse.
    double distance = 0;  // From the bound.
    double speed = 0;     // Its complement.
    double aim = 0;       // The wanted change of their product.
    double distance_step = 0;
    double speed_step = 0;
  };

  struct Cone {
    FrictionBall ball;
    std::uint32_t law = 0;
    std::uint32_t row = 0;
    Lorentz impulse;  // The ball's radius, and the friction.
    Lorentz speed;    // A bound on the speed of sliding, and its velocity.
    Lorentz impulse_step;
    Lorentz speed_step;
    ConeScaling scaling;
    double aim = 0;  // The scalar part of the impulse's step if the speed's is zero.
  };

  void update_stiffness();
  void start_friction(Search& search, std::uint32_t index, double gap);
  void aim_at(const Search& search, double gap, bool corrected);
  void find_steps(DelassusOperator& delassus);
  [[nodiscard]] double longest_step() const;
  [[nodiscard]] double gap_after(double share) const;

  std::span<const Law> laws_;
  std::vector<Bound> bounds_;
  std::vector<Cone> cones_;
  Stiffness stiffness_;
  std::vector<double> change_;
  std::vector<double> excess_;  // Of each row's velocity over what the pairs hold.
  std::vector<double> response_;
};

}  // namespace stiction::newton
