// Reading and setting the rows that span more than two bodies. See `RowCoupling`.
#pragma once

#include <cstdint>
#include <span>

#include "dynamics/problem.hpp"

namespace stiction {

/// Such blocks come after all others.
inline bool is_coupled(const Problem& problem, std::uint32_t block) {
  return !problem.couplings.empty() && block >= problem.couplings.front().first;
}

inline std::span<const RowBlock> blocks_of(const Problem& problem, const RowCoupling& coupling) {
  return std::span(problem.blocks).subspan(coupling.first, coupling.count);
}

inline double impulse_of(const Problem& problem, const RowCoupling& coupling) {
  return problem.rows[problem.blocks[coupling.first].first + coupling.row].impulse;
}

inline void set_impulse(Problem& problem, const RowCoupling& coupling, double impulse) {
  for (const RowBlock& block : blocks_of(problem, coupling)) {
    Row& row = problem.rows[block.first + coupling.row];
    row.impulse = row.low = row.high = impulse;
  }
}

/// With the bias, but not the compliance. `velocity` takes a body's index.
template <class Velocity>
double coupled_speed(const Problem& problem, const RowCoupling& coupling,
                     const Velocity& velocity) {
  double speed = coupling.bias;
  for (const RowBlock& block : blocks_of(problem, coupling)) {
    const Row& row = problem.rows[block.first + coupling.row];
    speed += dot(row.on_a, velocity(block.a)) + dot(row.on_b, velocity(block.b));
  }
  return speed;
}

/// Its velocity for each unit of its own impulse.
inline double mobility(const Problem& problem, const RowCoupling& coupling) {
  const auto response = [&](std::uint32_t body) {
    Twist push;
    for (const RowBlock& block : blocks_of(problem, coupling)) {
      const Row& row = problem.rows[block.first + coupling.row];
      if (block.a == body) push += row.on_a;
      if (block.b == body) push += row.on_b;
    }
    return problem.bodies[body].response(push);
  };
  return coupled_speed(problem, {coupling.first, coupling.count, coupling.row}, response) +
         coupling.compliance;
}

}  // namespace stiction
