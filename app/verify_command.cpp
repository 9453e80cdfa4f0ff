#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "commands.hpp"
#include "console.hpp"
#include "read_recording.hpp"
#include "stiction/recording.hpp"

namespace stiction::app {
namespace {

constexpr std::size_t most_lines = 50;

std::string report(const Verification& found, std::int64_t all_frames) {
  const std::vector<Crossing>& crossings = found.crossings;
  const std::string frames =
      found.frames < all_frames
          ? fmt::format("the first {} of {} frames", found.frames, all_frames)
          : fmt::format("{} frame{}", found.frames, found.frames == 1 ? "" : "s");
  if (crossings.empty()) return fmt::format("No surfaces cross in {}.\n", frames);
  std::string text;
  for (std::size_t i = 0; i < std::min(crossings.size(), most_lines); ++i) {
    text += crossings[i].description + "\n";
  }
  if (crossings.size() > most_lines)
    text += fmt::format("... and {} more.\n", crossings.size() - most_lines);
  const auto old = std::count_if(crossings.begin(), crossings.end(),
                                 [](const Crossing& crossing) { return crossing.from_start; });
  return text + fmt::format("Crossings in {}: {} new, {} from the start.\n", frames,
                            std::ssize(crossings) - old, old);
}

int verify_recording(const std::string& file) {
  ProgressBar bar;
  catch_interrupts();
  return read_recording(file, bar, [&](const Recording& recording) {
    const std::int64_t frames = recording.frame_count();
    const Verification found = recording.verify([&](double share) {
      bar.show(share);
      return !interrupted();
    });
    bar.clear();
    print_result(report(found, frames));
    return found.crossings.empty() ? exit_done : exit_failed;
  });
}

}  // namespace

Command verify_command() {
  const auto file = std::make_shared<std::string>();
  return {"verify",
          "Look for surfaces that cross in any frame of a recording",
          {{"RECORDING", "", "What `stiction run` wrote", file.get()}},
          [file] { return verify_recording(*file); },
          "Touching is not crossing. Exit status: 0 if nothing crosses, and 1 if anything does."};
}

}  // namespace stiction::app
