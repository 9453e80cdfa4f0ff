#pragma once

#include <functional>
#include <string>

#include "io/scene/document.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// Where the meshes and lists that a scene names come from.
struct SceneFiles {
  /// From the name in the scene to one that is the same for the same file, and fit for messages.
  std::function<std::string(const std::string&)> locate;
  std::function<std::string(const std::string&)> read;
  /// May be empty. Gives what `make` draws from a file, which a source can keep under that name.
  std::function<std::string(const std::string& name, const std::function<std::string()>& make)>
      derive;
};

/// Checks the form of each value. Whether the values make sense is for `build_world`.
[[nodiscard]] Scene read_scene(const Node& root, const SceneFiles& files);

}  // namespace stiction
