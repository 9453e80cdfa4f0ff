#include "stiction/run.hpp"

#include <cmath>
#include <optional>
#include <system_error>

#include "base/errors.hpp"
#include "base/stopwatch.hpp"
#include "io/run/disk_need.hpp"
#include "io/run/recorder.hpp"
#include "io/run/summary.hpp"
#include "io/scene/archive.hpp"
#include "io/staged_file.hpp"
#include "simulation/internals.hpp"

namespace stiction {
namespace {

constexpr double seconds_between_progress = 0.05;

class Run {
 public:
  Run(const Scene& scene, const RunOptions& options, EarlierRun* earlier = nullptr)
      : options_(options), simulation_(scene, options.simulation) {
    totals_.planned_steps = planned_steps(scene);
    totals_.frames = options.recording.empty() ? 0 : 1;
    totals_.initial_energy = simulation_.energy();
    if (earlier != nullptr) restore(*earlier);
    totals_.bodies = simulation_.body_count();
    totals_.setup_seconds = whole_.lap();
    if (!options.summary.empty()) try_summary_file();
    pass_on_warnings();
    if (options.recording.empty()) return;
    if (earlier != nullptr && is_complete(earlier->reader)) {
      stored_summary_ = earlier->reader.summary();
      totals_.frames = earlier->reader.frame_count();
      return;
    }
    warn(disk_warning(scene, SimulationInternals::model(simulation_),
                      SimulationInternals::state(simulation_), options.recording));
    recorder_.emplace(scene, options, simulation_, totals_, earlier);
  }

  RunResult to_end() {
    const double start = whole_.seconds();
    bool going = true;
    while (going && totals_.steps < totals_.planned_steps) {
      const StepReport report = step();
      totals_.seconds = whole_.seconds() - start;
      totals_.total_seconds = earlier_seconds_ + start + totals_.seconds;
      if (recorder_) recorder_->add_step(report);
      going = report_progress() && (report.converged || !options_.strict);
    }
    return finish(totals_.steps == totals_.planned_steps ? RunState::finished : RunState::stopped);
  }

 private:
  void warn(const std::string& warning) const {
    if (options_.on_warning && !warning.empty()) options_.on_warning(warning);
  }

  void pass_on_warnings() {
    const std::vector<std::string>& all = simulation_.warnings();
    while (warned_ < all.size()) warn(all[warned_++]);
  }

  /// With no checkpoint, the run starts again from its scene.
  void restore(EarlierRun& earlier) {
    const std::string name = options_.recording.string();
    std::optional<Checkpoint> checkpoint;
    earlier.lost_checkpoint = !is_sound([&] { checkpoint = earlier.reader.checkpoint(); });
    if (earlier.lost_checkpoint) {
      warn(name + ": the checkpoint is damaged, so the steps are taken again from the start.");
    }
    if (!checkpoint) return;
    try {
      simulation_.restore_state(State::from_bytes(checkpoint->state));
    } catch (const Error& error) {
      refuse("{}: cannot resume from its checkpoint: {}", name, error.what());
    }
    read_totals(checkpoint->totals, totals_);
    totals_.steps = totals_.resumed_steps = simulation_.steps();
    totals_.time = simulation_.time();
    earlier_seconds_ = totals_.total_seconds;
    if (totals_.steps >= earlier.reader.report_count() || totals_.frames < 1 ||
        totals_.frames > earlier.reader.frame_count()) {
      refuse("{}: the recording is damaged: it ends before its checkpoint. Run its scene again.",
             name);
    }
  }

  [[nodiscard]] bool is_complete(RecordingReader& reader) const {
    return totals_.steps == totals_.planned_steps && reader.state() == RunState::finished &&
           reader.summary();
  }

  /// A wrong path is found before the run, but a kill must leave no draft behind.
  void try_summary_file() {
    summary_file_.emplace(options_.summary);
    if (summary_file_->draft() != summary_file_->target()) summary_file_.reset();
  }

