// Checks of what acts along a joint's coordinate, and of the tendons that tie coordinates together.
#pragma once

#include <string>
#include <vector>

#include "model/build.hpp"
#include "model/item.hpp"

namespace stiction {

/// Copies the limits, motor, friction, armature and spring. `start` is the coordinate's first
/// value.
void build_drives(const Item& item, const Joint& joint, double start, JointModel& model,
                  std::vector<std::string>& warnings);

/// Once every joint has its name and its first coordinate.
void build_tendons(const Scene& scene, World& world);

}  // namespace stiction
