#pragma once

#include <cstdint>

#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

/// A hash of all that a state's indices, counts and meaning depend on. A state fits any model with
/// the layout of its own.
[[nodiscard]] std::uint64_t layout_of(const Model& model, const StateData& initial);

}  // namespace stiction
