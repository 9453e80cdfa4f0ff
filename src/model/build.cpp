#include "model/build.hpp"

#include <algorithm>
#include <set>

#include "model/bodies.hpp"
#include "model/cohesion_check.hpp"
#include "model/item.hpp"
#include "model/joints.hpp"
#include "model/method_choice.hpp"
#include "model/periodic.hpp"
#include "model/relative_bodies.hpp"
#include "model/solver_check.hpp"
#include "model/timeline.hpp"
#include "model/units.hpp"

namespace stiction {
namespace {

void build_settings(const Scene& scene, Model& model) {
  check_top_level(scene, [&](std::string_view /*key*/) { return scene.origin; });
  model.gravity = to_vec3(scene.gravity);
  model.extra_gravity = make_timeline({scene.origin, ""}, "extra_gravity", scene.extra_gravity);
  model.time_step = scene.time_step;
  model.frame_rate = scene.frame_rate;
  model.pre_roll = scene.pre_roll;
  if (scene.wind) model.wind = to_vec3(*scene.wind);
  model.solver = scene.solver;
  model.warnings = scene.notes;
  model.solver.method = choose_method(scene);
  check_solver(model.solver);
}

void build_sinks(const Scene& scene, World& world) {
  std::set<std::string> names;
  for (const Sink& sink : scene.sinks) {
    const Item item(sink.origin, "sinks", names.size(), sink.name);
    const SinkModel& model = world.model.sinks.emplace_back(
        SinkModel{name_or_default(item, sink.name, "sink", names.size()),
                  {item.vector("min", sink.min), item.vector("max", sink.max)}});
    if (!names.insert(model.name).second) item.refuse("another sink has the same name.");
    if (largest(-model.box.size()) >= 0) item.refuse("`min` must be below `max` on every axis.");
  }
  world.state.sinks.resize(scene.sinks.size());
}

}  // namespace

void check_top_level(const Scene& scene,
                     const std::function<std::string(std::string_view key)>& place_of) {
  const auto at = [&](std::string_view key) { return Item(place_of(key), ""); };
  at("gravity").vector("gravity", scene.gravity);
  at("time_step").positive("time_step", scene.time_step);
  at("frame_rate").positive("frame_rate", scene.frame_rate);
  const double steps = at("duration").not_negative("duration", scene.duration) / scene.time_step;
  if (steps > 1e12) {
    at("duration")
        .refuse("`duration` over `time_step` is {:.3g} steps: too many to finish.", steps);
  }
  at("pre_roll").not_negative("pre_roll", scene.pre_roll);
  if (scene.wind) at("wind").vector("wind", *scene.wind);
  const auto is_cloth = [](const Body& body) { return body.type == BodyType::cloth; };
  if ((scene.wind || scene.pre_roll > 0) &&
      std::none_of(scene.bodies.begin(), scene.bodies.end(), is_cloth)) {
    const char* key = scene.wind ? "wind" : "pre_roll";
    at(key).refuse("`{}` is for cloth, and there is none. Remove it.", key);
  }
  if (scene.bodies.empty()) at("bodies").refuse("`bodies` is empty: there is nothing to simulate.");
}

World build_world(const Scene& given) {
  const std::optional<Scene> placed = with_world_poses(given);
  const Scene& scene = placed ? *placed : given;
  World world;
  build_settings(scene, world.model);
  build_bodies(scene, world);
  build_joints(scene, world);
  build_sinks(scene, world);
  build_periodic(scene, world.model, world.state);
  check_cohesion(scene, world.model);
  warn_of_units(scene, world.model);
  return world;
}

}  // namespace stiction
