// Small scenes, built in code.
#pragma once

#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "math/quat.hpp"
#include "math/vec3.hpp"
#include "stiction/simulation.hpp"

namespace stiction::scenes {

constexpr double g = 9.81;

inline Body body(std::string name, shapes::Any shape, const Vector3& position) {
  Body result;
  result.name = std::move(name);
  result.shape = std::move(shape);
  result.material = "stuff";
  result.position = position;
  return result;
}

inline Body box(std::string name, const Vector3& size, const Vector3& position) {
  return body(std::move(name), shapes::Box{size}, position);
}

inline Body ball(std::string name, double radius, const Vector3& position) {
  return body(std::move(name), shapes::Sphere{radius}, position);
}

inline Body plane(std::string name, const Vector3& normal, const Vector3& position = {}) {
  Body result = body(std::move(name), shapes::Plane{normal}, position);
  result.type = BodyType::fixed;
  return result;
}

inline Body ground() { return plane("ground", {0, 0, 1}); }

inline Joint joint(JointType type, std::string first, std::string second, const Vector3& anchor) {
  Joint result;
  result.name = first + "-" + second;
  result.type = type;
  result.bodies = {std::move(first), std::move(second)};
  result.anchor = anchor;
  if (type == JointType::hinge || type == JointType::slider) result.axis = {0, 1, 0};
  return result;
}

/// Of one material, "stuff", with a density of 1000 and a friction of 0.5.
inline Scene scene_of(std::vector<Body> bodies, Method method = Method::automatic,
                      double time_step = 0.01) {
  Scene scene;
  scene.duration = 1;
  scene.time_step = time_step;
  scene.solver.method = method;
  scene.materials["stuff"] = {};
  scene.bodies = std::move(bodies);
  return scene;
}

/// Gravity as felt on a slope that falls toward the azimuth.
inline Vector3 tilted(double slope, double azimuth = 0) {
  return {g * std::sin(slope) * std::cos(azimuth), g * std::sin(slope) * std::sin(azimuth),
          -g * std::cos(slope)};
}

/// Spheres of radius 0.03 on a jittered lattice, in a pen that just holds them.
inline Scene pile(int side, int layers, Method method = Method::automatic) {
  const double width = 0.066 * side + 0.04;
  Body grains = ball("grain", 0.03, {0.053, 0.053, 0.04});
  grains.copies = Lattice{{side, side, layers}, {0.066, 0.066, 0.066}, 0.002, false, 1};
  return scene_of(
      {ground(), plane("west", {1, 0, 0}), plane("south", {0, 1, 0}),
       plane("east", {-1, 0, 0}, {width, 0, 0}), plane("north", {0, -1, 0}, {0, width, 0}), grains},
      method);
}

/// Returns the worst of the steps' reports.
inline StepReport advance(Simulation& simulation, int steps) {
  StepReport worst;
  for (int step = 0; step < steps; ++step) {
    const StepReport report = simulation.step();
    worst.converged = worst.converged && report.converged;
    worst.residual = std::max(worst.residual, report.residual);
    worst.iterations = std::max(worst.iterations, report.iterations);
    worst.max_penetration = std::max(worst.max_penetration, report.max_penetration);
  }
  return worst;
}

inline Simulation after(const Scene& scene, double seconds, int threads = 1) {
  Simulation simulation(scene, {threads});
  advance(simulation, static_cast<int>(std::lround(seconds / scene.time_step)));
  return simulation;
}

inline Vec3 position(const Simulation& simulation, const char* name) {
  return to_vec3(simulation.body(name).center_of_mass);
}
inline Vec3 velocity(const Simulation& simulation, const char* name) {
  return to_vec3(simulation.body(name).velocity);
}
inline Vec3 spin(const Simulation& simulation, const char* name) {
  return to_vec3(simulation.body(name).angular_velocity);
}
inline Quat orientation(const Simulation& simulation, const char* name) {
  return to_quat(simulation.body(name).orientation);
}

constexpr std::array<Method, 3> methods{Method::automatic, Method::cone, Method::prox};

}  // namespace stiction::scenes
