#pragma once

#include <memory>

#include "geometry/shape.hpp"
#include "math/aabb.hpp"
#include "math/pose.hpp"

namespace stiction {

/// A shape with the trees and adjacency that contact queries need. Immutable and cheap to copy.
class Collider {
 public:
  explicit Collider(const Shape& shape);

  /// The radius, if the shape is one sphere about the origin; otherwise zero.
  [[nodiscard]] double sphere_radius() const { return sphere_radius_; }
  /// The distance from the origin to the farthest point; infinite with a plane.
  [[nodiscard]] double reach() const { return reach_; }
  /// Half the thickness where the shape is thin: the length that margins scale with. Infinite
  /// for planes and sheets, which take their scale from what touches them.
  [[nodiscard]] double feature_size() const { return feature_size_; }
  /// A box around the placed shape, in constant time. Infinite with a plane, except on the open
  /// side of one that faces along an axis.
  [[nodiscard]] Aabb bounds(const Pose& pose) const;

  struct Pieces;
  [[nodiscard]] const Pieces& pieces() const { return *pieces_; }

 private:
  std::shared_ptr<const Pieces> pieces_;
  double sphere_radius_ = 0;
  double reach_ = 0;
  double feature_size_ = 0;
};

}  // namespace stiction
