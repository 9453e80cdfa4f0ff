#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "model/model.hpp"
#include "model/state.hpp"
#include "stiction/scene.hpp"

namespace stiction {

struct World {
  Model model;
  StateData state;  ///< At time zero.
};

/// Validates a scene, from a file or from a program alike. Throws Error if it is wrong.
[[nodiscard]] World build_world(const Scene& given);

/// The part of that which a reader can run sooner, while it knows where each key was written.
void check_top_level(const Scene& scene,
                     const std::function<std::string(std::string_view key)>& place_of);

}  // namespace stiction
