#include "dynamics/sweep/packed_joints.hpp"

#include <algorithm>
#include <array>

#include "dynamics/couplings.hpp"
#include "model/state.hpp"

namespace stiction {
namespace {

template <class Real>
Twist read(const Slot<Real>& slot) {
  return {{slot.linear.x, slot.linear.y, slot.linear.z},
          {slot.angular.x, slot.angular.y, slot.angular.z}};
}

template <class Real>
void add(Slot<Real>& slot, const Twist& change) {
  for (int axis = 0; axis < 3; ++axis) {
    slot.linear[axis] += static_cast<Real>(change.linear[axis]);
    slot.angular[axis] += static_cast<Real>(change.angular[axis]);
  }
}

double inverse_or_zero(double pivot) { return pivot > 0 ? 1 / pivot : 0; }

}  // namespace

void PackedJoints::pack(const Problem& problem, std::span<const Island> islands,
                        std::span<const std::uint32_t> slot_of_body) {
  joints_.clear();
  speeds_.clear();
  impulses_.clear();
  matrices_.clear();
  couplings_.clear();
  for (const Island& island : islands) {
    for (const std::uint32_t index : island.couplings) {
      const RowCoupling& coupling = problem.couplings[index];
      const auto first =
          std::lower_bound(island.blocks.begin(), island.blocks.end(), coupling.first);
      couplings_.push_back(
          {coupling, joints_.size() + static_cast<std::size_t>(first - island.blocks.begin()),
           inverse_or_zero(mobility(problem, coupling))});
    }
    for (const std::uint32_t index : island.blocks) {
      const RowBlock& block = problem.blocks[index];
      joints_.push_back({block, slot_of_body[block.a], slot_of_body[block.b], speeds_.size(),
                         matrices_.size(), is_coupled(problem, index)});
      for (const Row& row : problem.rows_of(block)) {
        speeds_.push_back(dot(row.on_a, problem.velocities[block.a]) +
                          dot(row.on_b, problem.velocities[block.b]) + row.bias);
        impulses_.push_back(row.impulse);
      }
      eliminate_locked_rows(problem, joints_.back());
    }
  }
}

void PackedJoints::eliminate_locked_rows(const Problem& problem, const Joint& joint) {
  const std::span<const Row> rows = problem.rows_of(joint.block);
  const std::size_t count = rows.size();
  for (const Row& row : rows) {
    const Twist moved_a = problem.bodies[joint.block.a].response(row.on_a);
    const Twist moved_b = problem.bodies[joint.block.b].response(row.on_b);
    for (const Row& other : rows) {
      matrices_.push_back(dot(other.on_a, moved_a) + dot(other.on_b, moved_b) +
                          (&other == &row ? row.compliance : 0));
    }
  }
  double* matrix = matrices_.data() + joint.matrix;
  for (std::size_t pivot = 0; pivot < joint.block.locked; ++pivot) {
    for (std::size_t row = pivot + 1; row < count; ++row) {
      const double factor = matrix[row * count + pivot] *=
          inverse_or_zero(matrix[pivot * (count + 1)]);
      for (std::size_t column = pivot + 1; column < count; ++column) {
        matrix[row * count + column] -= factor * matrix[pivot * count + column];
      }
    }
  }
  for (std::size_t row = 0; row < count; ++row) {
    matrix[row * (count + 1)] = inverse_or_zero(matrix[row * (count + 1)]);
  }
}

void PackedJoints::solve(const Joint& joint, std::span<const Row> rows,
                         std::span<double> values) const {
  const std::size_t count = rows.size();
  const std::size_t locked = joint.block.locked;
  const double* matrix = matrices_.data() + joint.matrix;
  for (std::size_t row = 1; row < count; ++row) {
    for (std::size_t pivot = 0; pivot < std::min(row, locked); ++pivot) {
      values[row] -= matrix[row * count + pivot] * values[pivot];
    }
  }
  for (std::size_t row = locked; row < count; ++row) {
    double speed = values[row];
    for (std::size_t done = locked; done < row; ++done)
      speed += matrix[row * count + done] * values[done];
    const double impulse = impulses_[joint.row + row];
    values[row] =
        std::clamp(impulse - speed * matrix[row * (count + 1)], rows[row].low, rows[row].high) -
        impulse;
  }
  for (std::size_t row = locked; row-- > 0;) {
    double speed = values[row];
    for (std::size_t done = row + 1; done < count; ++done)
      speed += matrix[row * count + done] * values[done];
    values[row] = -speed * matrix[row * (count + 1)];
  }
}

template <class Real>
double PackedJoints::relax(const Problem& problem, const Coupled& coupled,
                           std::span<Slot<Real>> slots) {
  const RowCoupling& law = coupled.law;
  const std::span<const Joint> terms(&joints_[coupled.first], law.count);
  const double before = impulses_[terms[0].row + law.row];
  double speed = law.bias + law.compliance * before;
  for (const Joint& term : terms) {
    const Row& row = problem.rows[term.block.first + law.row];
    speed += speeds_[term.row + law.row];
    if (problem.bodies[term.block.a].moves()) speed += dot(row.on_a, read(slots[term.slot_a]));
    if (problem.bodies[term.block.b].moves()) speed += dot(row.on_b, read(slots[term.slot_b]));
  }
  const double after = std::clamp(before - speed * coupled.inverse_mobility, law.low, law.high);
  for (const Joint& term : terms) {
    const Row& row = problem.rows[term.block.first + law.row];
    const ProblemBody& a = problem.bodies[term.block.a];
    const ProblemBody& b = problem.bodies[term.block.b];
    impulses_[term.row + law.row] = after;
    if (a.moves()) add(slots[term.slot_a], a.response(row.on_a * (after - before)));
    if (b.moves()) add(slots[term.slot_b], b.response(row.on_b * (after - before)));
  }
  return (after - before) * inverse_or_zero(coupled.inverse_mobility);
}

template <class Real>
double PackedJoints::sweep(const Problem& problem, std::span<Slot<Real>> slots, bool backward) {
  double largest_change = 0;
  for (std::size_t step = 0; step < joints_.size(); ++step) {
    const Joint& joint = joints_[backward ? joints_.size() - 1 - step : step];
    if (joint.coupled) continue;
    const ProblemBody& a = problem.bodies[joint.block.a];
    const ProblemBody& b = problem.bodies[joint.block.b];
    const Twist change_a = a.moves() ? read(slots[joint.slot_a]) : Twist{};
    const Twist change_b = b.moves() ? read(slots[joint.slot_b]) : Twist{};
    const std::span<const Row> rows = problem.rows_of(joint.block);
    std::array<double, max_joint_rows> values{};
    for (std::size_t row = 0; row < rows.size(); ++row) {
      values[row] = speeds_[joint.row + row] + rows[row].compliance * impulses_[joint.row + row] +
                    dot(rows[row].on_a, change_a) + dot(rows[row].on_b, change_b);
    }
    solve(joint, rows, values);
    Twist on_a;
    Twist on_b;
    for (std::size_t row = 0; row < rows.size(); ++row) {
      impulses_[joint.row + row] += values[row];
      on_a += rows[row].on_a * values[row];
      on_b += rows[row].on_b * values[row];
      const double change = values[row] * (a.inverse_mass + b.inverse_mass);
      largest_change = std::max(largest_change, change * change);
    }
    if (a.moves()) add(slots[joint.slot_a], a.response(on_a));
    if (b.moves()) add(slots[joint.slot_b], b.response(on_b));
  }
  for (const Coupled& coupled : couplings_) {
    const double change = relax(problem, coupled, slots);
    largest_change = std::max(largest_change, change * change);
  }
  return largest_change;
}

void PackedJoints::unpack(Problem& problem) const {
  for (const Joint& joint : joints_) {
    std::size_t index = joint.row;
    for (Row& row : problem.rows_of(joint.block)) row.impulse = impulses_[index++];
  }
  for (const Coupled& coupled : couplings_)
    set_impulse(problem, coupled.law, impulse_of(problem, coupled.law));
}

template double PackedJoints::sweep(const Problem&, std::span<Slot<float>>, bool);
template double PackedJoints::sweep(const Problem&, std::span<Slot<double>>, bool);

}  // namespace stiction
