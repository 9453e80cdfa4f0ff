#pragma once

#include <string>

#include "console.hpp"
#include "stiction/recording.hpp"

namespace stiction::app {

/// Returns work(recording). If that meets damage, it is done again on what the file still holds.
template <class Work>
auto read_recording(const std::string& file, ProgressBar& bar, const Work& work) {
  try {
    return work(Recording(file));
  } catch (const DamagedRecording&) {
    bar.clear();
    std::string losses = file + " is damaged, but no frame is lost.";
    const Recording rest =
        Recording::salvage(file, [&](const std::string& line) { losses = line; });
    print_warning(losses);
    return work(rest);
  }
}

}  // namespace stiction::app
