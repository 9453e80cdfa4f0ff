// The contact forces between named bodies, from the contacts that any method leaves in a state.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "model/model.hpp"
#include "model/state.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

/// On all the copies of one entry of the scene's `bodies`, from all those of another.
struct KindForce {
  std::uint32_t a = 0;  ///< Into Model::kinds, with a < b.
  std::uint32_t b = 0;
  Vec3 normal;
  Vec3 friction;
};

/// Of the kinds that touched, in order of (a, b).
[[nodiscard]] std::vector<KindForce> forces_between_kinds(const Model& model,
                                                          const StateData& state);

/// Throws Error if a name is neither a body's nor that of a body with copies.
[[nodiscard]] PairForce force_between(const Model& model, const StateData& state,
                                      std::string_view a, std::string_view b);

}  // namespace stiction
