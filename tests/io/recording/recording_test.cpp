#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>
#include <unistd.h>

#include <cstring>
#include <filesystem>

#include "base/random.hpp"
#include "io/recording/reader.hpp"
#include "io/recording/writer.hpp"
#include "io/scene/archive.hpp"
#include "simulation/internals.hpp"
#include "stiction/error.hpp"
#include "stiction/run.hpp"

namespace stiction {
namespace {

namespace fs = std::filesystem;

class Recordings : public testing::Test {
 protected:
  void SetUp() override { fs::create_directories(folder_); }
  void TearDown() override { fs::remove_all(folder_); }

  [[nodiscard]] fs::path file() const { return folder_ / "run.stiction"; }

 private:
  fs::path folder_ = fs::temp_directory_path() / ("stiction-recording-" + std::to_string(getpid()));
};

RecordedFrame random_frame(Random& random, const std::vector<std::uint32_t>& ids) {
  const auto vector = [&] { return Vec3{random.uniform(), random.uniform(), random.uniform()}; };
  RecordedFrame frame;
  for (const std::uint32_t id : ids) {
    frame.bodies.push_back({id, 0, id});
    frame.scales.push_back(1 + id);
    frame.positions.push_back(vector() * 1e4);
    frame.orientations.push_back(from_rotation_vector(vector()));
    frame.velocities.push_back(vector());
    frame.angular_velocities.push_back(vector());
    frame.contact_forces.push_back(vector());
  }
  return frame;
}

RecordingStart start_with(const RecordedFrame& frame) {
  RecordingStart start;
  start.header.time_step = 0.01;
  start.header.kinds = {{.name = "grain", .mass = 1, .copied = true}};
  start.header.shapes = {{.mesh = {{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}}}};
  start.frame = frame;
  return start;
}

Scene dropped_balls() {
  Scene scene;
  scene.duration = 0.3;
  scene.bodies.push_back({.name = "ground", .type = BodyType::fixed, .shape = shapes::Plane{}});
  scene.bodies.push_back({.name = "ball", .shape = shapes::Sphere{0.1}, .position = {0, 0, 0.15}});
  scene.bodies.back().copies = Lattice{{2, 2, 2}, {0.22, 0.22, 0.22}, 0.005};
  return scene;
}

RC_GTEST_FIXTURE_PROP(Recordings, GiveBackFramesOfBodiesThatComeAndGo, (std::uint64_t seed)) {
  Random random(seed);
  std::vector<std::uint32_t> ids;
  std::uint32_t next_id = 0;
  std::vector<RecordedFrame> frames;
  while (frames.size() < 8) {
    std::erase_if(ids, [&](std::uint32_t /*id*/) { return random.uniform() < 0.3; });
    while (random.uniform() < 0.5) ids.push_back(next_id++);
    frames.push_back(random_frame(random, ids));
  }
  RecordingWriter writer(file(), start_with(frames[0]));
  for (std::size_t at = 1; at < frames.size(); ++at) writer.add_frame(frames[at]);
  writer.finish(RunState::finished, "{}");

  RecordingReader reader(file());
  RC_ASSERT(reader.frame_count() == 8);
  for (std::size_t at = 0; at < frames.size(); ++at) {
    const RecordedFrame read = reader.frame(at, {.motion = true});
    const RecordedFrame& wrote = frames[at];
    RC_ASSERT(read.positions == wrote.positions && read.orientations == wrote.orientations);
    RC_ASSERT(read.velocities == wrote.velocities && read.contact_forces == wrote.contact_forces);
    RC_ASSERT(read.scales == wrote.scales);
    for (std::size_t body = 0; body < wrote.bodies.size(); ++body) {
      RC_ASSERT(read.index_of(wrote.bodies[body].id).value() == body);
    }
  }
}

TEST_F(Recordings, KeepExactPosesOfManyBodiesInUnder100BytesEach) {
  Random random(1);
  std::vector<std::uint32_t> ids(5000);
  for (std::uint32_t id = 0; id < ids.size(); ++id) ids[id] = id;
  const RecordedFrame frame = random_frame(random, ids);
  RecordingWriter writer(file(), start_with(frame));
  const std::uintmax_t before = fs::file_size(file());
  for (int count = 0; count < 10; ++count) writer.add_frame(frame);
  writer.finish(RunState::finished, "{}");
  EXPECT_LT(fs::file_size(file()) - before, 10 * ids.size() * 100);

  const RecordedFrame read = RecordingReader(file()).frame(-1, {.motion = true});
  EXPECT_TRUE(read.positions == frame.positions);
  EXPECT_LT(norm(read.velocities[77] - frame.velocities[77]), 1e-7);
}

TEST_F(Recordings, ShowAReaderEachCommitAndWhetherTheRunLives) {
  Random random(2);
  const RecordedFrame frame = random_frame(random, {0, 1});
  std::optional<RecordingWriter> writer(std::in_place, file(), start_with(frame));
  RecordingReader reader(file());
  writer->add_frame(frame);
  EXPECT_EQ(reader.frame_count(), 1);
  writer->commit();
  EXPECT_EQ(reader.frame_count(), 2);
  EXPECT_EQ(reader.state(), RunState::running);
  EXPECT_THROW(RecordingWriter(file(), start_with(frame)), Error);

  writer->add_frame(frame);
  writer.reset();
  EXPECT_EQ(reader.state(), RunState::killed);
  EXPECT_EQ(reader.frame_count(), 2);
}

TEST_F(Recordings, LoseNothingToAReaderThatHoldsTheFile) {
  Random random(3);
  const RecordedFrame frame = random_frame(random, {0});
  RecordingWriter writer(file(), start_with(frame));
  {
    sql::Database stubborn(file(), "stubborn", sql::Access::read);
    sql::Statement row(stubborn, "SELECT * FROM frames");
    ASSERT_TRUE(row.next());
    writer.add_frame(frame);
    writer.commit();
  }
  writer.add_frame(frame);
  writer.finish(RunState::finished, "{}");
  EXPECT_EQ(RecordingReader(file()).frame_count(), 3);
}

TEST_F(Recordings, GiveAnyRangeOfStepsAcrossBatches) {
  RecordingWriter writer(file(), start_with({}));
  for (int step = 1; step < 10'000; ++step) {
    writer.add_step({.energy = static_cast<double>(step)});
    if (step == 7) writer.commit();
  }
  writer.finish(RunState::finished, "{}");
  RecordingReader reader(file());
  EXPECT_EQ(reader.steps().size(), 10'000U);
  EXPECT_TRUE(reader.steps(10'000).empty());
  for (const int first : {0, 7, 8, 4103, 4104}) {
    const std::vector<RecordedStep> steps = reader.steps(first, 5000);
    ASSERT_EQ(steps.size(), 5000U);
    EXPECT_EQ(steps.front().energy, first);
    EXPECT_EQ(steps.back().energy, first + 4999);
  }
}

TEST_F(Recordings, HoldASceneThatRunsAgainToTheCheckpoint) {
  const RunResult result = run(dropped_balls(), {.recording = file()});
  RecordingReader reader(file());
  EXPECT_EQ(reader.state(), RunState::finished);
  EXPECT_EQ(reader.summary(), result.summary);

  Simulation again(restore_scene(reader.scene()));
  while (again.steps() < result.steps) again.step();
  EXPECT_FALSE(SimulationInternals::state(again).contacts.empty());
  EXPECT_EQ(reader.checkpoint().value().state, again.save_state().to_bytes());
}

TEST_F(Recordings, EndWithTheStateAtWhichTheCallerStopped) {
  const RunResult result = run(
      dropped_balls(),
      {.recording = file(), .on_progress = [](const RunProgress& /*progress*/) { return false; }});
  EXPECT_EQ(result.steps, 1);
  RecordingReader reader(file());
  EXPECT_EQ(reader.state(), RunState::stopped);
  EXPECT_EQ(reader.frame_info(-1).step, 1);
  EXPECT_EQ(resume(file()).resumed_steps, 1);
}

TEST_F(Recordings, KeepOneCheckpointOfAnySize) {
  RecordingWriter writer(file(), start_with({}));
  std::string state;
  for (const std::size_t size : {100U, (1U << 24U) + 5, 1U << 24U, 7U}) {
    state.assign(size, static_cast<char>(size));
    state.back() = '!';
    writer.set_checkpoint(
        [&](const auto& take) {
          take(std::string_view(state).substr(0, 3));
          take(std::string_view(state).substr(3));
        },
        "{}");
    writer.commit();
    EXPECT_TRUE(RecordingReader(file()).checkpoint().value().state == state) << size;
  }
}

}  // namespace
}  // namespace stiction
