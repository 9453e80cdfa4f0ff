// Copies that fill a region. They come after all other bodies are placed, and keep clear of them.
#pragma once

#include <cstdint>
#include <map>

#include "model/build.hpp"
#include "model/shape_library.hpp"

namespace stiction {

/// Adds the copies of each `fill`, then numbers all bodies again in the order of their kinds.
/// `shaped` holds the soft bodies and cloth by kind, in their own frames.
void place_fills(const Scene& scene, ShapeLibrary& shapes,
                 const std::map<std::uint32_t, SoftBody>& shaped, World& world);

}  // namespace stiction
