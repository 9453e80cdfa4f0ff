#include "dynamics/cohesion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stiction {
namespace {

// Of the smaller radius: the widest gap that still counts as a touch. Sweeps leave resting grains
// that little apart, and so does a step of rolling round each other.
constexpr double range_share = 0.01;

/// m: between two spheres, by the nearest image.
double distance(const Model& model, Vec3 offset) {
  for (int axis = 0; axis < 3; ++axis) {
    if (model.period[axis] > 0) offset[axis] = std::remainder(offset[axis], model.period[axis]);
  }
  return norm(offset);
}

}  // namespace

Cohesion::Cohesion(const Model& model)
    : model_(model),
      any_(std::any_of(model.laws.begin(), model.laws.end(),
                       [](const ContactLaw& law) { return law.cohesion > 0; })) {}

void Cohesion::pull(const StateData& state, Problem& problem) {
  if (!any_) return;
  bonds_.clear();
  // Any other shape counts as flat.
  const auto radius_of = [&](std::uint32_t body) {
    const BodyTag& tag = state.tags[body];
    const double radius = model_.colliders[model_.kinds[tag.kind].shape].sphere_radius();
    return radius > 0 ? radius * tag.scale : infinity;
  };
  const auto push = [&](std::uint32_t body, const Vec3& arm, const Vec3& impulse) {
    ProblemBody& pushed = problem.bodies[body];
    pushed.free += pushed.response({impulse, cross(arm, impulse)});
    problem.velocities[body] = pushed.free;
  };
  for (const ContactPair& pair : problem.pairs) {
    const double work = model_.laws[pair.law].cohesion;
    if (work == 0) continue;
    const double a = radius_of(pair.a);
    const double b = radius_of(pair.b);
    const double range = range_share * std::min(a, b);
    // The gap of spheres that will pass each other is taken across their path.
    if (distance(model_, state.poses[pair.a].position - state.poses[pair.b].position) >
        a + b + range)
      continue;
    const double impulse = 2 * std::numbers::pi * work / (1 / a + 1 / b) * model_.time_step;
    for (std::uint32_t offset = 0; offset < pair.count; ++offset) {
      Contact& contact = problem.contacts[pair.first + offset];
      if (contact.gap > range) continue;
      bonds_.push_back({{pair.a, pair.b}, offset, impulse});
      contact.impulse += contact.normal * impulse;
      push(pair.a, contact.arm_a, contact.normal * -impulse);
      push(pair.b, contact.arm_b, contact.normal * impulse);
    }
  }
}

void Cohesion::net_impulses(Problem& problem) const {
  auto pair = problem.pairs.begin();
  for (const Bond& bond : bonds_) {
    while (BodyPair{pair->a, pair->b} < bond.bodies) ++pair;
    Contact& contact = problem.contacts[pair->first + bond.offset];
    contact.impulse -= contact.normal * bond.impulse;
  }
}

}  // namespace stiction
