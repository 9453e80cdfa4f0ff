// The part of the reader that takes stock of a damaged recording.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

#include "base/errors.hpp"
#include "io/recording/page_scan.hpp"
#include "io/recording/reader.hpp"
#include "io/wording.hpp"

namespace stiction {
namespace {

/// "frame 3", or "frames 3 to 5, 9", of those below `count` that were not kept.
std::string missing_frames(const std::vector<std::int64_t>& kept, std::int64_t count) {
  constexpr std::size_t most_ranges = 12;
  std::vector<std::string> ranges;
  std::int64_t first = 0;
  for (std::size_t at = 0; at <= kept.size(); ++at) {
    const std::int64_t last = (at < kept.size() ? kept[at] : count) - 1;
    if (last == first) ranges.push_back(fmt::format("{}", first));
    if (last > first) ranges.push_back(fmt::format("{} to {}", first, last));
    first = last + 2;
  }
  const std::int64_t missing = count - std::ssize(kept);
  const bool too_many = ranges.size() > most_ranges;
  ranges.resize(std::min(ranges.size(), most_ranges));
  return fmt::format("frame{} {}{}", missing == 1 ? "" : "s", fmt::join(ranges, ", "),
                     too_many ? fmt::format(" and more, {} in all", missing) : "");
}

}  // namespace

void RecordingReader::take_stock() {
  std::int64_t known_frames = 0;
  const bool counted_all = is_sound([&] { known_frames = listed_frames(); });
  known_frames = std::clamp<std::int64_t>(known_frames, 0, std::numeric_limits<int>::max());
  for (auto number = scan_->next_key(recording_format::frame_info, 0);
       number && *number < std::numeric_limits<int>::max();
       number = scan_->next_key(recording_format::frame_info, *number + 1)) {
    known_frames = std::max(known_frames, *number + 1);
    kept_frames_.push_back(*number);
    if (!is_sound([&] { (void)frame(-1, {true, true, true, true, true}); }))
      kept_frames_.pop_back();
  }
  if (kept_frames_.empty()) database_.refuse_as_damaged("no frame is whole");

  std::vector<std::string> lost;
  if (known_frames > std::ssize(kept_frames_)) {
    lost.push_back(missing_frames(kept_frames_, known_frames));
  }
  if (!counted_all) lost.push_back(fmt::format("any frame after {}", known_frames - 1));
  while (const auto batch = scan_->read(recording_format::steps, kept_steps_)) {
    if (batch->size() < sizeof(RecordedStep)) break;
    kept_steps_ += static_cast<std::int64_t>(batch->size() / sizeof(RecordedStep));
  }
  if (kept_steps_ <= frame_info(-1).step || kept_frames_.back() + 1 < known_frames ||
      scan_->next_key(recording_format::steps, kept_steps_)) {
    lost.push_back(fmt::format("the reports of the steps from {} on", kept_steps_));
  }
  if (!header_is_whole()) {
    lost.emplace_back("the proof that the time step and the bodies' names and masses are right");
  }
  if (!is_sound([&] { (void)checkpoint(); })) lost.emplace_back("the checkpoint");
  if (!is_sound([&] { (void)scene(); })) lost.emplace_back("the scene");
  summary_is_lost_ = !is_sound([&] { (void)summary(); });
  if (summary_is_lost_) lost.emplace_back("the summary");
  if (lost.empty() && !scan_->is_cut_short()) return;
  losses_ = fmt::format(
      "{} {}. It still holds {}, from {:g} to {:g} s. {}", database_.name(),
      scan_->is_cut_short() ? "is cut short" : "is damaged", counted(kept_frames_.size(), "frame"),
      frame_info(0).time, frame_info(-1).time,
      lost.empty() ? "No frame is lost." : fmt::format("Lost: {}.", fmt::join(lost, "; ")));
}

std::int64_t RecordingReader::stored_number(std::int64_t index) const {
  return scan_ ? kept_frames_.at(static_cast<std::size_t>(index)) : index;
}

std::int64_t RecordingReader::index_of_stored(std::int64_t number) const {
  if (!scan_ || number < 0) return number;
  const auto found = std::lower_bound(kept_frames_.begin(), kept_frames_.end(), number);
  if (found == kept_frames_.end() || *found != number) {
    refuse("{}: frame {} is not among those that survive. Choose another.", database_.name(),
           number);
  }
  return found - kept_frames_.begin();
}

}  // namespace stiction
