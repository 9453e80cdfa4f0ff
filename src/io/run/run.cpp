#include "stiction/run.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "io/recording/writer.hpp"
#include "io/run/capture.hpp"
#include "io/run/summary.hpp"
#include "io/scene/archive.hpp"
#include "io/staged_file.hpp"
#include "simulation/internals.hpp"

namespace stiction {
namespace {

constexpr double seconds_between_progress = 0.05;
constexpr double seconds_between_commits = 0.25;

/// The name of the file in an origin, which is "file:line:column".
std::string scene_file_name(const Scene& scene) {
  const std::string name = std::filesystem::path(scene.origin).filename().string();
  return name.substr(0, name.find(':'));
}

class Run {
 public:
  Run(const Scene& scene, const RunOptions& options)
      : scene_(scene), options_(options), simulation_(scene, options.simulation) {
    totals_.setup_seconds = whole_.lap();
    totals_.planned_steps = planned_steps(scene);
    totals_.bodies = simulation_.body_count();
    totals_.initial_energy = simulation_.energy();
    if (!options.summary.empty()) try_summary_file();
    pass_on_warnings();
    if (!options.recording.empty()) start_recording();
  }

  RunResult to_end() {
    const Stopwatch stepping;
    bool going = true;
    while (going && totals_.steps < totals_.planned_steps) {
      step();
      totals_.seconds = stepping.seconds();
      if (writer_) record_step();
      going = report_progress() && (last_report_.converged || !options_.strict);
    }
    return finish(totals_.steps == totals_.planned_steps ? RunState::finished : RunState::stopped);
  }

 private:
  void pass_on_warnings() {
    const std::vector<std::string>& all = simulation_.warnings();
    while (options_.on_warning && warned_ < all.size()) options_.on_warning(all[warned_++]);
  }

  /// A wrong path is found before the run, but a kill must leave no draft behind.
  void try_summary_file() {
    summary_file_.emplace(options_.summary);
    if (summary_file_->draft() != summary_file_->target()) summary_file_.reset();
  }

  void start_recording() {
    const Stopwatch output;
    RecordingStart start{capture_header(SimulationInternals::model(simulation_))};
    start.header.scene = scene_file_name(scene_);
    start.header.method = method_name(simulation_.method());
    start.header.planned_steps = totals_.planned_steps;
    start.header.has_contacts = scene_.record_contacts;
    start.header.warnings = simulation_.warnings();
    start.scene = archive_scene(scene_);
    capture_frame(simulation_, start.frame);
    start.step = capture_step(simulation_, {});
    writer_.emplace(options_.recording, start);
    frame_ = std::move(start.frame);
    totals_.frames = 1;
    totals_.output_seconds += output.seconds();
  }

  void step() {
    try {
      last_report_ = simulation_.step();
    } catch (const Error& error) {
      finish(RunState::failed);
      if (!writer_) throw;
      fail("{}\n{} holds the run up to {:g} s.", error.what(), options_.recording.string(),
           totals_.time);
    }
    totals_.add(simulation_, last_report_);
  }

  /// How many ticks of the frame rate have passed. Rounding must not put a tick a step late.
  [[nodiscard]] double ticks_by(std::int64_t step) const {
    const double ticks_in_a_step = std::min(1.0, scene_.time_step * scene_.frame_rate);
    return std::floor((static_cast<double>(step) + 1e-6) * ticks_in_a_step);
  }

  void record_step() {
    const Stopwatch output;
    writer_->add_step(capture_step(simulation_, last_report_));
    if (ticks_by(totals_.steps) > ticks_by(frame_.step)) record_frame();
    if (totals_.seconds - last_commit_ >= seconds_between_commits) {
      writer_->commit();
      last_commit_ = totals_.seconds;
    }
    totals_.output_seconds += output.seconds();
  }

  void record_frame() {
    capture_frame(simulation_, frame_);
    if (scene_.record_contacts) {
      capture_contacts(SimulationInternals::model(simulation_),
                       SimulationInternals::state(simulation_), last_report_.velocity_error,
                       frame_);
    }
    writer_->add_frame(frame_);
    ++totals_.frames;
  }

  bool report_progress() {
    if (!options_.on_progress || totals_.seconds < next_progress_) return true;
    next_progress_ = totals_.seconds + seconds_between_progress;
    return options_.on_progress(totals_);
  }

  RunResult finish(RunState state) {
    pass_on_warnings();
    if (writer_) {
      const Stopwatch output;
      if (frame_.step != totals_.steps) record_frame();
      writer_->set_checkpoint(SimulationInternals::state(simulation_));
      writer_->commit();
      totals_.output_seconds += output.seconds();
    }
    totals_.total_seconds = whole_.seconds();
    RunResult result{static_cast<const RunProgress&>(totals_), summary_json(simulation_, totals_)};
    if (writer_) writer_->finish(state, result.summary);
    if (!options_.summary.empty()) {
      if (!summary_file_) summary_file_.emplace(options_.summary);
      summary_file_->write(result.summary);
      summary_file_->publish();
    }
    return result;
  }

  Stopwatch whole_;
  const Scene& scene_;
  const RunOptions& options_;
  Simulation simulation_;
  std::optional<StagedFile> summary_file_;
  std::optional<RecordingWriter> writer_;
  RecordedFrame frame_;  ///< The last that was written.
  StepReport last_report_;
  RunTotals totals_;
  std::size_t warned_ = 0;
  double last_commit_ = 0;
  double next_progress_ = 0;
};

}  // namespace

RunResult run(const Scene& scene, const RunOptions& options) {
  if (!options.summary.empty() && !options.recording.empty() &&
      same_file(options.summary, options.recording)) {
    refuse("{}: the summary would replace the recording. Give each its own name.",
           options.summary.string());
  }
  return Run(scene, options).to_end();
}

}  // namespace stiction
