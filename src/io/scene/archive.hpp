// A scene as self-contained data, for recordings.
#pragma once

#include <map>
#include <string>

#include "stiction/scene.hpp"

namespace stiction {

struct SceneArchive {
  std::string text;  ///< A scene file, with its `version`.
  /// The bytes of each mesh and list of copies, under the name that the text uses.
  std::map<std::string, std::string> files;
};

/// Takes any scene that `build_world` accepts, from a file or from a program.
[[nodiscard]] SceneArchive archive_scene(const Scene& scene);

/// Changes that one key of the text.
void set_duration(SceneArchive& archive, double duration);

/// Gives back every number bit for bit; `origin` and `file` members then point into the archive.
/// It never opens a file. `name` stands for the text in messages.
[[nodiscard]] Scene restore_scene(const SceneArchive& archive, const std::string& name = "scene");

}  // namespace stiction
