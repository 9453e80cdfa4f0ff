// Erleben's Algorithms 1 and 2 and his three r-factor strategies, with none of the engine's
// departures. Only the misprints are mended.
#pragma once

#include <array>
#include <vector>

#include "dynamics/problem.hpp"
#include "stiction/scene.hpp"

namespace stiction {

class PrintedProx {
 public:
  /// Starts from no impulses. The problem must outlive it, and have no joints.
  PrintedProx(const Problem& problem, RFactor strategy, SweepOrder order);

  /// Returns false if the sweep diverged and was undone.
  bool sweep();
  /// N s: the infinity norm of equation 27, for the last sweep that was kept.
  [[nodiscard]] double change() const { return change_; }
  void write_impulses(Problem& problem) const;

 private:
  /// The friction rows are the two tangents and the spin.
  struct Rows {
    double normal = 0;
    Vec3 friction;
  };

  struct Point {
    const Contact* contact = nullptr;
    const ContactPair* pair = nullptr;
    std::array<Vec3, 2> tangents;
    Vec3 coefficients;
    double normal_step = 0;
    Mat3 friction_step;
  };

  struct Iterate {
    std::vector<Rows> impulses;
    std::vector<Twist> velocities;
  };

  [[nodiscard]] static Rows velocity(const Point& point, const Twist& a, const Twist& b);
  void push(const Point& point, const Rows& impulse, Twist& a, Twist& b) const;
  void set_steps(Point& point, RFactor strategy) const;

  const Problem& problem_;
  bool jacobi_;
  double shrink_;
  std::vector<Point> points_;
  Iterate kept_;
  Iterate trial_;
  double gain_ = 1;
  double change_ = infinity;
};

}  // namespace stiction
