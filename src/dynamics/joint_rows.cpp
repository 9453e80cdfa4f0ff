#include "dynamics/joint_rows.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "dynamics/free_motion.hpp"
#include "dynamics/residual.hpp"
#include "model/controls.hpp"

namespace stiction {
namespace {

constexpr std::size_t coordinate_slot = 6;

/// The world is the problem's last body.
std::optional<std::uint32_t> index_of(const StateData& state, const JointEnd& end) {
  return end.body == world_id ? static_cast<std::uint32_t>(state.body_count())
                              : state.index_of(end.body);
}

Pose pose_of(const StateData& state, std::uint32_t body) {
  return body < state.body_count() ? state.poses[body] : Pose{};
}

Twist velocity_of(const StateData& state, std::uint32_t body) {
  return body < state.body_count() ? state.velocities[body] : Twist{};
}

double rate(const JointMeasure& measure, const Twist& a, const Twist& b) {
  return dot(measure.on_a, a) + dot(measure.on_b, b);
}

Twist impulse_on_first(const Problem& problem, const RowBlock& block) {
  Twist impulse;
  for (const Row& row : problem.rows_of(block)) impulse += row.on_a * row.impulse;
  return impulse;
}

double reach_of(const Model& model, const StateData& state, const Problem& problem,
                std::uint32_t body) {
  if (!problem.bodies[body].moves()) return infinity;
  return model.colliders[model.kinds[state.tags[body].kind].shape].reach() * state.tags[body].scale;
}

/// A motor's row, before angles are turned into distances. A spring pulls as it will be a share
/// of the step ahead: none where the step resolves its swing, so that nothing is damped, and all
/// where it is too stiff for that, so that it stays stable.
Row motor_row(const Motor& motor, double position, double mobility, double time_step) {
  Row row;
  row.high = motor.max_force.value_or(infinity) * time_step;
  row.low = -row.high;
  row.bias = -motor.velocity;
  if (!motor.position) return row;
  const double stiffness_ratio = time_step * time_step * motor.stiffness * mobility;
  const double resistance =
      motor.damping + motor.stiffness * time_step * stiffness_ratio / (1 + stiffness_ratio);
  if (!(resistance > 0)) return {.low = 0, .high = 0};
  row.bias = (motor.stiffness * (position - *motor.position) - motor.damping * motor.velocity) /
             resistance;
  row.compliance = 1 / (time_step * resistance);
  return row;
}

}  // namespace

void JointRows::build(const StateData& state, Problem& problem) {
  active_.clear();
  problem.blocks.clear();
  problem.rows.clear();
  for (std::uint32_t index = 0; index < model_.joints.size(); ++index) {
    const JointModel& joint = model_.joints[index];
    const std::optional<std::uint32_t> a = index_of(state, joint.a);
    const std::optional<std::uint32_t> b = index_of(state, joint.b);
    if (!a || !b || !(problem.bodies[*a].moves() || problem.bodies[*b].moves())) continue;
    problem.blocks.push_back({*a, *b});
    const double pull = norm(state.joints[index].impulse.linear);
    active_.push_back(
        {index,
         std::min(reach_of(model_, state, problem, *a), reach_of(model_, state, problem, *b)),
         measure_joint(joint, pose_of(state, *a), pose_of(state, *b), state.joints[index].position),
         pull, pull});
  }
  if (active_.empty()) return;
  springs_.resize(problem.bodies.size());
  for (const RowBlock& block : problem.blocks) {
    for (const std::uint32_t body : {block.a, block.b})
      springs_[body] = {problem.bodies[body].inverse_inertia};
  }
  stiffen_against_tension(state, problem, {});
  for (std::size_t index = 0; index < active_.size(); ++index) {
    add_rows(state, active_[index], problem.blocks[index], problem);
    follow_curve(state, state.velocities, active_[index], problem.blocks[index], problem);
  }
}

/// A force on an arm turns a body back like a spring, which a step treats explicitly. Where that
/// spring is too stiff for the step, as on a light link under a heavy load, the excess is made
/// implicit (after Andrews, Teichmann and Kry, 2017). Other bodies are left alone.
bool JointRows::stiffen_against_tension(const StateData& state, Problem& problem,
                                        std::span<std::uint8_t> changed) {
  for (const RowBlock& block : problem.blocks) {
    for (const std::uint32_t index : {block.a, block.b}) {
      springs_[index].stiffness = {};
      springs_[index].steady_stiffness = 0;
    }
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
  for (const RowBlock& block : problem.blocks) {
    for (const std::uint32_t index : {block.a, block.b}) {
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
      body.free.angular =
          body.inverse_inertia *
          ((inertia + excess * (0.9 * steadiness)) * state.velocities[index].angular +
           load_of(model_, state, state.tags[index]).angular * model_.time_step);
      if (!changed.empty()) changed[index] = 1;
      any = true;
    }
  }
  return any;
}

void JointRows::add_rows(const StateData& state, const ActiveJoint& active, RowBlock& block,
                         Problem& problem) const {
  const JointModel& joint = model_.joints[active.joint];
  const JointMemory& memory = state.joints[active.joint];
  const double step = model_.time_step;
  block.first = static_cast<std::uint32_t>(problem.rows.size());
  block.locked = static_cast<std::uint32_t>(active.geometry.locked_count);
  const auto add = [&](const JointMeasure& measure, const Row& row) {
    const double scale = measure.angular ? active.length : 1;
    problem.rows.push_back({measure.on_a * scale, measure.on_b * scale, row.bias * scale,
                            row.compliance * scale * scale, row.low / scale, row.high / scale,
                            model_.solver.warm_start ? memory.row_impulses[block.count] : 0});
    ++block.count;
  };

  for (const JointMeasure& measure : std::span(active.geometry.locked).first(block.locked)) {
    add(measure, {.bias = measure.value / step});
  }
  const JointMeasure& coordinate = active.geometry.coordinate;
  if (joint.limits) {
    add(coordinate, {.bias = (coordinate.value - (*joint.limits)[0]) / step, .low = 0});
    add(coordinate, {.bias = (coordinate.value - (*joint.limits)[1]) / step, .high = 0});
  }
  if (const std::optional<Motor> motor = motor_of(model_, state, active.joint)) {
    const double free_mobility = mobility(problem.bodies[block.a], problem.bodies[block.b],
                                          {coordinate.on_a, coordinate.on_b});
    add(coordinate, motor_row(*motor, coordinate.value, free_mobility, step));
  }
  if (joint.friction > 0)
    add(coordinate, {.low = -joint.friction * step, .high = joint.friction * step});
  if (joint.armature > 0) {
    add(coordinate,
        {.bias = -rate(coordinate, velocity_of(state, block.a), velocity_of(state, block.b)),
         .compliance = 1 / joint.armature});
  }
}

double JointRows::follow_curve(const StateData& state, std::span<const Twist> velocities,
                               ActiveJoint& active, const RowBlock& block, Problem& problem) const {
  const double step = model_.time_step;
  const auto velocity = [&](std::uint32_t body) {
    return problem.bodies[body].moves() ? velocities[body] : velocity_of(state, body);
  };
  const auto end_pose = [&](std::uint32_t body) {
    if (problem.bodies[body].moves()) {
      return coast(model_.kinds[state.tags[body].kind], state.poses[body], velocity(body), step)
          .pose;
    }
    return body < state.body_count()
               ? Pose{state.poses[body].position + velocity(body).linear * step,
                      from_rotation_vector(velocity(body).angular * step) *
                          state.poses[body].rotation}
               : Pose{};
  };
  const Twist a = velocity(block.a);
  const Twist b = velocity(block.b);
  const JointModel& joint = model_.joints[active.joint];
  const JointGeometry& start = active.geometry;
  const JointGeometry end =
      measure_joint(joint, end_pose(block.a), end_pose(block.b),
                    start.coordinate.value + rate(start.coordinate, a, b) * step);
  // Near a radian a step no impulse along the rows can reach the curve, so the term fades out and
  // the next step's bias mends the joint.
  const double turn = std::max(norm(a.angular), norm(b.angular)) * step;
  const double trust = std::clamp(2 - turn / 0.4, 0.0, 1.0);

  double largest_change = 0;
  const auto update = [&](std::size_t slot, const JointMeasure& before, const JointMeasure& after,
                          std::span<Row> rows) {
    const double missed = ((after.value - before.value) / step - rate(before, a, b)) * trust *
                          (before.angular ? active.length : 1);
    const double change = missed - std::exchange(active.curvature[slot], missed);
    for (Row& row : rows) {
      row.bias += change;
      if (slot != coordinate_slot || row.impulse != 0)
        largest_change = std::max(largest_change, std::abs(change));
    }
  };
  const std::span<Row> rows = problem.rows_of(block);
  for (std::size_t row = 0; row < block.locked; ++row) {
    update(row, start.locked[row], end.locked[row], rows.subspan(row, 1));
  }
  if (joint.limits)
    update(coordinate_slot, start.coordinate, end.coordinate, rows.subspan(block.locked, 2));
  return largest_change;
}

bool JointRows::relinearise(const StateData& state, Problem& problem,
                            std::span<std::uint8_t> changed) {
  for (std::size_t index = 0; index < active_.size(); ++index) {
    ActiveJoint& active = active_[index];
    const double pull = norm(impulse_on_first(problem, problem.blocks[index]).linear);
    active.least_pull = std::min(active.least_pull, pull);
    active.largest_pull = std::max(active.largest_pull, pull);
  }
  // Velocities that the tension will change say little about the curve.
  if (stiffen_against_tension(state, problem, changed)) return true;
  bool any = false;
  for (std::size_t index = 0; index < active_.size(); ++index) {
    const RowBlock& block = problem.blocks[index];
    const double change = follow_curve(state, problem.velocities, active_[index], block, problem);
    // A joint may part by a millionth of its smaller body.
    if (change * model_.time_step > 1e-6 * active_[index].length) {
      changed[block.a] = changed[block.b] = 1;
      any = true;
    }
  }
  return any;
}

void JointRows::remember(const Problem& problem, StateData& state) const {
  for (JointMemory& memory : state.joints) memory.impulse = {};
  for (std::size_t index = 0; index < active_.size(); ++index) {
    const ActiveJoint& active = active_[index];
    const RowBlock& block = problem.blocks[index];
    JointMemory& memory = state.joints[active.joint];
    std::size_t slot = 0;
    for (const Row& row : problem.rows_of(block)) memory.row_impulses[slot++] = row.impulse;
    memory.impulse = impulse_on_first(problem, block);
    memory.impulse.angular -= cross(active.geometry.arm_a, memory.impulse.linear);
    memory.velocity =
        rate(active.geometry.coordinate, problem.velocities[block.a], problem.velocities[block.b]);
    memory.position =
        measure_joint(model_.joints[active.joint], pose_of(state, block.a), pose_of(state, block.b),
                      memory.position + memory.velocity * model_.time_step)
            .coordinate.value;
  }
}

void JointRows::prepare_to_part(Problem& problem, std::span<const Twist> travel) const {
  for (std::size_t index = 0; index < active_.size(); ++index) {
    const RowBlock& block = problem.blocks[index];
    const std::size_t limits = model_.joints[active_[index].joint].limits ? 2 : 0;
    std::size_t slot = 0;
    for (Row& row : problem.rows_of(block)) {
      row.impulse = 0;
      row.compliance = 0;
      row.bias =
          slot < block.locked
              ? 0
              : row.bias + (dot(row.on_a, travel[block.a]) + dot(row.on_b, travel[block.b])) /
                               model_.time_step;
      if (slot++ >= block.locked + limits) row.low = row.high = 0;
    }
  }
}

}  // namespace stiction
