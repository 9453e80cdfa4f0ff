// From the engine's model and state to what a recording holds.
#pragma once

#include "io/recording/contents.hpp"
#include "model/model.hpp"
#include "model/state.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

/// Fills the header's kinds, shapes, joints, sinks and time step.
[[nodiscard]] RecordingHeader capture_header(const Model& model);

/// Fills the vectors that have an item for each body.
void capture_bodies(const StateData& state, RecordedFrame& frame);

/// Fills all but the contacts, reusing the frame's memory.
void capture_frame(const Simulation& simulation, RecordedFrame& frame);

/// The contacts of the last step, whose solve left an error of `velocity_error`.
void capture_contacts(const Model& model, const StateData& state, double velocity_error,
                      RecordedFrame& frame);

[[nodiscard]] RecordedStep capture_step(const Simulation& simulation, const StepReport& report);

}  // namespace stiction
