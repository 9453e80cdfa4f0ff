// URDF and MJCF, with includes and meshes. The file "options" holds further keys of `robot`.
#include "harness.hpp"
#include "model/build.hpp"
#include "stiction/scene_source.hpp"

namespace stiction::fuzz {

void take(std::string_view bytes) {
  SceneSource source{.files = Bundle(bytes).files};
  source.text = "{duration: 1, bodies: [{name: r, robot: {file: robot.xml, " +
                source.files["options"] + "}}]}";
  accepts([&] { static_cast<void>(build_world(parse_scene(source))); });
}

}  // namespace stiction::fuzz
