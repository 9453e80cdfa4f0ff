#include "dynamics/warm_start.hpp"

#include <algorithm>
#include <numeric>

#include "collision/proxy.hpp"
#include "exec/memory.hpp"
#include "exec/parallel.hpp"
#include "math/single.hpp"

namespace stiction {
namespace {

constexpr std::size_t contacts_per_chunk = 1024;

/// Bodies at rest give their points in the same order at each step, so the search starts at
/// `first`.
Contact* heir_of(const PastContact& past, std::span<Contact> contacts, std::size_t first) {
  Contact* heir = nullptr;
  double nearest = infinity;
  for (std::size_t tried = 0; tried < contacts.size(); ++tried, ++first) {
    if (first >= contacts.size()) first = 0;
    Contact& contact = contacts[first];
    const double facing = dot(contact.normal, widened(past.normal));
    // Among points at one spot, as in a corner, the normal decides.
    const double distance = norm_squared(contact.arm_a - widened(past.arm)) +
                            (1 - facing) * norm_squared(contact.arm_a);
    if (facing > 0.7 && distance < nearest) {
      heir = &contact;
      nearest = distance;
      if (distance < 1e-12 * norm_squared(contact.arm_a)) break;
    }
  }
  return heir;
}

bool carries_force(const Contact& contact) {
  const Vec3 size = abs(contact.impulse);
  return size.x + size.y + size.z != 0;
}

}  // namespace

void recall_impulses(const StateData& state, Problem& problem) {
  const auto ids_of = [&](const ContactPair& pair) {
    return BodyPair{state.tags[pair.a].id, state.tags[pair.b].id};
  };
  const std::vector<PastContact>& past = state.contacts;
  for_each_chunk(
      problem.pairs.size(), contacts_per_chunk,
      [&](std::size_t, std::size_t begin, std::size_t end) {
        const BodyPair first = ids_of(problem.pairs[begin]);
        auto old = std::partition_point(past.begin(), past.end(), [&](const PastContact& contact) {
          return BodyPair{contact.a, contact.b} < first;
        });
        for (std::size_t index = begin; index < end; ++index) {
          const ContactPair& pair = problem.pairs[index];
          const BodyPair ids = ids_of(pair);
          while (old != past.end() && BodyPair{old->a, old->b} < ids) ++old;
          if (was_wedged(state, ids.a) || was_wedged(state, ids.b)) continue;
          for (std::size_t count = 0; old != past.end() && ids == BodyPair{old->a, old->b}; ++old) {
            Contact* heir = heir_of(*old, problem.contacts_of(pair), count++);
            if (heir == nullptr) continue;
            heir->impulse += old->impulse;
            if (!state.contact_torques.empty()) {
              problem.torques[heir - problem.contacts.data()] +=
                  state.contact_torques[old - past.begin()];
            }
          }
        }
      });
}

void remember_impulses(const Problem& problem, double time_step,
                       std::vector<std::uint32_t>& chunk_starts, StateData& state) {
  state.contact_forces.assign(state.body_count(), {});
  chunk_starts.assign(chunk_count(problem.pairs.size(), contacts_per_chunk) + 1, 0);
  for (std::size_t index = 0; index < problem.pairs.size(); ++index) {
    const ContactPair& pair = problem.pairs[index];
    std::uint32_t carrying = 0;
    Vec3 impulse;
    for (const Contact& contact : problem.contacts_of(pair)) {
      carrying += carries_force(contact) ? 1 : 0;
      impulse += contact.impulse;
    }
    chunk_starts[index / contacts_per_chunk + 1] += carrying;
    const Vec3 force = impulse * (1 / time_step);
    state.contact_forces[pair.a] += force;
    state.contact_forces[pair.b] -= force;
  }
  std::partial_sum(chunk_starts.begin(), chunk_starts.end(), chunk_starts.begin());
  resize_with_room(state.contacts, chunk_starts.back());
  resize_with_room(state.contact_torques, problem.torques.empty() ? 0 : chunk_starts.back());

  for_each_chunk(
      problem.pairs.size(), contacts_per_chunk,
      [&](std::size_t chunk, std::size_t begin, std::size_t end) {
        std::size_t kept = chunk_starts[chunk];
        for (const ContactPair& pair : std::span(problem.pairs).subspan(begin, end - begin)) {
          for (std::size_t index = pair.first; index < pair.first + pair.count; ++index) {
            const Contact& contact = problem.contacts[index];
            if (!carries_force(contact)) continue;
            if (!problem.torques.empty()) state.contact_torques[kept] = problem.torques[index];
            state.contacts[kept++] = {state.tags[pair.a].id, state.tags[pair.b].id,
                                      narrowed(contact.arm_a), narrowed(contact.normal),
                                      contact.impulse};
          }
        }
      });
}

}  // namespace stiction
