#include "solvers/conjugate_residual/rigid_part.hpp"

#include <algorithm>

#include "dynamics/contact_finder.hpp"
#include "dynamics/free_motion.hpp"
#include "exec/reduce.hpp"

namespace stiction::conjugate_residual {

double RigidPart::begin_step(const StateData& now, const StateData& next) {
  targets_ = next.poses;
  set_bodies(model_, now, problem_);
  joints_.build(now, problem_);
  note_impulses();
  load_masses();
  system_.rows.clear();
  system_.entries.clear();
  load_rows();
  const Writes<Vec3> slots = system_.velocities;
  for (std::size_t body = 0; body < problem_.bodies.size(); ++body) {
    const ProblemBody& own = problem_.bodies[body];
    const Twist& guess = own.moves() ? now.velocities[body] : own.free;
    slots[system_.slot_of_body(body)] = guess.linear;
    slots[system_.slot_of_body(body) + 1] = guess.angular;
  }
  return largest_of(now.body_count(), [&](std::size_t body) {
    if (!problem_.bodies[body].moves()) return 0.0;
    const double size = feature_size(model_, now.tags[body]);
    const auto speed = [&](const Twist& v) { return norm(v.linear) + norm(v.angular) * size; };
    return std::max({speed(problem_.bodies[body].free - now.velocities[body]),
                     0.01 * speed(now.velocities[body]), 1e-5 * size / model_.time_step});
  });
}

void RigidPart::load_masses() {
  system_.body_masses.resize(2 * problem_.bodies.size());
  for_each_index(problem_.bodies.size(), [&](std::size_t index) {
    const ProblemBody& body = problem_.bodies[index];
    const std::uint32_t slot = system_.slot_of_body(index);
    const auto load = [&](std::uint32_t part, const Mat3& inverse_mass, const Vec3& free) {
      const Mat3 mass = body.moves() ? inverse(inverse_mass) : Mat3{};
      system_.body_masses[2 * index + part] = to_sym3(mass);
      system_.inverse_diagonal[slot + part] = to_sym3(inverse_mass);
      system_.inverse_masses[slot + part] = body.inverse_mass;
      system_.momenta[slot + part] = mass * free;
    };
    load(0, Mat3::identity(body.inverse_mass), body.free.linear);
    load(1, to_mat3(body.inverse_inertia), body.free.angular);
  });
}

/// The problem's rows keep their places, and its couplings follow. A coupling takes the place of
/// the rows that it sums, which stay idle.
void RigidPart::load_rows() {
  std::size_t row_count = 0;
  std::uint32_t entry_count = 0;
  const auto add = [&](const auto& law, std::span<const RowBlock> blocks, std::uint32_t place) {
    const auto count = static_cast<std::uint32_t>(4 * blocks.size());
    system_.rows.resize(std::max(system_.rows.size(), row_count + 1));
    system_.entries.resize(std::max<std::size_t>(system_.entries.size(), entry_count + count));
    system_.rows[row_count++] = {entry_count,
                                 count,
                                 law.bias,
                                 law.compliance,
                                 law.low,
                                 law.high,
                                 problem_.rows[blocks[0].first + place].impulse};
    for (const RowBlock& block : blocks) {
      const Row& row = problem_.rows[block.first + place];
      for (const auto& [body, on] : {std::pair{block.a, row.on_a}, std::pair{block.b, row.on_b}}) {
        system_.entries[entry_count++] = {system_.slot_of_body(body), on.linear};
        system_.entries[entry_count++] = {system_.slot_of_body(body) + 1, on.angular};
      }
    }
  };
  for (const RowBlock& block : problem_.blocks) {
    for (std::uint32_t place = 0; place < block.count; ++place) {
      add(problem_.rows[block.first + place], {&block, 1}, place);
    }
  }
  for (const RowCoupling& coupling : problem_.couplings) {
    const auto blocks = std::span(problem_.blocks).subspan(coupling.first, coupling.count);
    add(coupling, blocks, coupling.row);
    for (const RowBlock& block : blocks) {
      system_.rows[block.first + coupling.row] = {.low = 0, .high = 0};
    }
  }
}

void RigidPart::store_solution() {
  std::size_t index = 0;
  for (Row& row : problem_.rows) row.impulse = system_.rows[index++].impulse;
  for (const RowCoupling& coupling : problem_.couplings) {
    const double impulse = system_.rows[index++].impulse;
    for (const RowBlock& block :
         std::span(problem_.blocks).subspan(coupling.first, coupling.count)) {
      Row& row = problem_.rows[block.first + coupling.row];
      row.low = row.high = row.impulse = impulse;
    }
  }
  const Reads<Vec3> slots = system_.velocities;
  for (std::size_t body = 0; body < problem_.bodies.size(); ++body) {
    const std::uint32_t slot = system_.slot_of_body(body);
    problem_.velocities[body] = {slots[slot], slots[slot + 1]};
  }
}

void RigidPart::note_impulses() {
  solved_impulses_.clear();
  for (const Row& row : problem_.rows) solved_impulses_.push_back(row.impulse);
}

bool RigidPart::relinearise_joints(const StateData& now, bool solved) {
  if (problem_.blocks.empty()) return false;
  store_solution();
  changed_.assign(problem_.bodies.size(), 0);
  // A joint's tension changes its bodies' inertia for the rest of the step, so the passing impulses
  // of a rough solve must not count.
  if (solved) note_impulses();
  const auto swap_impulses = [&] {
    for (std::size_t row = 0; row < problem_.rows.size(); ++row)
      std::swap(problem_.rows[row].impulse, solved_impulses_[row]);
  };
  swap_impulses();
  const bool changed = joints_.relinearise(now, problem_, changed_);
  swap_impulses();
  if (!changed) return false;
  load_masses();
  load_rows();
  return true;
}

void RigidPart::place(const StateData& now, Reads<Vec3> slots, double share,
                      StateData& next) const {
  for_each_index(now.body_count(), [&](std::size_t body) {
    const BodyKind& kind = model_.kinds[now.tags[body].kind];
    const Pose& start = now.poses[body];
    if (kind.type == BodyType::rigid) {
      const std::uint32_t slot = system_.slot_of_body(body);
      const Flight flight = coast(kind, start, {slots[slot], slots[slot + 1]}, model_.time_step);
      next.poses[body] = flight.pose;
      next.velocities[body] = flight.velocity;
    } else if (kind.type == BodyType::kinematic) {
      const Pose& end = targets_[body];
      const Vec3 turn = to_rotation_vector(end.rotation * inverse(start.rotation));
      next.poses[body] = share == 1 ? end
                                    : Pose{start.position + (end.position - start.position) * share,
                                           from_rotation_vector(turn * share) * start.rotation};
    }
  });
}

void RigidPart::finish_step(StateData& next) {
  store_solution();
  joints_.remember(problem_, next);
}

}  // namespace stiction::conjugate_residual
