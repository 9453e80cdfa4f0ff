// Bodies that come and go between steps, and their names.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

/// Removes and counts each rigid body whose centre lies in a sink. The others keep their order.
void drain_sinks(const Model& model, StateData& state);

/// Sorted: the counts of steps after which some body's `until` has come.
[[nodiscard]] std::vector<double> expiry_steps(const Model& model);

/// Removes each body whose `until` has come by the state's time.
void remove_expired(const Model& model, StateData& state);

/// Whether the emitter of this kind, if it has one, owes copies by the state's time.
[[nodiscard]] bool emitter_is_due(const Model& model, const StateData& state, std::uint32_t kind);

/// Whether an emitter is due or a sink has something to take. It reads no vertex.
[[nodiscard]] bool population_may_change(const Model& model, const StateData& state);

/// The space that a kind's new copies can take up. Its emitter looks at no body outside it.
[[nodiscard]] Aabb emitter_region(const Model& model, const BodyKind& kind, const Emitter& emitter);

/// Appends the copies that are due by the state's time, wherever there is room for them.
/// The state may leave out `unseen` bodies that are outside the emitters' regions.
void run_emitters(const Model& model, StateData& state, std::size_t unseen = 0);

/// "brick", or "grain[7]" for a copy.
[[nodiscard]] std::string body_name(const Model& model, const BodyTag& tag);

struct CopyName {
  std::string_view stem;
  std::uint64_t copy = 0;
};

/// Splits "grain[7]". Empty for a name of another form.
[[nodiscard]] std::optional<CopyName> parse_copy_name(std::string_view name);

/// The index of the body with that name.
[[nodiscard]] std::optional<std::uint32_t> find_body(const Model& model, const StateData& state,
                                                     std::string_view name);

/// The same, but refuses a name that no body has.
[[nodiscard]] std::uint32_t body_index(const Model& model, const StateData& state,
                                       std::string_view name);

/// Null if the body with that id does not deform.
[[nodiscard]] const SoftBody* find_soft_body(const Model& model, std::uint32_t id);

[[nodiscard]] inline double body_mass(const Model& model, const BodyTag& tag) {
  return model.kinds[tag.kind].mass * tag.scale * tag.scale * tag.scale;
}

}  // namespace stiction
