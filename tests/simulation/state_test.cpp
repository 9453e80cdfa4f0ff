// The same bits however a step is run, and no allocation once it is steady.
#include <gtest/gtest.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "exec/simd.hpp"
#include "simulation/scenes.hpp"
#include "simulation/soft_scenes.hpp"
#include "stiction/error.hpp"

namespace {
std::atomic<long> allocations{0};
}  // namespace

void* operator new(std::size_t size) {
  ++allocations;
  if (void* memory = std::malloc(size)) return memory;
  throw std::bad_alloc();
}
void* operator new(std::size_t size, std::align_val_t alignment) {
  ++allocations;
  void* memory = nullptr;
  if (posix_memalign(&memory, static_cast<std::size_t>(alignment), size) == 0) return memory;
  throw std::bad_alloc();
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t /*alignment*/) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*size*/, std::align_val_t /*alignment*/) noexcept {
  std::free(memory);
}

namespace stiction::scenes {
namespace {

/// Grains, crates, a tray that carries many of them, a joint, an emitter and a sink.
Scene medley(Method method) {
  Scene scene = pile(6, 2, method);
  scene.materials["stuff"].restitution = 0.3;
  scene.materials["stuff"].rolling_friction = 0.001;
  if (method != Method::cone) scene.materials["stuff"].spinning_friction = 0.001;
  scene.bodies.push_back(box("tray", {0.42, 0.42, 0.008}, {0.218, 0.218, 0.004}));
  scene.bodies.push_back(box("crate", {0.1, 0.08, 0.06}, {0.1, 0.1, 0.21}));
  scene.bodies.back().copies = Lattice{{2, 2, 2}, {0.15, 0.15, 0.15}, 0, true, 3};
  scene.bodies.push_back(box("flap", {0.2, 0.05, 0.02}, {0.2, 0.37, 0.2}));
  scene.joints = {joint(JointType::hinge, "flap", "world", {0.1, 0.37, 0.2})};
  scene.bodies.push_back(ball("drop", 0.02, {0.2, 0.2, 1}));
  scene.bodies.back().copies = Emitter{.size = {0.3, 0.3, 0.1}, .rate = 100};
  scene.sinks = {{"drain", {0, 0, 0.7}, {0.2, 1, 0.9}}};
  return scene;
}

std::uint64_t hash_after(const Scene& scene, double seconds, int threads = 1) {
  return after(scene, seconds, threads).save_state().hash();
}

TEST(State, AFreshSimulationAtEveryStepGivesTheSameBits) {
  for (const Method method : methods) {
    const Scene scene = medley(method);
    State state = Simulation(scene, {1}).save_state();
    for (int step = 0; step < 25; ++step) {
      Simulation fresh(scene, {1});
      fresh.restore_state(state);
      fresh.step();
      state = fresh.save_state();
    }
    EXPECT_EQ(state.hash(), hash_after(scene, 0.25));
    EXPECT_NE(state.hash(), hash_after(scene, 0.24));
  }
}

/// Dense from the start, so that it is one island, large enough for slabs and single precision.
Scene dense_bed(Method method) {
  Scene scene = pile(40, 1, method);
  scene.bodies.back().copies = Lattice{{40, 12, 8}, {0.0602, 0.0602, 0.0602}, 1e-4, false, 2};
  scene.bodies.back().position[2] = 0.0301;
  scene.bodies.push_back(box("lid", {2, 0.5, 0.02}, {1.2, 0.4, 0.492}));
  return scene;
}

TEST(State, ThreadsDoNotChangeABit) {
  for (const Method method : methods) {
    EXPECT_EQ(hash_after(dense_bed(method), 0.04, 1), hash_after(dense_bed(method), 0.04, 3));
    EXPECT_EQ(hash_after(medley(method), 0.2, 1), hash_after(medley(method), 0.2, 3));
  }
}

TEST(State, TheSimdTargetDoesNotChangeABit) {
  const std::array names{"scalar", "baseline", "avx2", "avx512"};
  Scene jacobi = medley(Method::prox);
  jacobi.solver.sweep = SweepOrder::jacobi;
  jacobi.solver.max_iterations = 30;
  for (const auto& [scene, seconds] :
       {std::pair(dense_bed(Method::automatic), 0.02), std::pair(dense_bed(Method::cone), 0.02),
        std::pair(medley(Method::cone), 0.1), std::pair(jacobi, 0.1)}) {
    const std::uint64_t expected = hash_after(scene, seconds);
    for (std::size_t target = 0; target < static_cast<std::size_t>(widest_simd_target());
         ++target) {
      setenv("STICTION_SIMD", names[target], 1);
      EXPECT_EQ(hash_after(scene, seconds), expected) << names[target];
    }
    unsetenv("STICTION_SIMD");
  }
}

long allocations_in_repeated_steps(Simulation simulation) {
  const State state = simulation.save_state();
  long before = 0;
  // Two states take turns, so both must have grown.
  for (int pass = 0; pass < 3; ++pass) {
    simulation.restore_state(state);
    before = allocations;
    advance(simulation, 4);
  }
  return allocations - before;
}

TEST(State, AStepThatIsRepeatedAllocatesNothing) {
  for (const Method method : methods) {
    Scene scene = medley(method);
    scene.bodies.pop_back();
    EXPECT_EQ(allocations_in_repeated_steps(after(scene, 0.3)), 0);
  }
  EXPECT_EQ(allocations_in_repeated_steps(after(soft_medley(), 0.05)), 0);
}

TEST(State, AStepThatFailsNamesTheBodyAndChangesNothing) {
  Scene scene = scene_of({ground(), ball("rocket", 0.1, {0, 0, 1})});
  scene.bodies[1].force = {0, 0, 1e29};
  scene.bodies[1].mass = 1e-29;
  scene.time_step = scene.duration = 1e29;
  Simulation simulation(scene, {1});
  const std::uint64_t before = simulation.save_state().hash();
  try {
    simulation.step();
    FAIL();
  } catch (const Error& error) {
    EXPECT_NE(std::string(error.what()).find("rocket"), std::string::npos);
  }
  EXPECT_EQ(simulation.save_state().hash(), before);
}

TEST(State, OneFromAnotherSceneIsRefused) {
  Simulation simulation(pile(2, 1));
  EXPECT_THROW(simulation.restore_state(Simulation(medley(Method::cone)).save_state()), Error);
}

}  // namespace
}  // namespace stiction::scenes
