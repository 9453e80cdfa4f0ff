// What moves a soft body from outside, and its motion as a whole.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "math/mat3.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

[[nodiscard]] std::vector<std::uint8_t> pinned_flags(const SoftBody& body);

/// Where a pin has taken its vertices by the state's time, as a map from their rest positions.
[[nodiscard]] Pose pin_motion(const Model& model, const StateData& state, const PinModel& pin);

/// The force, and the torque about the centre of mass, that act on the body in the next step.
[[nodiscard]] Twist applied_load(const Model& model, const StateData& state, const SoftBody& body);

[[nodiscard]] Vec3 mean_by_mass(const SoftBody& body, std::span<const Vec3> values);

/// From the sum of mass times arm times arm.
[[nodiscard]] Mat3 inverse_inertia_of_spread(const Mat3& spread);

[[nodiscard]] Mat3 inverse_inertia(const SoftBody& body, std::span<const Vec3> positions,
                                   const Vec3& center);

/// Gives the body's own entries of the state the centre of mass of its vertices, and the rigid
/// motion that has their momentum and angular momentum.
void summarise_motion(const SoftBody& body, StateData& state);

}  // namespace stiction
