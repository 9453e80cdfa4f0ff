#pragma once

#include "model/model.hpp"
#include "model/state.hpp"
#include "stiction/scene.hpp"

namespace stiction {

struct World {
  Model model;
  StateData state;  ///< At time zero.
};

/// Validates a scene, from a file or from a program alike. Throws Error if it is wrong.
[[nodiscard]] World build_world(const Scene& scene);

}  // namespace stiction
