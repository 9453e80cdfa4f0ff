#include "simulation/pair_forces.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "base/errors.hpp"
#include "math/single.hpp"
#include "model/population.hpp"

namespace stiction {
namespace {

void add_force(const PastContact& contact, double per_impulse, KindForce& sum) {
  const Vec3 direction = normalized(widened(contact.normal));
  const Vec3 normal = direction * dot(contact.impulse, direction);
  sum.normal += normal * per_impulse;
  sum.friction += (contact.impulse - normal) * per_impulse;
}

/// Calls visit(tag a, tag b, contact), unless a sink has taken either body.
template <class Visit>
void for_each_contact(const StateData& state, const Visit& visit) {
  for (const PastContact& contact : state.contacts) {
    const std::optional<std::uint32_t> a = state.index_of(contact.a);
    const std::optional<std::uint32_t> b = state.index_of(contact.b);
    if (a && b) visit(state.tags[*a], state.tags[*b], contact);
  }
}

/// One body, or all of a kind.
struct NamedBodies {
  std::uint32_t kind = 0;
  std::optional<std::uint32_t> id;

  [[nodiscard]] bool has(const BodyTag& tag) const { return id ? tag.id == *id : tag.kind == kind; }
};

NamedBodies bodies_named(const Model& model, const StateData& state, std::string_view name) {
  const auto kind = std::find_if(model.kinds.begin(), model.kinds.end(),
                                 [&](const BodyKind& one) { return one.name == name; });
  if (kind != model.kinds.end()) return {static_cast<std::uint32_t>(kind - model.kinds.begin())};
  return {.id = state.tags[body_index(model, state, name)].id};
}

}  // namespace

std::vector<KindForce> forces_between_kinds(const Model& model, const StateData& state) {
  std::map<std::pair<std::uint32_t, std::uint32_t>, KindForce> sums;
  for_each_contact(state, [&](const BodyTag& a, const BodyTag& b, const PastContact& contact) {
    if (a.kind == b.kind) return;
    add_force(contact, (a.kind < b.kind ? 1 : -1) / model.time_step,
              sums[std::minmax(a.kind, b.kind)]);
  });
  std::vector<KindForce> forces;
  forces.reserve(sums.size());
  for (const auto& [kinds, sum] : sums) {
    forces.push_back({kinds.first, kinds.second, sum.normal, sum.friction});
  }
  return forces;
}

PairForce force_between(const Model& model, const StateData& state, std::string_view a,
                        std::string_view b) {
  const NamedBodies on = bodies_named(model, state, a);
  const NamedBodies from = bodies_named(model, state, b);
  KindForce sum;
  for_each_contact(state, [&](const BodyTag& one, const BodyTag& two, const PastContact& contact) {
    const bool forward = on.has(one) && from.has(two);
    const bool backward = on.has(two) && from.has(one);
    if (forward != backward) add_force(contact, (forward ? 1 : -1) / model.time_step, sum);
  });
  return {to_array(sum.normal), to_array(sum.friction)};
}

}  // namespace stiction
