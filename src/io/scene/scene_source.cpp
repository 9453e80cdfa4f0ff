#include "stiction/scene_source.hpp"

#include <algorithm>
#include <system_error>

#include "base/errors.hpp"
#include "io/limits.hpp"
#include "io/scene/read_scene.hpp"
#include "io/text/read_file.hpp"
#include "io/text/text.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

std::string locate_on_disk(const std::filesystem::path& folder, std::string name) {
  std::error_code ignored;
  if (!exists(folder / name, ignored)) {
    std::replace(name.begin(), name.end(), '\\', '/');  // As written on Windows.
  }
  const std::filesystem::path path = folder / name;
  return (equivalent(path, path.lexically_normal(), ignored) ? path.lexically_normal() : path)
      .string();
}

Node overridden_document(const SceneSource& source, const std::vector<std::string>& overrides) {
  Node root = parse_document(source.text, source.name,
                             source.cite_lines ? Places::lines : Places::source_only);
  if (root.is_blank()) {
    refuse("{}: the file is empty. A scene needs `duration` and `bodies`.", source.name);
  }
  if (root.kind == Node::Kind::map) {
    for (const std::string& assignment : overrides) apply_override(root, assignment);
  }
  return root;
}

/// A misspelt name in an override makes a new material, and would otherwise change nothing unseen.
Scene noting_idle_overrides(Scene scene) {
  for (const auto& entry : scene.materials) {
    const auto uses_it = [&](const Body& body) { return body.material == entry.first; };
    if (!entry.second.origin.starts_with("override \"") ||
        std::any_of(scene.bodies.begin(), scene.bodies.end(), uses_it)) {
      continue;
    }
    scene.notes.push_back(fmt::format("{}: no body has the material {}. Check its name.",
                                      entry.second.origin, quoted_text(entry.first)));
  }
  return scene;
}

}  // namespace

SceneSource read_scene_source(const std::filesystem::path& file) {
  return {.text = decode_text(read_file(file, limits::scene_bytes), file.string()),
          .name = file.string(),
          .folder = file.parent_path()};
}

Scene parse_scene(SceneSource& source, const std::vector<std::string>& overrides) {
  const auto locate = [&](const std::string& name) {
    if (const auto known = source.paths.find(name); known != source.paths.end())
      return known->second;
    // One file's name can be another's path, as "a/x.obj" and "x.obj" are from the folder a.
    const auto leads_there = [&](const auto& entry) { return entry.second == name; };
    if (!source.folder || (source.files.contains(name) &&
                           std::none_of(source.paths.begin(), source.paths.end(), leads_there)))
      return name;
    return source.paths[name] = locate_on_disk(*source.folder, name);
  };
  const auto derive = [&](const std::string& path, const std::function<std::string()>& make) {
    if (const auto known = source.files.find(path); known != source.files.end())
      return known->second;
    if (!source.folder) refuse("{}: this file is not among those that came with the scene.", path);
    return source.files.emplace(path, make()).first->second;
  };
  const auto read = [&](const std::string& path) {
    return derive(path, [&] { return read_named_file(path); });
  };
  return noting_idle_overrides(
      read_scene(overridden_document(source, overrides), {locate, read, derive}));
}

Scene load_scene(const std::filesystem::path& file, const std::vector<std::string>& overrides) {
  const auto locate = [&](const std::string& name) {
    return locate_on_disk(file.parent_path(), name);
  };
  return noting_idle_overrides(read_scene(overridden_document(read_scene_source(file), overrides),
                                          {locate, read_named_file}));
}

}  // namespace stiction
