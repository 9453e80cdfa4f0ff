#include "base/disjoint_sets.hpp"
#include "dynamics/free_motion.hpp"
#include "dynamics/joint_rows.hpp"
#include "model/controls.hpp"

namespace stiction {

bool JointRows::has_loop(const Problem& problem) {
  const auto world = static_cast<std::uint32_t>(problem.bodies.size() - 1);
  DisjointSets joined(problem.bodies.size());
  const auto root = [&](std::uint32_t body) {
    return joined.root(problem.bodies[body].moves() ? body : world);
  };
  for (const RowBlock& block : problem.blocks) {
    const std::uint32_t a = root(block.a);
    const std::uint32_t b = root(block.b);
    if (a == b) return true;
    joined.merge(a, b);
  }
  return false;
}

/// A force on an arm turns a body back like a spring, which a step treats explicitly. Where that
/// spring is too stiff for the step, as on a light link under a heavy load, the excess is made
/// implicit (after Andrews, Teichmann and Kry, 2017). Other bodies are left alone.
bool JointRows::stiffen_against_tension(const StateData& state, Problem& problem,
                                        std::span<std::uint8_t> changed) {
  if (!trusts_impulses_) return false;
  for (const std::uint32_t index : jointed_) {
    springs_[index].stiffness = {};
    springs_[index].steady_stiffness = 0;
  }
  for (std::size_t index = 0; index < active_.size(); ++index) {
    const ActiveJoint& active = active_[index];
    const auto add = [&](Spring& spring, const Vec3& arm) {
      const Mat3 across = (Mat3::identity() - outer(normalized(arm), normalized(arm))) *
                          (model_.time_step * norm(arm));
      spring.stiffness += across * active.largest_pull;
      spring.steady_stiffness += trace(across) * active.least_pull;
    };
    add(springs_[problem.blocks[index].a], active.geometry.arm_a);
    add(springs_[problem.blocks[index].b], active.geometry.arm_b);
  }
  bool any = false;
  for (const std::uint32_t index : jointed_) {
    Spring& spring = springs_[index];
    // The sum of the squares of the two swings' frequencies, times the step squared.
    const double ratio = trace(to_mat3(spring.own_inverse_inertia) * spring.stiffness);
    if (ratio <= 2) continue;
    const double steadiness = spring.steady_stiffness / trace(spring.stiffness);
    if (ratio <= 1.25 * spring.treated_ratio && steadiness >= spring.treated_steadiness - 0.2)
      continue;
    spring.treated_ratio = ratio;
    spring.treated_steadiness = steadiness;
    const BodyKind& kind = model_.kinds[state.tags[index].kind];
    const Mat3 inertia = world_inertia(kind, state.tags[index], state.poses[index].rotation);
    const Mat3 excess = spring.stiffness * (1 - 2 / ratio);
    ProblemBody& body = problem.bodies[index];
    body.inverse_inertia = to_sym3(inverse(inertia + excess));
    body.grain = false;
    // Under a steady pull nine tenths act as inertia, and a tenth as the damping that stills the
    // fastest swings. In a jolt all is damping, since inertia that comes and goes brings energy.
    body.free.angular = body.inverse_inertia *
                        ((inertia + excess * (0.9 * steadiness)) * state.velocities[index].angular +
                         load_of(model_, state, state.tags[index]).angular * model_.time_step);
    if (!changed.empty()) changed[index] = 1;
    any = true;
  }
  return any;
}

}  // namespace stiction
