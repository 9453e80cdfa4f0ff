#include "dynamics/joint_rows.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "dynamics/free_motion.hpp"
#include "dynamics/residual.hpp"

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
  const BodyKind& kind = model.kinds[state.tags[body].kind];
  // A given inertia may tell of a larger body than the shape does.
  const double gyration = std::sqrt(trace(kind.inertia) / (2 * kind.mass));
  return std::max(model.colliders[kind.shape].reach(), gyration) * state.tags[body].scale;
}

/// Near a radian a step no impulse along the rows can reach the curve, so its term fades out and
/// the next step's bias mends the joint.
double trust_in(double turn) { return std::clamp(2 - turn / 0.4, 0.0, 1.0); }

}  // namespace

void JointRows::build(const StateData& state, Problem& problem) {
  active_.clear();
  problem.blocks.clear();
  problem.rows.clear();
  problem.couplings.clear();
  tendons_.clear();
  jointed_.clear();
  places_.assign(model_.joints.size(), inactive);
  for (std::uint32_t index = 0; index < model_.joints.size(); ++index) {
    const JointModel& joint = model_.joints[index];
    const std::optional<std::uint32_t> a = index_of(state, joint.a);
    const std::optional<std::uint32_t> b = index_of(state, joint.b);
    if (!a || !b || !(problem.bodies[*a].moves() || problem.bodies[*b].moves())) continue;
    places_[index] = static_cast<std::uint32_t>(active_.size());
    problem.blocks.push_back({*a, *b});
    jointed_.insert(jointed_.end(), {*a, *b});
    const double pull = norm(state.joints[index].impulse.linear);
    active_.push_back(
        {index,
         std::min(reach_of(model_, state, problem, *a), reach_of(model_, state, problem, *b)),
         measure_joint(joint, pose_of(state, *a), pose_of(state, *b), state.joints[index].position),
         pull, pull});
  }
  if (active_.empty()) return;
  trusts_impulses_ = loop_stress_ == LoopStress::bounded || !has_loop(problem);
  std::sort(jointed_.begin(), jointed_.end());
  jointed_.erase(std::unique(jointed_.begin(), jointed_.end()), jointed_.end());
  springs_.resize(problem.bodies.size());
  ends_.resize(problem.bodies.size());
  for (const std::uint32_t body : jointed_) springs_[body] = {problem.bodies[body].inverse_inertia};
  stiffen_against_tension(state, problem, {});
  find_ends(state, state.velocities, problem);
  for (std::size_t index = 0; index < active_.size(); ++index) {
    add_rows(state, active_[index], problem.blocks[index], problem);
    if (!trusts_impulses_) {
      const RowBlock& block = problem.blocks[index];
      for (Row& row : problem.rows_of(block).first(block.locked)) row.impulse = 0;
    }
    // A scene's own velocities may break its joints, and their curves would set a loop against
    // itself.
    if (state.steps > 0) follow_curve(active_[index], problem.blocks[index], problem);
  }
  add_tendons(state, problem);
}

void JointRows::add_rows(const StateData& state, ActiveJoint& active, RowBlock& block,
                         Problem& problem) const {
  const JointMemory& memory = state.joints[active.joint];
  block.first = static_cast<std::uint32_t>(problem.rows.size());
  block.locked = static_cast<std::uint32_t>(active.geometry.locked_count);
  const auto add = [&](const JointMeasure& measure, const RowLaw& given) {
    const double scale = measure.angular ? active.length : 1;
    const RowLaw law = given.scaled(scale);
    problem.rows.push_back({measure.on_a * scale, measure.on_b * scale, law.bias, law.compliance,
                            law.low, law.high,
                            model_.solver.warm_start ? memory.row_impulses[block.count] : 0});
    ++block.count;
  };

  for (const JointMeasure& measure : std::span(active.geometry.locked).first(block.locked)) {
    add(measure, {.bias = measure.value / model_.time_step});
  }
  const JointType type = model_.joints[active.joint].type;
  if (type == JointType::ball || type == JointType::weld) return;
  const JointMeasure& coordinate = active.geometry.coordinate;
  active.motion = {coordinate.value,
                   rate(coordinate, velocity_of(state, block.a), velocity_of(state, block.b)),
                   mobility(problem.bodies[block.a], problem.bodies[block.b],
                            {coordinate.on_a, coordinate.on_b})};
  const CoordinateLaws laws = coordinate_laws(model_, state, active.joint, active.motion);
  for (const RowLaw& law : std::span(laws.rows).first(laws.count)) add(coordinate, law);
}

void JointRows::find_ends(const StateData& state, std::span<const Twist> velocities,
                          const Problem& problem) {
  const double step = model_.time_step;
  for (const std::uint32_t body : jointed_) {
    BodyEnd& end = ends_[body];
    const Pose pose = pose_of(state, body);
    if (problem.bodies[body].moves()) {
      end.velocity = velocities[body];
      end.pose = coast(model_.kinds[state.tags[body].kind], pose, end.velocity, step).pose;
    } else {
      end.velocity = velocity_of(state, body);
      end.pose = {pose.position + end.velocity.linear * step,
                  from_rotation_vector(end.velocity.angular * step) * pose.rotation};
    }
  }
}

