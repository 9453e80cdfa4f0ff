#include "dynamics/cohesion.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "collision/round_pieces.hpp"
#include "model/periodic.hpp"

namespace stiction {
namespace {

// Of the smaller radius: the widest gap that still counts as a touch. Sweeps leave resting grains
// that little apart, and so does a step of rolling round each other.
constexpr double range_share = 0.01;

}  // namespace

Cohesion::Cohesion(const Model& model)
    : model_(model),
      any_(std::any_of(model.laws.begin(), model.laws.end(),
                       [](const ContactLaw& law) { return law.cohesion > 0; })) {
  for (const Collider& collider : model.colliders) round_.push_back(is_made_of_spheres(collider));
}

Cohesion::Ball Cohesion::ball_at(const StateData& state, std::uint32_t body,
                                 const Vec3& arm) const {
  const BodyTag& tag = state.tags[body];
  const Pose& pose = state.poses[body];
  const std::uint32_t shape = model_.kinds[tag.kind].shape;
  const Collider& collider = model_.colliders[shape];
  if (!round_[shape]) return {pose.position, infinity};
  if (collider.sphere_radius() > 0) return {pose.position, collider.sphere_radius() * tag.scale};
  const Convex& sphere = sphere_at(collider, inverse(pose.rotation) * arm);
  return {pose.position + pose.rotation * sphere.center, sphere.rounding};
}

void Cohesion::pull(const StateData& state, Problem& problem) {
  if (!any_) return;
  bonds_.clear();
  const auto push = [&](std::uint32_t body, const Vec3& arm, const Vec3& impulse) {
    ProblemBody& pushed = problem.bodies[body];
    pushed.free += pushed.response({impulse, cross(arm, impulse)});
    problem.velocities[body] = pushed.free;
  };
  for (const ContactPair& pair : problem.pairs) {
    const double work = model_.laws[pair.law].cohesion;
    if (work == 0) continue;
    for (std::uint32_t offset = 0; offset < pair.count; ++offset) {
      Contact& contact = problem.contacts[pair.first + offset];
      const Ball a = ball_at(state, pair.a, contact.arm_a);
      const Ball b = ball_at(state, pair.b, contact.arm_b);
      const double range = range_share * std::min(a.radius, b.radius);
      // The gap of spheres that will pass each other is taken across their path.
      if (contact.gap > range ||
          norm(nearest_offset(model_, a.center - b.center)) > a.radius + b.radius + range) {
        continue;
      }
      const double force = 2 * std::numbers::pi * work / (1 / a.radius + 1 / b.radius);
      const double impulse = force * model_.time_step;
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
