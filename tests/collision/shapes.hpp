// Shapes to collide, and a slow measure of the distance between them.
#pragma once

#include <string>
#include <vector>

#include "base/random.hpp"
#include "collision/narrow_phase.hpp"

namespace stiction::test {

template <class Geometry>
Shape shape_of(const Geometry& geometry) {
  return {{Part{geometry, {}}}};
}

Vec3 random_direction(Random& random);
Quat random_rotation(Random& random);

/// An outline of (radius, z), swept about z. A solid's is closed and anticlockwise.
Surface revolved(const std::vector<std::array<double, 2>>& outline, int sectors, bool solid);
Surface ring(double radius, double tube, int sectors, int sides);
/// A square in x and y, whose inner vertices are moved about within it.
Surface floor_sheet(double size, int cells);
/// An anticlockwise outline in x and y, from z = -half_height to half_height.
Surface prism(const std::vector<std::array<double, 2>>& outline, double half_height);

struct NamedShape {
  std::string name;
  Shape shape;
};

/// One of each finite kind, about `size` from the centre to the outside.
std::vector<NamedShape> every_shape(double size);

/// The least distance between any two parts or triangles, if that is under `limit`.
double surface_distance(const Shape& a, const Pose& pose_a, const Shape& b, const Pose& pose_b,
                        double limit);

std::vector<ContactPoint> contacts(const MovingShape& a, const MovingShape& b, double margin);
double least_gap(const std::vector<ContactPoint>& points);
/// The fraction of the travel at which the first contact closes; infinite if none does.
double closing_time(const std::vector<ContactPoint>& points, const Twist& a, const Twist& b = {});

}  // namespace stiction::test
