// Keeps a run's recording: which steps get a frame, when to commit and when to take a checkpoint.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "io/recording/reader.hpp"
#include "io/recording/writer.hpp"
#include "io/run/replay.hpp"
#include "io/run/summary.hpp"
#include "stiction/run.hpp"

namespace stiction {

/// A recording that is to be continued, which no other run can now write.
struct EarlierRun {
  RecordingLock lock;
  RecordingReader reader;
  std::string scene_text;  ///< With the duration that now holds.
  bool lost_checkpoint = false;
};

class Recorder {
 public:
  /// Starts a recording, or else continues `earlier` from the simulation's present step. It counts
  /// its frames and seconds in `totals`, which must be those of the simulation at each call.
  Recorder(const Scene& scene, const RunOptions& options, const Simulation& simulation,
           RunTotals& totals, EarlierRun* earlier);

  void add_step(const StepReport& report);
  /// Adds a frame of the last state, and its checkpoint.
  void add_end();
  void finish(RunState state, const std::string& summary);

 private:
  void start();
  [[nodiscard]] bool is_on_a_tick(std::int64_t step) const;
  void take_frame();
  /// Returns whether the recording has this step already.
  [[nodiscard]] bool replay_step(const RecordedStep& step, bool with_frame);
  void end_replay(std::int64_t last_kept_step);
  /// Whether the run has yet to reach the end of what the recording held.
  [[nodiscard]] bool is_behind() const;
  void add_checkpoint();
  void commit();
  /// Times `writing`, and adds to its failure what the recording still holds.
  template <class Writing>
  void write(const Writing& writing);

  const Scene& scene_;
  const RunOptions& options_;
  const Simulation& simulation_;
  RunTotals& totals_;
  EarlierRun* earlier_;
  std::optional<RecordingWriter> writer_;
  std::optional<Replay> replay_;  ///< While it lasts, the recording is as it was found.
  RecordedFrame frame_;
  std::int64_t committed_step_ = 0;
  double last_commit_ = 0;  ///< As `totals.seconds`, as is the next.
  double last_checkpoint_ = 0;
};

}  // namespace stiction
