#include <unistd.h>

#include <fstream>

#include "geometry/solids.hpp"
#include "io/scene/archive.hpp"
#include "model/build.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;
using namespace fixtures;

const std::string ball_scene =
    "duration: 1\nbodies:\n  - name: a.b\n    shape: &s {sphere: {radius: 1}}\n"
    "  - {name: a, shape: *s, position: [0, 0, 5]}\n";

class SceneFile : public ::testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder_); }
  void TearDown() override { fs::remove_all(folder_); }

  void write(const std::string& name, const std::string& text) const {
    std::ofstream(folder_ / name) << text;
  }
  Scene load(const std::string& text, const std::vector<std::string>& overrides = {}) const {
    write("s.yaml", text);
    return load_scene(folder_ / "s.yaml", overrides);
  }

 private:
  fs::path folder_ = fs::temp_directory_path() / ("stiction-scene-" + std::to_string(getpid()));
};

TEST_F(SceneFile, JsonReadsLikeYaml) {
  const Scene json = load(
      "{\n\t\"duration\":1e0,\"solver\":null,\"bodies\":[{\"name\":\"\\ud83d\\ude00\\\\ud83d\","
      "\"shape\":{\"plane\":{}},\"rotation\":{\"axis\":[0,0,2],\"degrees\":90}}]}");
  const Scene yaml = load(
      "\xEF\xBB\xBF---\r\nduration: 1.\r\njoints:\r\nbodies:\r\n- name: \xF0\x9F\x98\x80\\ud83d\r\n"
      "  <<: {name: lost, shape: {plane: }}\r\n"
      "  rotation: {axis: [0, 0, +1], radians: 1.5707963267948966}\r\n");
  EXPECT_EQ(archive_scene(json).text, archive_scene(yaml).text);
  EXPECT_NEAR(json.bodies[0].rotation[3], std::sqrt(0.5), 1e-15);
}

