// The arguments that name a scene, which `run` and `check` share.
#pragma once

#include <string>
#include <vector>

#include "command_line.hpp"
#include "stiction/scene.hpp"

namespace stiction::app {

struct SceneArguments {
  std::string file;
  std::string method;
  std::vector<std::string> overrides;

  /// These arguments, followed by `others`.
  [[nodiscard]] std::vector<Argument> with(const std::vector<Argument>& others) {
    std::vector<Argument> arguments{
        {"SCENE", "", "A scene file, in YAML or JSON", &file},
        {"--method", "M",
         "auto, cone, prox, quasi_newton, conjugate_residual or augmented_lagrangian", &method},
        {"--set", "KEY=VALUE", "Override a key of the scene, such as solver.tolerance=1e-6",
         &overrides}};
    arguments.insert(arguments.end(), others.begin(), others.end());
    return arguments;
  }

  [[nodiscard]] Scene load() const {
    std::vector<std::string> all = overrides;
    if (!method.empty()) all.push_back("solver.method=" + method);
    return load_scene(file, all);
  }
};

}  // namespace stiction::app
