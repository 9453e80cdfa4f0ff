// After a kill, a recording holds more than its checkpoint. A resumed run takes those steps again
// and compares them with what is there, so that it need drop no frame.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "io/recording/reader.hpp"

namespace stiction {

class Replay {
 public:
  explicit Replay(RecordingReader& reader)
      : reader_(reader), last_step_(reader.report_count() - 1) {}

  /// The last that the recording reports.
  [[nodiscard]] std::int64_t last_step() const { return last_step_; }

  // What is too damaged to compare counts as the same.
  [[nodiscard]] bool repeats(std::int64_t step, const RecordedStep& report);
  [[nodiscard]] bool repeats(std::int64_t index, const RecordedFrame& frame);

 private:
  RecordingReader& reader_;
  std::int64_t last_step_;
  std::int64_t first_report_ = 0;
  std::vector<RecordedStep> reports_;
};

}  // namespace stiction
