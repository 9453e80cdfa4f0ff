#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/problem.hpp"
#include "dynamics/sweep/lanes.hpp"

namespace stiction {

/// Joints within a sweep. A joint's locked rows are solved together and exactly, and its limits
/// and motors act through them: row by row, a hinge on a long arm would take hundreds of sweeps.
class PackedJoints {
 public:
  void pack(const Problem& problem, std::span<const Island> islands,
            std::span<const std::uint32_t> slot_of_body);
  void unpack(Problem& problem) const;

  /// Returns the largest squared change of an impulse, as a speed.
  template <class Real>
  double sweep(const Problem& problem, std::span<Slot<Real>> slots, bool backward);

  [[nodiscard]] std::vector<double>& impulses() { return impulses_; }

 private:
  struct Joint {
    RowBlock block;
    std::uint32_t slot_a = 0;
    std::uint32_t slot_b = 0;
    std::size_t row = 0;     ///< Into `speeds_` and `impulses_`.
    std::size_t matrix = 0;  ///< Into `matrices_`.
    bool coupled = false;
  };

  struct Coupled {
    RowCoupling law;
    std::size_t first = 0;  ///< Into `joints_`.
    double inverse_mobility = 0;
  };

  template <class Real>
  double relax(const Problem& problem, const Coupled& coupled, std::span<Slot<Real>> slots);

  void eliminate_locked_rows(const Problem& problem, const Joint& joint);
  /// Turns the rows' present speeds into changes of their impulses, in place.
  void solve(const Joint& joint, std::span<const Row> rows, std::span<double> values) const;

  std::vector<Joint> joints_;
  std::vector<Coupled> couplings_;
  std::vector<double> speeds_;  ///< At packing, without the compliance term.
  std::vector<double> impulses_;
  std::vector<double> matrices_;  ///< Each joint's Delassus block, after the elimination.
};

}  // namespace stiction
