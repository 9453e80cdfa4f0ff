// Where all bodies are solved as one, a NaN reaches every one of them in the first dot product. So
// the body to blame is told from `now`, the start of the step.
#pragma once

#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

/// For a step that did not converge: fails it if a body moves as none in a sound scene does.
void check_for_runaway(const Model& model, const StateData& now);

[[noreturn]] void fail_as_step_blew_up(const Model& model, const StateData& now);

}  // namespace stiction
