// The surfaces that cross in one frame. This shares no code with the solvers' collision detection,
// so that one fault cannot hide in both.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "io/verify/frame_surface.hpp"

namespace stiction {

/// Stands for the face of a sphere or a plane.
constexpr std::uint32_t whole_surface = 0xffffffffU;

using FacePair = std::array<std::uint32_t, 2>;

/// For two bodies by their indices, the lower first: a face of each, for all that cross.
using FrameCrossings = std::map<std::array<std::uint32_t, 2>, std::vector<FacePair>>;

[[nodiscard]] FrameCrossings find_crossings(const Model& model, std::span<const PlacedBody> bodies);

}  // namespace stiction
