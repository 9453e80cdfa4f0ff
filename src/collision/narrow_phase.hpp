// Contact points between two shapes over one step.
//
// Any plane that separates two convex pieces gives a constraint that keeps them apart. We take the
// plane at their first touch along the predicted paths, or at their closest approach if they miss.
// A fast body then neither passes through a thin wall nor is deflected by an edge that it clears.
#pragma once

#include <memory>
#include <vector>

#include "collision/collider.hpp"
#include "collision/contact_point.hpp"
#include "math/pose.hpp"

namespace stiction {

struct MovingShape {
  const Collider* collider = nullptr;
  Pose pose;         ///< At the start of the step.
  Twist travel;      ///< The predicted translation of the origin, and rotation vector about it.
  double scale = 1;  ///< Differs from 1 only where the collider has a `sphere_radius`.
};

/// Holds scratch memory, so keep one for each thread. Results depend on the arguments alone.
class NarrowPhase {
 public:
  NarrowPhase();
  NarrowPhase(NarrowPhase&& other) noexcept;
  NarrowPhase& operator=(NarrowPhase&& other) noexcept;
  NarrowPhase(const NarrowPhase&) = delete;
  NarrowPhase& operator=(const NarrowPhase&) = delete;
  ~NarrowPhase();

  /// Appends the points that come within `margin` at some time of the step. Where the shapes
  /// overlap at the start, the least gap is minus the depth of the overlap; elsewhere no gap is
  /// negative.
  void collide(const MovingShape& a, const MovingShape& b, double margin,
               std::vector<ContactPoint>& points);

 private:
  struct Scratch;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace stiction
