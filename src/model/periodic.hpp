// Periodic sides: along some axes, space repeats.
#pragma once

#include <cmath>

#include "model/model.hpp"
#include "model/state.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// Sets the model's period, and refuses what cannot repeat. The bodies must have been placed.
void build_periodic(const Scene& scene, Model& model, const StateData& state);

[[nodiscard]] inline bool is_periodic(const Model& model) { return model.period != Vec3{}; }

/// The offset between two spheres, by the nearest image.
[[nodiscard]] inline Vec3 nearest_offset(const Model& model, Vec3 offset) {
  if (!is_periodic(model)) return offset;
  for (int axis = 0; axis < 3; ++axis) {
    if (model.period[axis] > 0) offset[axis] = std::remainder(offset[axis], model.period[axis]);
  }
  return offset;
}

/// The model's period along the axes on which this body has images, and zero on the others. An
/// obstacle that spans a whole period has none.
[[nodiscard]] Vec3 period_of(const Model& model, const BodyTag& tag);

/// Brings each rigid body whose centre has left by one side in by the other.
void wrap_bodies(const Model& model, StateData& state);

}  // namespace stiction
