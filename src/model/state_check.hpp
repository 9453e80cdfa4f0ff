#pragma once

#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

/// Refuses a state that no run of the model could have reached. A checksum shows that bytes are as
/// they were written, and not who wrote them, while engines take a state's indices on trust.
void check_state(const Model& model, const StateData& state);

}  // namespace stiction
