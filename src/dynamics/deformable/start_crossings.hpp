// Faces that cross at the start, and the tiny moves that part those that only touch.
#pragma once

#include <vector>

#include "dynamics/deformable/scene_start.hpp"

namespace stiction {

struct StartCrossing {
  std::uint32_t face = 0;  ///< Of a body that forces move.
  std::uint32_t other = 0;
};

struct PartedScene {
  std::vector<Vec3> positions;
  std::vector<StartCrossing> crossings;  ///< One for each face and each body that it crosses.
};

/// Solids shrink, and cloth lifts against gravity, the later body the farther. Where that leaves a
/// crossing, cloth tries other ways and solids shrink more, up to about their offset.
[[nodiscard]] PartedScene part_scene(const StartingScene& scene, const Exemptions& exempt);

}  // namespace stiction
