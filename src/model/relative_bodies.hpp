// Bodies that a scene places in the frame of another, as a pad on a robot's finger.
#pragma once

#include <optional>

#include "stiction/scene.hpp"

namespace stiction {

/// The same scene with every pose in the world. Empty if they all are already.
[[nodiscard]] std::optional<Scene> with_world_poses(const Scene& scene);

}  // namespace stiction