double JointRows::follow_curve(ActiveJoint& active, const RowBlock& block, Problem& problem) const {
  const double step = model_.time_step;
  const Twist& a = ends_[block.a].velocity;
  const Twist& b = ends_[block.b].velocity;
  const JointModel& joint = model_.joints[active.joint];
  const JointGeometry& start = active.geometry;
  const JointGeometry end =
      measure_joint(joint, ends_[block.a].pose, ends_[block.b].pose,
                    start.coordinate.value + rate(start.coordinate, a, b) * step);
  const double trust = trust_in(std::max(norm(a.angular), norm(b.angular)) * step);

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
  update(coordinate_slot, start.coordinate, end.coordinate,
         rows.subspan(block.locked, limit_rows(joint)));
  return largest_change;
}

/// Bodies that turn as one move their centres along chords, so their velocities differ at a contact
/// by half a step of ω × (ω × the line of centres). Friction would fight that, and a gripped part
/// would creep. Swinging the link's arm by half a step takes the term out.
void JointRows::carry_contacts(const StateData& state, Problem& problem) const {
  if (jointed_.empty()) return;
  const auto spin_of = [&](std::uint32_t body) { return state.velocities[body].angular; };
  const auto is_link = [&](std::uint32_t body) {
    return problem.bodies[body].moves() && !problem.bodies[body].grain &&
           std::binary_search(jointed_.begin(), jointed_.end(), body);
  };
  for (const ContactPair& pair : problem.pairs) {
    const bool by_a = is_link(pair.a) && (!is_link(pair.b) || norm_squared(spin_of(pair.a)) <
                                                                  norm_squared(spin_of(pair.b)));
    const auto [link, other] = by_a ? std::pair(pair.a, pair.b) : std::pair(pair.b, pair.a);
    const Vec3 spin = spin_of(link);
    if (!is_link(link) || !problem.bodies[other].moves() ||
        norm(spin - spin_of(other)) > norm(spin) / 2)
      continue;
    const Vec3 line = state.poses[other].position - state.poses[link].position;
    const Vec3 swing =
        cross(spin, line) * (trust_in(norm(spin) * model_.time_step) * model_.time_step / 2);
    for (Contact& contact : problem.contacts_of(pair))
      (by_a ? contact.arm_a : contact.arm_b) += swing;
  }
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
  find_ends(state, problem.velocities, problem);
  bool any = false;
  // A joint may part by a millionth of its smaller body.
  const auto judge = [&](double change, double length, const RowBlock& block) {
    if (change * model_.time_step <= 1e-6 * length) return;
    changed[block.a] = changed[block.b] = 1;
    any = true;
  };
  for (std::size_t index = 0; index < active_.size(); ++index) {
    const RowBlock& block = problem.blocks[index];
    judge(follow_curve(active_[index], block, problem), active_[index].length, block);
  }
  for (ActiveTendon& tendon : tendons_) {
    const std::uint32_t first = places_[model_.joints[tendon.joint].terms.front().joint];
    judge(follow_curve(tendon, problem), active_[first].length, problem.blocks[first]);
  }
  return any;
}

Twist JointRows::ActiveJoint::impulse_at_anchor(const Problem& problem, std::size_t block) const {
  const Twist impulse = impulse_on_first(problem, problem.blocks[block]);
  return {impulse.linear, impulse.angular - cross(geometry.arm_a, impulse.linear)};
}

void JointRows::keep_impulses(const JointModel& joint, std::span<const Row> rows,
                              std::size_t locked, double scale, JointMemory& memory) {
  memory.row_impulses = {};
  std::size_t slot = 0;
  for (const Row& row : rows) memory.row_impulses[slot++] = row.impulse;
  if (joint.motor) memory.motor_impulse = rows[locked + limit_rows(joint)].impulse * scale;
}

void JointRows::remember(const Problem& problem, StateData& state) const {
  for (JointMemory& memory : state.joints) {
    memory.impulse = {};
    memory.motor_impulse = 0;
  }
  for (std::size_t index = 0; index < active_.size(); ++index) {
    const ActiveJoint& active = active_[index];
    const RowBlock& block = problem.blocks[index];
    JointMemory& memory = state.joints[active.joint];
    keep_impulses(model_.joints[active.joint], problem.rows_of(block), block.locked, active.scale(),
                  memory);
    memory.impulse = active.impulse_at_anchor(problem, index);
    memory.velocity =
        rate(active.geometry.coordinate, problem.velocities[block.a], problem.velocities[block.b]);
    memory.position = joint_coordinate(model_.joints[active.joint], pose_of(state, block.a),
                                       pose_of(state, block.b),
                                       memory.position + memory.velocity * model_.time_step);
  }
  remember_tendons(problem, state);
}

void JointRows::prepare_to_part(Problem& problem, std::span<const Twist> travel) const {
  for (std::size_t index = 0; index < active_.size(); ++index) {
    const RowBlock& block = problem.blocks[index];
    const std::size_t limits = limit_rows(model_.joints[active_[index].joint]);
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
  part_tendons(problem, travel);
}

}  // namespace stiction
