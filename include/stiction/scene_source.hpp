// A scene's text together with the files that it names, so that it can travel without a disk.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "stiction/scene.hpp"

namespace stiction {

struct SceneSource {
  std::string text;            ///< YAML or JSON.
  std::string name = "scene";  ///< Stands for the text in messages.
  bool cite_lines = true;      ///< Messages give lines and columns, which suits written text.
  /// Where the text's relative paths start. Without it, no file is opened.
  std::optional<std::filesystem::path> folder;
  std::map<std::string, std::string> files;  ///< Contents by path. These come before the disk.
  std::map<std::string, std::string> paths;  ///< The path for a name, where the two differ.
};

[[nodiscard]] SceneSource read_scene_source(const std::filesystem::path& file);

/// Adds each file that it reads from the disk to the source, so that the same call then works
/// without a folder. An override is "key.path=value".
[[nodiscard]] Scene parse_scene(SceneSource& source,
                                const std::vector<std::string>& overrides = {});

/// A JSON Schema (draft 7) of scene files, with which an editor completes and checks their keys.
[[nodiscard]] std::string scene_schema();

}  // namespace stiction
