// Where all bodies are solved as one, a NaN reaches every one of them in the first dot product. So
// the body to blame is told from the start of the step.
#pragma once

#include <cstddef>

#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

struct WildestBody {
  std::size_t index = 0;
  /// How many times its own size it travels in the step, by its velocity and its load, or an
  /// elastic wave does.
  double sizes = 0;

  /// No step of a sound scene comes near this.
  [[nodiscard]] bool runs_away() const { return sizes > 1e8; }
};

[[nodiscard]] WildestBody wildest_body(const Model& model, const StateData& now);

/// Of the step that starts at `now`.
[[noreturn]] void fail_as_step_blew_up(const Model& model, const StateData& now);

}  // namespace stiction
