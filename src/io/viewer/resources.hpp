// What the page asks for, but for frames and contacts. A server and a page in one file give the
// same answers. viewer/recording.js reads them.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "io/recording/reader.hpp"

namespace stiction::viewer {

/// JSON: the scene's name, its kinds of body and their colours. `note` is shown to the reader.
[[nodiscard]] std::string run_resource(const RecordingHeader& header, const std::string& note);

[[nodiscard]] std::string shapes_resource(const RecordingHeader& header);

/// JSON: the run's state, and the number and time of each frame. `edition` changes when the file is
/// replaced.
[[nodiscard]] std::string status_resource(RunState state, const std::vector<FrameInfo>& frames,
                                          std::int64_t edition);

/// JSON: how the page first shows the scene, chosen from a few of the frames.
[[nodiscard]] std::string staging_resource(RecordingReader& reader,
                                           const std::vector<FrameInfo>& frames);

/// The reports, from row `first` on. In a long run a row holds the worst of several steps.
[[nodiscard]] std::string steps_resource(RecordingReader& reader, std::int64_t first);

/// One body's motion, in as many frames from `first` on as can be read in a moment.
[[nodiscard]] std::string track_resource(RecordingReader& reader, std::uint32_t id,
                                         std::int64_t first);

}  // namespace stiction::viewer
