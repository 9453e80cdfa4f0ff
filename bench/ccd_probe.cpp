// Finds the largest safe step between frames of a recording of soft bodies, on one thread. The
// surface is set anew before each sweep, which drops the tree and the candidates.
//   ccd_probe RECORDING FROM TO [FROM TO]...   the seconds of all sweeps, then each one's step
#include <fmt/core.h>

#include <exception>
#include <span>
#include <string>
#include <vector>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "collision/features/feature_collider.hpp"
#include "dynamics/deformable/scene_surface.hpp"
#include "exec/parallel.hpp"
#include "io/recording/reader.hpp"
#include "model/build.hpp"

namespace stiction {
namespace {

void print_steps(const std::string& file, std::span<char*> frames) {
  RecordingReader reader(file);
  const World world = build_world(restore_scene(reader.scene()));
  const SceneSurface surface(world.model, world.state);
  Executor host;
  const auto load = [&](const char* frame, Buffer<Vec3>& into) {
    std::vector<Vec3> all;
    for (const DeformedBody& body : reader.frame(std::stoll(frame)).deformed) {
      all.insert(all.end(), body.positions.begin(), body.positions.end());
    }
    if (all.size() != surface.features().vertices.size()) refuse("{}: a body is not soft.", file);
    into.upload(all);
  };
  FeatureCollider collider(host);
  Buffer<Vec3> from(host);
  Buffer<Vec3> to(host);
  double seconds = 0;
  std::string steps;
  for (std::size_t i = 0; i < frames.size(); i += 2) {
    load(frames[i], from);
    load(frames[i + 1], to);
    collider.set_surface(surface.features());
    const Stopwatch watch;
    const double step = collider.sweep(from, to).free_fraction;
    seconds += watch.seconds();
    steps += fmt::format("{}\n", step);
  }
  fmt::print("seconds {}\n{}", seconds, steps);
}

}  // namespace
}  // namespace stiction

int main(int argc, char** argv) {
  try {
    if (argc < 4 || argc % 2 != 0)
      stiction::refuse("usage: ccd_probe RECORDING FROM TO [FROM TO]...");
    stiction::Threads(1).run(
        [&] { stiction::print_steps(argv[1], std::span(argv, argc).subspan(2)); });
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