  StepReport step() {
    try {
      const StepReport report = simulation_.step();
      totals_.add(simulation_, report);
      return report;
    } catch (const Error& error) {
      finish(RunState::failed);
      if (!recorder_) throw;
      fail("{}\n{} holds the run up to {:g} s.", error.what(), options_.recording.string(),
           totals_.time);
    }
  }

  bool report_progress() {
    if (!options_.on_progress || totals_.seconds < next_progress_) return true;
    next_progress_ = totals_.seconds + seconds_between_progress;
    return options_.on_progress(totals_);
  }

  RunResult finish(RunState state) {
    pass_on_warnings();
    if (recorder_) recorder_->add_end();
    totals_.total_seconds = earlier_seconds_ + whole_.seconds();
    RunResult result{static_cast<const RunProgress&>(totals_),
                     stored_summary_ ? *stored_summary_ : summary_json(simulation_, totals_)};
    if (recorder_) recorder_->finish(state, result.summary);
    if (!options_.summary.empty()) {
      if (!summary_file_) summary_file_.emplace(options_.summary);
      summary_file_->write(result.summary);
      summary_file_->publish();
    }
    return result;
  }

  Stopwatch whole_;
  const RunOptions& options_;
  Simulation simulation_;
  RunTotals totals_;
  std::optional<StagedFile> summary_file_;
  std::optional<Recorder> recorder_;
  std::optional<std::string> stored_summary_;  ///< Of a run that was complete already.
  std::size_t warned_ = 0;
  double earlier_seconds_ = 0;  ///< By the clock, up to the checkpoint that this call resumed.
  double next_progress_ = 0;
};

void check_options(const RunOptions& options) {
  if (!options.summary.empty() && !options.recording.empty() &&
      same_file(options.summary, options.recording)) {
    refuse("{}: the summary would replace the recording. Give each its own name.",
           options.summary.string());
  }
  if (std::error_code ignored; std::filesystem::is_regular_file(options.summary, ignored) &&
                               looks_like_recording(options.summary)) {
    refuse("{}: this is a recording, which the summary would replace. Choose another name.",
           options.summary.string());
  }
  if (!(options.checkpoint_every >= 0)) {
    refuse("the time between checkpoints is {} s. Give 0, for every step, or more.",
           options.checkpoint_every);
  }
}

Scene scene_to_resume(EarlierRun& earlier, const std::optional<double>& duration) {
  const std::string name = earlier.reader.file().string();
  SceneArchive archive = earlier.reader.scene();
  if (duration) {
    const double time_step = earlier.reader.header().time_step;
    const auto taken = static_cast<double>(earlier.reader.report_count() - 1);
    if (!(std::isfinite(*duration) && std::round(*duration / time_step) >= taken)) {
      refuse(
          "{}: the duration is {} s, but the run has reached {:g} s. Give that or more: it is "
          "the duration of the whole run.",
          name, *duration, taken * time_step);
    }
    set_duration(archive, *duration);
  }
  earlier.scene_text = archive.text;
  return restore_scene(archive, name);
}

}  // namespace

RunResult run(const Scene& scene, const RunOptions& options) {
  check_options(options);
  return Run(scene, options).to_end();
}

RunResult resume(const std::filesystem::path& recording, const ResumeOptions& options) {
  RunOptions common{.recording = recording,
                    .summary = options.summary,
                    .strict = options.strict,
                    .on_warning = options.on_warning,
                    .on_progress = options.on_progress,
                    .checkpoint_every = options.checkpoint_every};
  check_options(common);
  EarlierRun earlier{RecordingLock(recording), RecordingReader(recording)};
  if (earlier.reader.state() == RunState::running) refuse_as_busy(recording);
  const Device last_device = earlier.reader.header().on_gpu ? Device::cuda : Device::cpu;
  common.simulation = {options.threads, options.device.value_or(last_device)};
  const Scene scene = scene_to_resume(earlier, options.duration);
  return Run(scene, common, &earlier).to_end();
}

}  // namespace stiction
