// The laws, softened about a centre, and their tangent near a guess. docs/newton.md derives it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solvers/coulomb_newton/stiffness.hpp"

namespace stiction::newton {

/// Each row's velocity gains (impulse - centre) * mobility / penalty.
struct Softening {
  std::span<const double> centre;
  double penalty = 0;
};

class Linearisation {
 public:
  struct Fit {
    double error = 0;          ///< m/s: how far the guess is from the softened laws.
    double shift = 0;          ///< m/s: the largest velocity that the softening adds.
    std::size_t switched = 0;  ///< Laws whose state is not that of the stiffness.
  };

  /// The laws must outlive their use here.
  void reset(std::span<const Law> laws);

  /// Finds a nearby point that obeys each softened law, and whether it is open, stuck or sliding.
  /// What is within `slack` (m/s) of closing or sticking is taken to do so.
  Fit fit(std::span<const double> impulses, std::span<const double> velocities,
          const Softening& softening, double slack);

  /// Takes the stiffness K, the impulse lost for each unit of velocity, from the last fit.
  void update_stiffness();

  /// The change of impulse that the tangent asks for if the velocities stay as they are.
  void wanted_change(std::span<double> change);

  [[nodiscard]] const Stiffness& stiffness() const { return stiffness_; }

 private:
  using State = std::uint8_t;
  static constexpr State yields = 1;  // The leading row is inside its bounds.
  static constexpr State slides = 2;  // Shifted left by the index of the ball.

  struct Slip {
    Vec3 direction;        // Of the impulse.
    double stiffness = 0;  // Against turning that direction.
  };

  void fit_friction(std::size_t index, const double* impulse, const double* velocity,
                    const double* centre, double slack, Fit& result);

  std::span<const Law> laws_;
  double softness_ = 0;           // One over the penalty.
  std::vector<double> distance_;  // From each impulse to the fitted point.
  std::vector<std::array<Slip, 2>> slips_;
  std::vector<State> states_;
  std::vector<State> stiff_states_;
  Stiffness stiffness_;
  std::vector<double> lag_;
};

}  // namespace stiction::newton
