// Turns each entry of a scene's `bodies` into the bodies of a state.
#pragma once

#include <cstddef>

#include "base/random.hpp"
#include "model/item.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

/// A bound that turns a slip of the finger into a message before it exhausts the memory.
constexpr std::size_t most_bodies = 20'000'000;

/// Returns how many bodies the entry adds at the start, to the `earlier` ones.
[[nodiscard]] std::size_t check_copies(const Item& item, const Body& body, std::size_t earlier);

/// Appends those bodies, but for those of a `fill`.
void place_copies(const Model& model, std::uint32_t kind, const Body& body, StateData& state);

/// Uniform over all rotations (Shoemake).
[[nodiscard]] Quat draw_rotation(Random& random);

/// The factor that the kind's `sizes`, if it has any, put on that copy's radius.
[[nodiscard]] double copy_scale(const BodyKind& kind, std::uint64_t copy);

/// The body's frame, for a copy whose shape is moved by up to `spread` each way from `offset`.
[[nodiscard]] Pose scattered_pose(const BodyKind& kind, const Vec3& offset, const Vec3& spread,
                                  bool random_rotation, Random& random);

/// Appends the next copy of a kind, with the next id.
void append_body(const Model& model, std::uint32_t kind, const Pose& pose, double scale,
                 StateData& state);

}  // namespace stiction
