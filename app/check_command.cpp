#include <fmt/core.h>

#include <memory>

#include "commands.hpp"
#include "console.hpp"
#include "scene_arguments.hpp"
#include "stiction/run.hpp"

namespace stiction::app {
namespace {

int check(const SceneArguments& scene) {
  const SceneDescription description = describe(scene.load());
  print_result(fmt::format("{} is valid.\n{}", scene.file, description.text));
  for (const std::string& warning : description.warnings) print_warning(warning);
  return exit_done;
}

}  // namespace

Command check_command() {
  const auto scene = std::make_shared<SceneArguments>();
  return {"check", "Validate a scene and describe it, without simulating", scene->with({}),
          [scene] { return check(*scene); }};
}

}  // namespace stiction::app
