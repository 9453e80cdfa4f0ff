// A state as bytes (docs/recordings.md). Every later version must read them. So a field keeps its
// name and meaning, and a struct in a field gains members only at its end, with defaults that suit
// older states.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

/// A hash of all that a state's indices, counts and meaning depend on. A state fits any model with
/// the layout of its own.
[[nodiscard]] std::uint64_t layout_of(const Model& model, const StateData& initial);

/// Gives the bytes of `State::to_bytes` piece by piece, with no copy of the state.
void write_state(const StateData& state, std::uint64_t layout,
                 const std::function<void(std::string_view)>& take);

}  // namespace stiction
