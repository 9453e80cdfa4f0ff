// The rows of tendons, whose coordinate is a weighted sum of other joints'. Each term has a block.
// With several terms the laws are in the problem's couplings, and with one in the block's own rows.
#include <algorithm>
#include <cmath>

#include "dynamics/couplings.hpp"
#include "dynamics/joint_rows.hpp"
#include "dynamics/residual.hpp"

namespace stiction {
namespace {

/// Calls visit(slot, law), with a Row or a RowCoupling.
template <class Tendon, class Visit>
void for_each_law(const Tendon& tendon, Problem& problem, const Visit& visit) {
  const RowBlock& block = problem.blocks[tendon.first_block];
  for (std::uint32_t slot = 0; slot < block.count; ++slot) {
    if (is_coupled(problem, tendon.first_block)) {
      visit(slot, problem.couplings[tendon.first_coupling + slot]);
    } else {
      visit(slot, problem.rows[block.first + slot]);
    }
  }
}

}  // namespace

void JointRows::add_tendons(const StateData& state, Problem& problem) {
  const auto is_active = [&](const JointTerm& term) { return places_[term.joint] != inactive; };
  for (const bool several : {false, true}) {
    for (std::uint32_t index = 0; index < model_.joints.size(); ++index) {
      const std::vector<JointTerm>& terms = model_.joints[index].terms;
      if (!terms.empty() && (terms.size() > 1) == several &&
          std::all_of(terms.begin(), terms.end(), is_active)) {
        add_tendon(state, index, problem);
      }
    }
  }
  for (ActiveTendon& tendon : tendons_) follow_curve(tendon, problem);
}

void JointRows::add_tendon(const StateData& state, std::uint32_t index, Problem& problem) {
  const std::vector<JointTerm>& terms = model_.joints[index].terms;
  ActiveTendon tendon{index, static_cast<std::uint32_t>(problem.blocks.size()),
                      static_cast<std::uint32_t>(problem.couplings.size()), infinity};
  CoordinateMotion motion;
  for (const JointTerm& term : terms) {
    const ActiveJoint& active = active_[places_[term.joint]];
    motion.position += term.ratio * active.motion.position;
    motion.velocity += term.ratio * active.motion.velocity;
    motion.mobility += term.ratio * term.ratio * active.motion.mobility;
    tendon.length = std::min(tendon.length, active.scale() / std::abs(term.ratio));
  }
  const CoordinateLaws laws = coordinate_laws(model_, state, index, motion);
  for (const JointTerm& term : terms) {
    const JointMeasure& coordinate = active_[places_[term.joint]].geometry.coordinate;
    const RowBlock ends = problem.blocks[places_[term.joint]];
    problem.blocks.push_back(
        {ends.a, ends.b, static_cast<std::uint32_t>(problem.rows.size()), laws.count});
    for (std::uint32_t slot = 0; slot < laws.count; ++slot) {
      const double impulse = model_.solver.warm_start ? state.joints[index].row_impulses[slot] : 0;
      problem.rows.push_back({coordinate.on_a * (term.ratio * tendon.length),
                              coordinate.on_b * (term.ratio * tendon.length), 0, 0, impulse,
                              impulse, impulse});
    }
  }
  for (std::uint32_t slot = 0; slot < laws.count && terms.size() > 1; ++slot) {
    problem.couplings.push_back(
        {tendon.first_block, static_cast<std::uint32_t>(terms.size()), slot});
  }
  for_each_law(tendon, problem, [&](std::uint32_t slot, auto& row) {
    const RowLaw law = laws.rows[slot].scaled(tendon.length);
    row.bias = law.bias;
    row.compliance = law.compliance;
    row.low = law.low;
    row.high = law.high;
  });
  tendons_.push_back(tendon);
}

double JointRows::follow_curve(ActiveTendon& tendon, Problem& problem) const {
  const JointModel& joint = model_.joints[tendon.joint];
  double missed = 0;
  for (const JointTerm& term : joint.terms) {
    const ActiveJoint& active = active_[places_[term.joint]];
    missed += term.ratio * tendon.length * active.curvature.back() / active.scale();
  }
  const double change = missed - tendon.curvature;
  tendon.curvature = missed;
  bool taut = false;
  for_each_law(tendon, problem, [&](std::uint32_t slot, auto& row) {
    if (slot >= limit_rows(joint)) return;
    row.bias += change;
    taut = taut || problem.rows[problem.blocks[tendon.first_block].first + slot].impulse != 0;
  });
  return taut ? std::abs(change) : 0;
}

void JointRows::remember_tendons(const Problem& problem, StateData& state) const {
  for (const ActiveTendon& tendon : tendons_) {
    const JointModel& joint = model_.joints[tendon.joint];
    JointMemory& memory = state.joints[tendon.joint];
    memory.position = memory.velocity = 0;
    std::uint32_t block = tendon.first_block;
    for (const JointTerm& term : joint.terms) {
      JointMemory& part = state.joints[term.joint];
      memory.position += term.ratio * part.position;
      memory.velocity += term.ratio * part.velocity;
      part.impulse += active_[places_[term.joint]].impulse_at_anchor(problem, block++);
    }
    keep_impulses(joint, problem.rows_of(problem.blocks[tendon.first_block]), 0, tendon.length,
                  memory);
  }
}

void JointRows::part_tendons(Problem& problem, std::span<const Twist> travel) const {
  for (const ActiveTendon& tendon : tendons_) {
    const JointModel& joint = model_.joints[tendon.joint];
    for_each_law(tendon, problem, [&](std::uint32_t slot, auto& row) {
      const RowCoupling sum{tendon.first_block, static_cast<std::uint32_t>(joint.terms.size()),
                            slot};
      const RowLaw law{row.bias, 0, row.low, row.high};
      set_impulse(problem, sum, 0);
      const bool limit = slot < limit_rows(joint);
      const auto moved = [&](std::uint32_t body) { return travel[body]; };
      row.bias = law.bias + coupled_speed(problem, sum, moved) / model_.time_step;
      row.compliance = 0;
      row.low = limit ? law.low : 0;
      row.high = limit ? law.high : 0;
    });
  }
}

}  // namespace stiction
