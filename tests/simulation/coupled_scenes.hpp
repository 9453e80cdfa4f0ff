// Small scenes for the methods that solve rigid and soft bodies together.
#pragma once

#include "simulation/soft_scenes.hpp"

namespace stiction::scenes {

inline Body named(std::string name, Body body) {
  body.name = std::move(name);
  return body;
}

/// Cloth 1 mm thick.
inline Body sheet(const std::array<double, 2>& size, std::int64_t cells, const Vector3& position) {
  Body result = body("sheet", shapes::Grid{size, {cells, cells}}, position);
  result.type = BodyType::cloth;
  result.thickness = 0.001;
  return result;
}

inline Scene barrier_free(std::vector<Body> bodies, double young, double poisson) {
  Scene scene = soft_scene(std::move(bodies), young, poisson);
  scene.solver.method = Method::augmented_lagrangian;
  return scene;
}

/// A motor swings a soft pad, grains pour on cloth and into a sink, and a block lands on a crate.
inline Scene coupled_medley() {
  Body pad = named("pad", block({0.06, 0.06, 0.06}, 2, {1, 0, 0.2}));
  pad.pins.push_back({{0, -1, 0.229}, {2, 1, 1}, {}, {}, "arm"});
  Body grain = ball("grain", 0.01, {2, 0, 0.04});
  grain.copies = Emitter{{0.15, 0.1, 0.03}, 100};
  grain.velocity = {0, 0, -1};
  Scene scene = barrier_free(
      {ground(), box("arm", {0.06, 0.06, 0.1}, {1, 0, 0.28}), pad, grain,
       sheet({0.2, 0.2}, 6, {2, 0, 0.002}), box("crate", {0.3, 0.3, 0.1}, {0, 0, 0.05}),
       block({0.2, 0.2, 0.2}, 6, {0.02, 0, 0.21})},
      1e5, 0.3);
  scene.materials["stuff"].rolling_friction = 0.001;
  scene.joints = {joint(JointType::hinge, "arm", "world", {1, 0, 0.33})};
  scene.joints[0].motor = Motor{.velocity = 2};
  scene.sinks = {{"drain", {2.03, -1, -1}, {3, 1, 0.02}}};
  return scene;
}

}  // namespace stiction::scenes
