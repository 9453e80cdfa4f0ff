// Estimates of a run's memory. docs/reliability.md compares them with measurements.
#pragma once

#include <string>
#include <vector>

#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

/// Bytes.
struct MemoryNeed {
  double least = 0;  ///< For the present bodies, if nothing touches.
  double usual = 0;  ///< For those at the end, if they lie in a pile.
};

[[nodiscard]] MemoryNeed memory_need(const Model& model, const StateData& state, double duration);

/// Of the shapes that do not deform.
[[nodiscard]] double mesh_triangles(const Model& model);

/// The copies that a kind's emitter will add between the state's time and `time`. Sinks may take
/// them as fast as they come, so with sinks none are counted.
[[nodiscard]] double copies_to_come(const Model& model, const StateData& state, std::size_t kind,
                                    double time);

/// Refuses a scene that cannot start in the memory that this process may use, and warns of one that
/// is likely to outgrow it.
void check_memory(const Scene& scene, const Model& model, const StateData& state,
                  std::vector<std::string>& warnings);

/// "1.2 GB", to two digits.
[[nodiscard]] std::string rough_size_text(double bytes);

}  // namespace stiction
