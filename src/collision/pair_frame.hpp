#pragma once

#include <algorithm>
#include <vector>

#include "collision/contact_point.hpp"
#include "collision/convex.hpp"
#include "math/pose.hpp"

namespace stiction {

/// Memory that the contact routines reuse.
struct Workspace {
  std::vector<Vec3> outline_a;
  std::vector<Vec3> outline_b;
  std::vector<Vec3> walls;
  std::vector<ContactPoint> last_resort;
};

/// In metres.
struct Tolerances {
  double margin = 0;
  double flush = 0;  ///< Surfaces this close count as touching, or as level with each other.
  double slack = 0;  ///< A point this far outside a face still lies on it.
};

/// Two bodies over a step, seen from b's origin, and where their contacts go.
struct PairFrame : Tolerances {
  Mat3 to_world;  ///< From the frame's axes, which are b's unless `world_axes`.
  Mat3 axes_a;    ///< By rows.
  Vec3 origin_a;
  Twist travel_a;  ///< About a's origin.
  Twist travel_b;
  Twist relative;        ///< Of a less that of b, about b's origin.
  bool swapped = false;  ///< This a is the caller's b.
  std::vector<ContactPoint>* points = nullptr;
  Workspace* workspace = nullptr;
  bool world_axes = false;

  [[nodiscard]] Vec3 place(const Vec3& point_of_a) const {
    return origin_a + axes_a.transposed_times(point_of_a);
  }

  [[nodiscard]] STICTION_INLINE Convex place(const Convex& piece_of_a) const {
    Convex placed = piece_of_a;
    placed.center = place(piece_of_a.center);
    placed.axes = piece_of_a.axes * axes_a;
    return placed;
  }

  /// The contact as the caller sees it.
  [[nodiscard]] STICTION_INLINE ContactPoint contact(const Vec3& normal, const Vec3& on_a,
                                                     const Vec3& on_b, double gap) const {
    const Vec3 up = world_axes ? normal : to_world * normal;
    const Vec3 arm_a = world_axes ? on_a - origin_a : to_world * (on_a - origin_a);
    const Vec3 arm_b = world_axes ? on_b : to_world * on_b;
    return swapped ? ContactPoint{-up, arm_b, arm_a, gap} : ContactPoint{up, arm_a, arm_b, gap};
  }

  /// Keeps the contact if it comes within the margin during the step.
  STICTION_INLINE void add(const Vec3& normal, const Vec3& on_a, const Vec3& on_b,
                           double gap) const {
    const double range = margin + slack;
    if (gap <= range ||
        gap + dot(normal, travel_a.at(on_a - origin_a) - travel_b.at(on_b)) <= range) {
      points->push_back(contact(normal, on_a, on_b, gap));
    }
  }

  [[nodiscard]] double least_gap_since(std::size_t first) const {
    double least = infinity;
    for (std::size_t i = first; i < points->size(); ++i) {
      least = std::min(least, (*points)[i].gap);
    }
    return least;
  }

  /// A deep overlap with a mesh may have no feature that fits. It then takes the rough contacts
  /// that were set aside, which part the bodies a little at each step. One is needed unless a
  /// contact from `first` on has `share` of its depth.
  void use_last_resort(std::size_t first, double share) const {
    std::vector<ContactPoint>& spares = workspace->last_resort;
    const double least = spares.empty() ? 0 : least_gap_since(first);
    for (const ContactPoint& spare : spares) {
      if (least > share * spare.gap + slack) {
        points->push_back(spare);
      }
    }
    spares.clear();
  }
};

}  // namespace stiction
