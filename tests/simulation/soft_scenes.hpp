// Small scenes of soft bodies and cloth, built in code.
#pragma once

#include <memory>

#include "simulation/scenes.hpp"

namespace stiction::scenes {

/// `cells` lie along its longest side.
inline Body block(const Vector3& size, int cells, const Vector3& position = {}) {
  Body result = box("block", size, position);
  result.type = BodyType::soft;
  result.resolution = cells;
  return result;
}

/// Cloth whose vertex (i, j) is at place(i, j).
template <class Place>
Body sheet_of(int along, int across, bool alternate, const Place& place) {
  auto mesh = std::make_shared<Triangles>();
  for (int i = 0; i <= along; ++i) {
    for (int j = 0; j <= across; ++j) {
      mesh->vertices.push_back(to_array(place(i, j)));
      if (i == along || j == across) continue;
      const auto a = static_cast<std::uint32_t>(i * (across + 1) + j);
      const auto b = a + static_cast<std::uint32_t>(across + 1);
      const bool flip = alternate && (i + j) % 2 == 1;
      mesh->faces.push_back({a, b, flip ? a + 1 : b + 1});
      mesh->faces.push_back({flip ? b : a, b + 1, a + 1});
    }
  }
  Body result = body("cloth", shapes::Mesh{mesh}, {});
  result.type = BodyType::cloth;
  return result;
}

inline Scene soft_scene(std::vector<Body> bodies, double young, double poisson,
                        double time_step = 0.01) {
  Scene scene = scene_of(std::move(bodies), Method::quasi_newton, time_step);
  scene.materials["stuff"].young = young;
  scene.materials["stuff"].poisson = poisson;
  return scene;
}

/// A block of several batches that lands on a tray, and a shell that drapes over a ball.
inline Scene soft_medley() {
  Body tray = box("tray", {1, 1, 0.1}, {0, 0, -0.05});
  tray.type = BodyType::kinematic;
  tray.velocity = {0.2, 0, 0.1};
  Body knob = ball("knob", 0.1, {2.1, 0.1, -0.101});
  knob.type = BodyType::fixed;
  Body cloth = sheet_of(8, 8, true, [](int i, int j) { return Vec3{2 + 0.03 * i, 0.03 * j, 0}; });
  cloth.thickness = 0.001;
  Scene scene = soft_scene({tray, knob, cloth, block({0.2, 0.2, 0.2}, 8, {0, 0, 0.103})}, 1e5, 0.3);
  scene.materials["stuff"].damping = 0.001;
  scene.solver.integrator = Integrator::bdf2;
  return scene;
}

}  // namespace stiction::scenes
