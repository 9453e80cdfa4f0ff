#include "io/run/replay.hpp"

#include <algorithm>

namespace stiction {

bool Replay::repeats(std::int64_t step, const RecordedStep& report) {
  constexpr std::size_t reports_at_a_time = 4096;
  if (step - first_report_ >= std::ssize(reports_)) {
    first_report_ = step;
    // A damaged stretch is passed over as reports of no iterations and no bodies.
    if (!is_sound([&] { reports_ = reader_.steps(step, reports_at_a_time); }) || reports_.empty()) {
      reports_.assign(reports_at_a_time, {});
    }
  }
  const RecordedStep& earlier = reports_.at(static_cast<std::size_t>(step - first_report_));
  return earlier.bodies == 0 ||
         (earlier.bodies == report.bodies && earlier.iterations == report.iterations &&
          earlier.residual == report.residual);
}

bool Replay::repeats(std::int64_t index, const RecordedFrame& frame) {
  if (index >= reader_.frame_count()) return false;
  RecordedFrame earlier;
  if (!is_sound([&] { earlier = reader_.frame(index); })) return true;
  const auto same_vertices = [](const DeformedBody& a, const DeformedBody& b) {
    return a.positions == b.positions;
  };
  return earlier.step == frame.step && earlier.positions == frame.positions &&
         earlier.orientations == frame.orientations &&
         std::equal(earlier.deformed.begin(), earlier.deformed.end(), frame.deformed.begin(),
                    frame.deformed.end(), same_vertices);
}

}  // namespace stiction
