// Checks what a user sets between steps, and puts it in the state. A refusal changes nothing.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "model/model.hpp"
#include "model/state.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

/// Returns whether gravity changed.
bool command_gravity(const Model& model, const Vector3& gravity, StateData& state);
void command_load(const Model& model, std::string_view body, const Vector3& force,
                  const Vector3& torque, StateData& state);
void command_motor(const Model& model, std::string_view joint, const MotorTarget& target,
                   StateData& state);
/// The state must be whole. This changes the body's velocity too.
void command_body(const Model& model, std::string_view body, const Move& move, StateData& state);
void command_pin(const Model& model, std::string_view body, std::size_t pin, const Move& move,
                 StateData& state);

[[nodiscard]] std::vector<MotorState> observe_motors(const Model& model, const StateData& state);

}  // namespace stiction
