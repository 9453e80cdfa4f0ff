#include "dynamics/deformable/contact_log.hpp"

#include <algorithm>
#include <tuple>

#include "math/single.hpp"

namespace stiction {

void log_contact(const LoggedContact& contact, double time_step, StateData& state) {
  if (contact.a == contact.b || contact.force == Vec3{}) return;
  state.contact_forces[contact.a] += contact.force;
  state.contact_forces[contact.b] -= contact.force;
  const auto [first, second] = std::minmax(contact.a, contact.b);
  const double sign = first == contact.a ? 1 : -1;
  state.contacts.push_back({state.tags[first].id, state.tags[second].id,
                            narrowed(contact.point - state.poses[first].position),
                            narrowed(contact.normal * sign), contact.force * (sign * time_step)});
}

void sort_contacts(StateData& state) {
  const auto key = [](const PastContact& c) {
    return std::tie(c.a, c.b, c.arm, c.normal, c.impulse.x, c.impulse.y, c.impulse.z);
  };
  std::sort(state.contacts.begin(), state.contacts.end(),
            [&](const PastContact& one, const PastContact& two) { return key(one) < key(two); });
}

}  // namespace stiction
