// Leaves a step's contacts in the state, where users read them, in the form of the rigid methods.
#pragma once

#include <cstdint>

#include "model/state.hpp"

namespace stiction {

struct LoggedContact {
  std::uint32_t a = 0;  ///< Indices into the state, in either order.
  std::uint32_t b = 0;
  Vec3 point;   ///< In the world, after the step.
  Vec3 normal;  ///< From b to a.
  Vec3 force;   ///< On a, friction included.
};

/// Adds to `contacts` and `contact_forces`, unless a body touches itself or there is no force. The
/// state's poses must be those after the step.
void log_contact(const LoggedContact& contact, double time_step, StateData& state);

/// Follows the last `log_contact`.
void sort_contacts(StateData& state);

}  // namespace stiction
