#include "model/build.hpp"

#include <algorithm>
#include <set>

#include "model/bodies.hpp"
#include "model/item.hpp"
#include "model/joints.hpp"
#include "model/materials.hpp"
#include "model/method_choice.hpp"
#include "model/periodic.hpp"
#include "model/relative_bodies.hpp"
#include "model/timeline.hpp"
#include "model/units.hpp"

namespace stiction {
namespace {

void check_solver(const SolverSettings& solver) {
  const Item item(solver.origin, "solver");
  const auto only_for = [&](bool fits, bool given, std::string_view key, std::string_view methods) {
    if (given && !fits) {
      item.refuse("`{}` is an option of another method. Set {}, or remove it.", key, methods);
    }
  };
  const bool cone = solver.method == Method::cone;
  const bool prox = solver.method == Method::prox;
  only_for(cone || prox, solver.sweep.has_value(), "sweep", "`method: cone` or `method: prox`");
  only_for(cone, solver.relaxation.has_value(), "relaxation", "`method: cone`");
  only_for(cone, solver.blend.has_value(), "blend", "`method: cone`");
  only_for(cone, solver.friction.has_value(), "friction", "`method: cone`");
  only_for(prox, solver.r_factor.has_value(), "r_factor", "`method: prox`");
  const bool quasi_newton = solver.method == Method::quasi_newton;
  only_for(quasi_newton, solver.iterations.has_value(), "iterations", "`method: quasi_newton`");
  only_for(quasi_newton, solver.descent.has_value(), "descent", "`method: quasi_newton`");
  only_for(quasi_newton, solver.history.has_value(), "history", "`method: quasi_newton`");
  only_for(quasi_newton, solver.integrator.has_value(), "integrator", "`method: quasi_newton`");

  const bool conjugate = solver.method == Method::conjugate_residual;
  const bool lagrangian = solver.method == Method::augmented_lagrangian;
  constexpr std::string_view lagrangian_key = "`method: augmented_lagrangian`";
  constexpr std::string_view either = "`method: augmented_lagrangian` or `conjugate_residual`";
  only_for(conjugate, solver.preconditioner.has_value(), "preconditioner",
           "`method: conjugate_residual`");
  only_for(conjugate || lagrangian, solver.stop.has_value(), "stop", either);
  only_for(conjugate || lagrangian, solver.offset.has_value(), "offset", either);
  only_for(lagrangian, solver.min_iterations.has_value(), "min_iterations", lagrangian_key);
  only_for(lagrangian, solver.penalty.has_value(), "penalty", lagrangian_key);
  only_for(lagrangian, solver.friction_smoothing.has_value(), "friction_smoothing", lagrangian_key);

  if (solver.offset) item.positive("offset", *solver.offset);
  if (solver.penalty) item.positive("penalty", *solver.penalty);
  if (solver.friction_smoothing) item.positive("friction_smoothing", *solver.friction_smoothing);
  if (solver.min_iterations && *solver.min_iterations < 1) {
    item.refuse("`min_iterations` must be 1 or more, not {}.", *solver.min_iterations);
  }
  if (solver.iterations && *solver.iterations < 1) {
    item.refuse("`iterations` must be 1 or more, not {}.", *solver.iterations);
  }
  if (solver.iterations && solver.max_iterations) {
    item.refuse("`iterations` fixes the count, so `max_iterations` has no effect. Remove one.");
  }
  if (solver.history && (*solver.history < 0 || *solver.history > 50)) {
    item.refuse("`history` must be from 0 to 50, not {}.", *solver.history);
  }
  if (solver.history && solver.descent.value_or(Descent::lbfgs) != Descent::lbfgs) {
    item.refuse("`history` needs `descent: lbfgs`.");
  }
  if (solver.tolerance) item.not_negative("tolerance", *solver.tolerance);
  if (solver.max_iterations && *solver.max_iterations < 1) {
    item.refuse("`max_iterations` must be 1 or more, not {}.", *solver.max_iterations);
  }
  if (solver.relaxation && item.positive("relaxation", *solver.relaxation) >= 2) {
    item.refuse("`relaxation` must be below 2, not {}.", *solver.relaxation);
  }
  if (solver.blend) item.fraction("blend", item.positive("blend", *solver.blend));
}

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
