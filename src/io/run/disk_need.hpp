// An estimate of a recording's size, by the figures of docs/recordings.md.
#pragma once

#include <filesystem>
#include <string>

#include "model/model.hpp"
#include "model/state.hpp"
#include "stiction/scene.hpp"

namespace stiction {

/// The bytes that a run adds to its recording between the state's time and `time`.
[[nodiscard]] double recording_size(const Scene& scene, const Model& model, const StateData& state,
                                    double time);

/// Empty if the rest of the run is likely to fit.
[[nodiscard]] std::string disk_warning(const Scene& scene, const Model& model,
                                       const StateData& state,
                                       const std::filesystem::path& recording);

}  // namespace stiction
