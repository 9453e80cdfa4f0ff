// The augmented-Lagrangian method on a device, against the same on the host's threads.
#include <gtest/gtest.h>

#include "model/build.hpp"
#include "simulation/coupled_scenes.hpp"
#include "simulation/device_scenes.hpp"
#include "simulation/internals.hpp"
#include "simulation/lagrangian_engine.hpp"

namespace stiction::scenes {
namespace {

using LagrangianKernels = OnBackend;
INSTANTIATE_TEST_SUITE_P(, LagrangianKernels, testing::Values(Backend::strict, Backend::cuda),
                         backend_name);

void expect_as_on_the_cpu(const Scene& scene, int steps, Backend backend) {
  Simulation cpu(scene, {1});
  Simulation device = on_device(scene, backend);
  std::size_t contacts = 0;
  for (int step = 0; step < steps; ++step) {
    const StepReport expected = cpu.step();
    ASSERT_EQ(device.step().iterations, expected.iterations) << "step " << step;
    ASSERT_EQ(device.energy(), cpu.energy()) << "step " << step;
    contacts += expected.contacts;
  }
  EXPECT_GT(contacts, 0U);
  EXPECT_EQ(device.save_state().hash(), cpu.save_state().hash());
}

TEST_P(LagrangianKernels, SolidsClothRigidBodiesAndJointsGetTheCpusBits) {
  if (GetParam() == Backend::strict) return expect_as_on_the_cpu(coupled_medley(), 5, GetParam());
  // A GPU's sine may differ in its last bit, and rigid bodies turn by it.
  const Simulation cpu = after(coupled_medley(), 0.05);
  Simulation device = on_device(coupled_medley(), GetParam());
  advance(device, 5);
  for (const char* name : {"arm", "pad", "grain[0]", "sheet", "crate", "block"}) {
    EXPECT_LT(norm(position(device, name) - position(cpu, name)), 1e-4) << name;
  }
}

TEST_P(LagrangianKernels, EveryMaterialGetsTheCpusBits) {
  using enum MaterialModel;
  Scene scene = barrier_free({ground()}, 1e5, 0.3);
  for (const MaterialModel model : {stable_neo_hookean, neo_hookean, corotated, stvk, mooney_rivlin,
                                    polynomial, shell, mass_spring}) {
    const std::string name = std::to_string(static_cast<int>(model));
    const double x = 0.3 * static_cast<int>(model);
    Body body = model >= shell ? sheet({0.1, 0.1}, 2, {x, 0, 0.02})
                               : block({0.1, 0.1, 0.1}, 1, {x, 0, 0.06});
    body.velocity = {0.3, 0, -1};
    body.angular_velocity = {3, 0, 0};
    body.material = name;
    scene.materials[name] = {.young = 1e5, .model = model, .damping = 1e-3};
    if (model != mass_spring)
      scene.materials[name].poisson = static_cast<int>(model) % 2 == 0 ? 0.3 : 0.48;
    scene.bodies.push_back(named(name, body));
  }
  expect_as_on_the_cpu(scene, 3, GetParam());
}

TEST_P(LagrangianKernels, ClothOnAnAnimatedBodyGetsTheCpusBitsFromAnySavedState) {
  const Triangles floor{{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, {{0, 1, 2}}};
  const PointCache rising{
      {{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}, {{-1, -1, 0}, {1, -1, 0}, {0, 1, 1}}}};
  Body actor =
      body("actor",
           shapes::Mesh{.triangles = std::make_shared<Triangles>(floor),
                        .animation = Animation{std::make_shared<PointCache>(rising), "", 1}},
           {});
  actor.type = BodyType::kinematic;
  Body cloth = sheet({0.1, 0.1}, 3, {0, 0, 0.001});
  cloth.pins = {{.body = "actor", .vertices = {0}}};
  Scene scene = barrier_free({actor, cloth}, 1e3, 0.3);
  scene.materials["stuff"].strain_limit = 0.001;
  scene.wind = {3, 0, -1};
  expect_as_on_the_cpu(scene, 4, GetParam());
  Simulation fresh(scene, {1});
  fresh.restore_state(after(scene, 0.02).save_state());
  advance(fresh, 2);
  EXPECT_EQ(fresh.save_state().hash(), after(scene, 0.04, 3).save_state().hash());
}

struct Crossings {
  double bytes_per_download;
  std::size_t uploaded;
};

Crossings crossings_of(int cells, Backend backend) {
  Body tray = box("tray", {1, 1, 0.1}, {0, 0, -0.05});
  tray.type = BodyType::kinematic;
  tray.velocity = {0, 0, 0.1};
  Body soft = block({0.2, 0.2, 0.2}, cells, {0, 0, 0.102});
  soft.pins.push_back({{-1, -1, 0.2}, {1, 1, 1}, {0, 0, -0.1}});
  Scene scene = barrier_free({tray, soft, ball("ball", 0.05, {0.3, 0, 0.05})}, 1e5, 0.3);
  scene.sinks = {{"drain", {-1, -1, -2}, {1, 1, -1}}};
  World world = build_world(scene);
  LagrangianEngine engine(world.model, world.state, backend);
  engine.adopt(world.state);
  StateData next = world.state;
  Traffic before;
  for (int step = 0; step < 3; ++step, std::swap(world.state, next)) {
    before = engine.executor().traffic();
    engine.step(world.state, next);
    EXPECT_TRUE(engine.resident_energy().has_value());
  }
  const Traffic& after = engine.executor().traffic();
  return {static_cast<double>(after.downloaded - before.downloaded) /
              static_cast<double>(after.downloads - before.downloads),
          after.uploaded - before.uploaded};
}

TEST_P(LagrangianKernels, NoVertexCrossesInAStep) {
  const Crossings coarse = crossings_of(2, GetParam());
  const Crossings fine = crossings_of(7, GetParam());
  EXPECT_LT(fine.bytes_per_download, 64);
  EXPECT_LE(fine.uploaded, coarse.uploaded + 256);
}

}  // namespace
}  // namespace stiction::scenes
