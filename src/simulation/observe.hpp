// What users read from a state.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "dynamics/problem.hpp"
#include "model/model.hpp"
#include "model/state.hpp"
#include "stiction/simulation.hpp"

namespace stiction {

[[nodiscard]] BodyState observe_body(const Model& model, const StateData& state, std::size_t index);
[[nodiscard]] std::vector<JointState> observe_joints(const Model& model, const StateData& state);
[[nodiscard]] std::vector<SinkState> observe_sinks(const Model& model, const StateData& state);
[[nodiscard]] double total_energy(const Model& model, const StateData& state);

[[noreturn]] void fail_as_blown_up(const Model& model, const StateData& state, std::size_t body);

/// Names the deepest overlaps among the problem's contacts.
void warn_of_overlaps(const Model& model, const StateData& state, const Problem& problem,
                      std::vector<std::string>& warnings);

[[nodiscard]] std::string overlap_warning(const Model& model, const StateData& state, std::size_t a,
                                          std::size_t b, double depth);

}  // namespace stiction
