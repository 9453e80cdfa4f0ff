#include "dynamics/contact_bias.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "dynamics/contact_finder.hpp"
#include "dynamics/contact_rules.hpp"
#include "exec/memory.hpp"
#include "exec/parallel.hpp"
#include "exec/reduce.hpp"
#include "model/controls.hpp"
#include "model/periodic.hpp"

namespace stiction {
namespace {

// Of the size. A flow makes new overlaps at every step, so they are left to gather up to this.
constexpr double flowing_depth = 0.015;
// Of the smaller radius: the most that a pair may sink if a slide that was foreseen does not come.
constexpr double most_foreseen_room = 0.04;

}  // namespace

/// In bulk material, mending an overlap through the velocity would wedge grains against each
/// other's friction and make a heap creep. At the start it would add energy to the scene as given.
double ContactBias::stabilised_depth(const StateData& state, const ContactPair& pair) const {
  if (model_.solver.method != Method::cone || state.steps == 0 || in_bulk(pair)) return 0;
  return contact_rules::stabilised_depth(norm(gravity_of(model_, state)), model_.time_step,
                                         pair_size(model_, state, pair));
}

double ContactBias::tolerated_depth(const StateData& state, const ContactPair& pair) const {
  const double size = pair_size(model_, state, pair);
  if (bulk_[pair.a] == flowing || bulk_[pair.b] == flowing) return flowing_depth * size;
  return contact_rules::tolerated_depth(size, in_bulk(pair));
}

Vec3 ContactBias::belt_velocity(const StateData& state, const ContactPair& pair) const {
  return model_.kinds[state.tags[pair.a].kind].surface_velocity -
         model_.kinds[state.tags[pair.b].kind].surface_velocity;
}

bool ContactBias::are_flowing_spheres(const StateData& state, const ContactPair& pair) const {
  const auto is_sphere = [&](std::uint32_t body) {
    return model_.colliders[model_.kinds[state.tags[body].kind].shape].sphere_radius() > 0;
  };
  return bulk_[pair.a] == flowing && bulk_[pair.b] == flowing && is_sphere(pair.a) &&
         is_sphere(pair.b);
}

/// Spheres that slide along their contact's plane end farther apart than it says. In a fast flow
/// that room would swell the bed and slow it.
double ContactBias::room_from_sliding(const StateData& state, const ContactPair& pair,
                                      const Contact& contact, const Vec3& travel) const {
  const Vec3 offset =
      nearest_offset(model_, state.poses[pair.a].position - state.poses[pair.b].position) + travel;
  const double along = dot(offset, contact.normal);
  const double radius_a = -dot(contact.arm_a, contact.normal);
  const double radius_b = dot(contact.arm_b, contact.normal);
  return std::min((norm_squared(offset) - along * along) / (2 * (radius_a + radius_b)),
                  most_foreseen_room * std::min(radius_a, radius_b));
}

void ContactBias::close_gaps(const StateData& state, Problem& problem) const {
  for_each_index(problem.pairs.size(), [&](std::size_t index) {
    prefetch_pair(problem, index + prefetch_lead, state.tags, state.poses, state.velocities);
    const ContactPair& pair = problem.pairs[index];
    const Vec3 belt = belt_velocity(state, pair);
    const bool slide = are_flowing_spheres(state, pair);
    const double stabilised = stabilised_depth(state, pair);
    for (Contact& contact : problem.contacts_of(pair)) {
      // Closing gaps of a hundred-millionth of a body would only set redundant contacts against
      // each other, and keep a resting structure's impulses changing.
      const double size_squared =
          std::min(norm_squared(contact.arm_a), norm_squared(contact.arm_b));
      double allowed = contact.gap * contact.gap < 1e-16 * size_squared ? 0 : contact.gap;
      if (slide) {
        const Vec3 velocity = state.velocities[pair.a].linear - state.velocities[pair.b].linear;
        allowed += room_from_sliding(state, pair, contact, velocity * model_.time_step);
      }
      allowed = allowed < -stabilised ? 0 : allowed;
      contact.bias = allowed / model_.time_step - dot(belt, contact.normal);
    }
  });
}

bool ContactBias::may_bounce() const {
  return std::any_of(model_.laws.begin(), model_.laws.end(),
                     [](const ContactLaw& law) { return law.restitution > 0; });
}

bool ContactBias::bounce(const StateData& state, double head_start, Problem& problem,
                         std::span<std::uint8_t> changed) const {
  if (!may_bounce()) return false;
  const double step = model_.time_step;
  bool any = false;
  for (const ContactPair& pair : problem.pairs) {
    const double restitution = problem.laws[pair.law].restitution;
    if (restitution == 0) continue;
    for (Contact& contact : problem.contacts_of(pair)) {
      if (dot(contact.impulse, contact.normal) <= 0) continue;
      const auto approach = [&](const Twist& a, const Twist& b) {
        return dot(contact.normal, b.at(contact.arm_b) - a.at(contact.arm_a));
      };
      const double belt = dot(belt_velocity(state, pair), contact.normal);
      const double before = approach(state.velocities[pair.a], state.velocities[pair.b]);
      const double gain =
          approach(problem.bodies[pair.a].free, problem.bodies[pair.b].free) + belt - before;
      const contact_rules::Impact impact{before, gain, contact.gap};
      if (!impact.bounces(norm(gravity_of(model_, state)), step)) continue;
      contact.bias = -impact.rebound(restitution, step, head_start) - belt;
      changed[pair.a] = changed[pair.b] = 1;
      any = true;
    }
  }
  return any;
}

bool ContactBias::find_overlaps(const StateData& state, std::span<const Twist> travel,
                                const Problem& problem, std::span<std::uint8_t> changed) const {
  const auto is_deep = [&](const ContactPair& pair) {
    double depth = 0;
    for (const Contact& contact : problem.contacts_of(pair))
      depth = larger(depth, -gap_after(contact, travel[pair.a], travel[pair.b]));
    depth -= larger(stabilised_depth(state, pair), tolerated_depth(state, pair));
    return depth > 0 && (!are_flowing_spheres(state, pair) ||
                         depth > room_from_sliding(state, pair, problem.contacts[pair.first],
                                                   travel[pair.a].linear - travel[pair.b].linear));
  };
  return largest_of(problem.pairs.size(), [&](std::size_t index) {
           prefetch_pair(problem, index + prefetch_lead, state.tags, travel);
           const ContactPair& pair = problem.pairs[index];
           if (!is_deep(pair)) return 0;
           for (const std::uint32_t body : {pair.a, pair.b})
             std::atomic_ref(changed[body]).store(1, std::memory_order_relaxed);
           return 1;
         }) > 0;
}

void ContactBias::prepare_to_part(const StateData& state, std::span<const Twist> travel,
                                  Problem& problem) const {
  std::fill(problem.laws.begin(), problem.laws.end(), ContactLaw{});
  problem.torques.clear();
  for_each_index(problem.bodies.size(), [&](std::size_t body) {
    problem.bodies[body].free = problem.velocities[body] = {};
  });
  for_each_index(problem.pairs.size(), [&](std::size_t index) {
    prefetch_pair(problem, index + prefetch_lead, state.tags, state.poses, travel);
    const ContactPair& pair = problem.pairs[index];
    const double size = pair_size(model_, state, pair);
    const bool slide = are_flowing_spheres(state, pair);
    for (Contact& contact : problem.contacts_of(pair)) {
      // The bodies have moved by now.
      const double gap = gap_after(contact, travel[pair.a], travel[pair.b]) +
                         (slide ? room_from_sliding(state, pair, contact, {}) : 0);
      contact.impulse = {};
      contact.bias =
          contact_rules::parting_gap(gap, contact.gap, size, in_bulk(pair)) / model_.time_step;
    }
  });
}

}  // namespace stiction