TEST_F(SceneFile, MistakesGiveThePlaceAndTheFix) {
  std::string aliases = "a0: &a0 [1, 1]\n";
  for (int i = 1; i < 40; ++i) {
    const std::string before = "*a" + std::to_string(i - 1);
    aliases +=
        "a" + std::to_string(i) + ": &a" + std::to_string(i) + " [" + before + "," + before + "]\n";
  }
  const auto body = [](const std::string& keys) {
    return ball_scene + "  - {shape: *s, " + keys + "}\n";
  };
  const std::vector<std::array<std::string, 2>> mistakes{
      {body("name: c, velocty: 1"),
       R"(s.yaml:6:26: bodies[2] "c": unknown key "velocty". Did you mean "velocity"?)"},
      {body("position: [0, 1]"), "`position` must be a list of 3 values"},
      {body("mass: 0,5"), "Write decimals with a point"},
      {body("mass: 2 kg"), "bare number"},
      {body("mass: .nan"), "`mass` must be a finite number"},
      {body("mass: "), "not nothing"},
      {body("rotation: [1, 0, 0, 0]"), "{quaternion: [w, x, y, z]}"},
      {body("rotation: {degrees: 3}"), "`rotation` must be"},
      {body("copies: {lattice: [1.5, 1, 1]}"), "a whole number"},
      {body("copies: {lattice: [1, 1, 1], file: a}"), "unknown key \"file\""},
      {body("copies: {file: z.yaml}"), "no such file. Did you mean \"s.yaml\"?"},
      {body("copies: {file: .}"), "folder"},
      {ball_scene + "  - {name: c}", "the key `shape` is missing"},
      {ball_scene + "  - {shape: {cube: {}}}", "The choices are: sphere, plane, box"},

      {ball_scene + "duration: 2", "s.yaml:6:1: the key \"duration\" is given twice"},
      {ball_scene + "version: 2\nnew_key: 1", "reads `version: 1`"},
      {ball_scene + "---\n" + ball_scene, "second document"},
      {ball_scene + "time_step: \"1\nframe_rate: 2\n", "from line 6"},
      {ball_scene + "time_step: 0", "s.yaml:6:12: `time_step` must be above zero"},
      {"a: 1\nb:\xC2\xA0x\nc: 1", "no-break spaces"},
      {"bodies:\n\t- a\n\t b: [", "not tabs"},
      {"a:\n  b:\n\tc: 1", "s.yaml:3: tabs and spaces both indent"},
      {"bodies: &a [*a]", "no anchor"},
      {"bodies: " + std::string(100'000, '['), "nest more than"},
      {aliases, "aliases repeat"},
      {"# nothing\n", "the file is empty"},
      {"- 1", "a scene must be a map"}};
  for (const auto& mistake : mistakes) {
    EXPECT_TRUE(refuses([&] { return load(mistake[0]); }, mistake[1]));
  }
}

TEST_F(SceneFile, OverridesReachKeysByNameOrIndex) {
  const Scene scene =
      load(ball_scene, {"solver.tolerance=1e-6", "solver.method=cone", "bodies.a.b.mass=2",
                        "bodies[1].position[0]=7", "bodies.a.shape.sphere.radius=3",
                        "bodies[0].velocity=[0,0,1]", "time_step=1", "time_step=null"});
  EXPECT_EQ(scene.solver.tolerance, 1e-6);
  EXPECT_EQ(scene.solver.method, Method::cone);
  EXPECT_EQ(scene.time_step, Scene{}.time_step);
  EXPECT_EQ(scene.bodies[0].mass, 2);
  EXPECT_EQ(scene.bodies[0].velocity, (Vector3{0, 0, 1}));
  EXPECT_EQ(scene.bodies[1].position, (Vector3{7, 0, 5}));
  EXPECT_EQ(std::get<shapes::Sphere>(scene.bodies[1].shape).radius, 3);
  EXPECT_EQ(std::get<shapes::Sphere>(scene.bodies[0].shape).radius, 1);  // It was an alias.

  const std::vector<std::array<std::string, 2>> mistakes{
      {"duration", "KEY=VALUE"},
      {"solver.tolerence=1", R"(override "solver.tolerence=1": unknown key)"},
      {"bodies.door.mass=1", "named \"door\""},
      {"bodies[2].mass=1", "no item [2]"},
      {"duration.x=1", "single value"},
      {"gravity[2]=1", "whole list"},
      {"gravity=[1,", "not valid YAML"}};
  for (const auto& mistake : mistakes) {
    EXPECT_TRUE(refuses([&] { return load(ball_scene, {mistake[0]}); }, mistake[1]));
  }
}

TEST_F(SceneFile, MeshIsReadOnceFromBesideTheScene) {
  write("t.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  const Scene scene = load(
      "duration: 1\nbodies:\n- {shape: {mesh: {file: t.obj, scale: 2}}}\n"
      "- {shape: {mesh: {file: .\\t.obj}}}\n");
  const auto& mesh = std::get<shapes::Mesh>(scene.bodies[0].shape);
  EXPECT_EQ(mesh.scale, (Vector3{2, 2, 2}));
  EXPECT_FALSE(std::get<shapes::Mesh>(scene.bodies[1].shape).scale);
  EXPECT_EQ(mesh.triangles, std::get<shapes::Mesh>(scene.bodies[1].shape).triangles);
}

/// Numbers that use all their digits, in every kind of shape, copy and motion.
Scene random_scene(Random& random) {
  const auto vector = [&] { return to_array(random_vector(random, 0.1, 1)); };
  const auto turn = [&] { return to_array(random_pose(random).rotation); };
  const std::string odd = "null: \"x\" \\ #\xC2\x85\xF0\x9F\x98\x80";
  shapes::Mesh mesh = as_scene_mesh(box_mesh(to_vec3(vector()), to_vec3(vector())));
  mesh.scale = vector();
  const shapes::Compound all{{{shapes::Capsule{random.uniform(), 1}, vector(), turn()},
                              {shapes::Cylinder{1, random.uniform()}},
                              {shapes::Hull{{vector(), vector(), vector(), vector()}}},
                              {shapes::Compound{{{mesh}, {shapes::Box{vector()}}}}}}};
  Scene scene{.gravity = {-0.0, 1e-300, 1e22}, .duration = random.uniform()};
  scene.solver = {.method = Method::prox, .max_iterations = 7, .sweep = SweepOrder::jacobi};
  scene.materials[odd] = {.density = random.uniform(100, 200)};
  scene.pairs = {{.materials = {odd, odd}, .friction = random.uniform()}};
  scene.bodies = {
      {.name = odd, .shape = all, .material = odd, .rotation = turn()},
      {.name = "null", .shape = mesh, .copies = Lattice{{2, 1, 2}, vector(), 0.1, true, ~0UL}},
      {.shape = shapes::Sphere{1},
       .copies = CopyList{{vector(), {1.125, 2, 3}}, {0.1, random.uniform()}}},
      {.shape = shapes::Sphere{1}, .copies = Emitter{vector(), 3, 5}},
      {.type = BodyType::kinematic, .shape = shapes::Plane{vector()}}};
  scene.bodies[4].motion = {{{0, vector(), turn()}}, Oscillation{vector(), vector(), 2, 1}};
  scene.joints = {{.type = JointType::slider, .bodies = {odd, "null[3]"}, .axis = vector()}};
  scene.joints[0].motor = Motor{random.uniform(), 0.0};
  scene.sinks = {{"bin", {}, vector()}};
  return scene;
}

TEST(SceneArchive, GivesBackTheSameBits) {
  Random random(1);
  for (int trial = 0; trial < 10; ++trial) {
    const Scene scene = random_scene(random);
    const SceneArchive archive = archive_scene(scene);
    const Scene restored = restore_scene(archive);
    EXPECT_EQ(archive.files.size(), 2U);
    EXPECT_EQ(archive_scene(restored).text, archive.text);
    EXPECT_EQ(archive_scene(restored).files, archive.files);
    EXPECT_TRUE(std::signbit(restored.gravity[0]));
    EXPECT_EQ(restored.bodies[0].name, scene.bodies[0].name);
    EXPECT_EQ(restored.joints[0].motor->max_force, 0.0);
    const World before = build_world(scene);
    const World after = build_world(restored);
    EXPECT_EQ(hash_state(after.state), hash_state(before.state));
    EXPECT_EQ(distance(after.model.kinds[0].inertia, before.model.kinds[0].inertia), 0);
  }
}

TEST(SceneArchive, NeverOpensAFile) {
  const SceneArchive archive{"duration: 1\nbodies: [{shape: {mesh: {file: a.obj}}}]", {}};
  EXPECT_TRUE(
      refuses([&] { return restore_scene(archive); }, "attached file \"a.obj\" is missing"));
}

}  // namespace
}  // namespace stiction
