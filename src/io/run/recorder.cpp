#include "io/run/recorder.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "io/run/capture.hpp"
#include "io/scene/archive.hpp"
#include "model/method_choice.hpp"
#include "simulation/internals.hpp"
#include "simulation/saved_state.hpp"

namespace stiction {
namespace {

constexpr double seconds_between_commits = 0.25;

/// The name of the file in an origin, which is "file:line:column".
std::string scene_file_name(const Scene& scene) {
  const std::string name = std::filesystem::path(scene.origin).filename().string();
  return name.substr(0, name.find(':'));
}

}  // namespace

Recorder::Recorder(const Scene& scene, const RunOptions& options, const Simulation& simulation,
                   RunTotals& totals, EarlierRun* earlier)
    : scene_(scene),
      options_(options),
      simulation_(simulation),
      totals_(totals),
      earlier_(earlier) {
  if (earlier == nullptr) {
    start();
    return;
  }
  committed_step_ = replay_.emplace(earlier->reader).last_step();
  writer_.emplace(options.recording, std::move(earlier->lock));
}

void Recorder::start() {
  const Stopwatch output;
  RecordingStart start{capture_header(SimulationInternals::model(simulation_))};
  start.header.scene = scene_file_name(scene_);
  start.header.method = method_name(simulation_.method());
  start.header.planned_steps = totals_.planned_steps;
  start.header.on_gpu = options_.simulation.device == Device::cuda;
  start.header.has_contacts = scene_.record_contacts;
  start.header.warnings = simulation_.warnings();
  start.scene = archive_scene(scene_);
  capture_frame(simulation_, start.frame);
  start.step = capture_step(simulation_, {});
  writer_.emplace(options_.recording, start);
  frame_ = std::move(start.frame);
  totals_.output_seconds += output.seconds();
}

template <class Writing>
void Recorder::write(const Writing& writing) {
  const Stopwatch output;
  try {
    writing();
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::failed) throw;
    fail("{}\nIt holds the run up to {:g} s. Once that is mended, `stiction resume` continues it.",
         error.what(), static_cast<double>(committed_step_) * scene_.time_step);
  }
  totals_.output_seconds += output.seconds();
}

bool Recorder::is_on_a_tick(std::int64_t step) const {
  const double ticks_in_a_step = std::min(1.0, scene_.time_step * scene_.frame_rate);
  // Rounding must not put a tick a step late.
  const auto ticks_by = [&](std::int64_t steps) {
    return std::floor((static_cast<double>(steps) + 1e-6) * ticks_in_a_step);
  };
  return step == 0 || ticks_by(step) > ticks_by(step - 1);
}

void Recorder::take_frame() {
  capture_frame(simulation_, frame_);
  if (scene_.record_contacts) {
    capture_contacts(SimulationInternals::model(simulation_),
                     SimulationInternals::state(simulation_), totals_.velocity_error, frame_);
  }
}

void Recorder::add_step(const StepReport& report) {
  write([&] {
    const RecordedStep step = capture_step(simulation_, report);
    const bool with_frame = is_on_a_tick(totals_.steps);
    if (with_frame) take_frame();
    const bool is_new = !replay_step(step, with_frame);
    if (with_frame) ++totals_.frames;
    if (!is_new) return;
    writer_->add_step(step);
    if (with_frame) writer_->add_frame(frame_);
    const bool checkpoint = totals_.seconds - last_checkpoint_ >= options_.checkpoint_every;
    if (checkpoint) add_checkpoint();
    if (checkpoint || totals_.seconds - last_commit_ >= seconds_between_commits) commit();
  });
}

bool Recorder::replay_step(const RecordedStep& step, bool with_frame) {
  if (!replay_) return false;
  if (totals_.steps <= replay_->last_step()) {
    if (replay_->repeats(totals_.steps, step) &&
        (!with_frame || replay_->repeats(totals_.frames, frame_))) {
      return true;
    }
    const std::string difference = fmt::format(
        "{}: from {:g} s on, the steps differ from those recorded, as they may with another "
        "version or device.",
        options_.recording.string(), totals_.time);
    // With no checkpoint to go by, the whole of a long run would be replaced.
    if (earlier_->lost_checkpoint) {
      refuse("{} Resume it with the program that made it, or run its scene again.", difference);
    }
    if (options_.on_warning) options_.on_warning(difference + " The later frames are made anew.");
  }
  end_replay(totals_.steps - 1);
  return false;
}

void Recorder::end_replay(std::int64_t last_kept_step) {
  writer_->resume(earlier_->reader,
                  {totals_.frames, last_kept_step, totals_.planned_steps, earlier_->scene_text,
                   options_.simulation.device == Device::cuda});
  replay_.reset();
}

bool Recorder::is_behind() const { return replay_ && totals_.steps < replay_->last_step(); }

void Recorder::add_checkpoint() {
  writer_->set_checkpoint(
      [&](const auto& take) {
        write_state(SimulationInternals::state(simulation_),
                    SimulationInternals::layout(simulation_), take);
      },
      totals_json(totals_));
  last_checkpoint_ = totals_.seconds;
}

void Recorder::commit() {
  if (writer_->commit()) committed_step_ = totals_.steps;
  last_commit_ = totals_.seconds;
}

void Recorder::add_end() {
  if (is_behind()) {
    totals_.frames = earlier_->reader.frame_count();
    return;
  }
  write([&] {
    if (replay_) end_replay(totals_.steps);
    // The checkpoint does not count a last frame between two ticks, so resuming drops that frame.
    add_checkpoint();
    if (!is_on_a_tick(totals_.steps)) {
      take_frame();
      writer_->add_frame(frame_);
      ++totals_.frames;
    }
    commit();
  });
}

void Recorder::finish(RunState state, const std::string& summary) {
  if (!is_behind()) write([&] { writer_->finish(state, summary); });
}

}  // namespace stiction
