// The linear system of one Newton step. Elasticity is a block matrix of a fixed pattern. Terms come
// and go, so they stay out of it, and act through each node's list of them.
#pragma once

#include <cstdint>

#include "linalg/block_matrix.hpp"
#include "linalg/pcg.hpp"
#include "solvers/augmented_lagrangian/nodes.hpp"
#include "solvers/augmented_lagrangian/term.hpp"

namespace stiction::lagrangian {

/// A term that is engaged, to first order.
struct Spring {
  SlotRange slots;
  Sym3 stiffness;
  Vec3 rocking;  ///< The normal times the root of the normal force.
};

/// What a spring exerts.
struct SpringForce {
  Vec3 force;
  Vec3 first_tilt;  ///< Along the normal, for each unit of a slot's tilt.
  Vec3 second_tilt;
};

/// Sums over the nodes that forces move.
struct Imbalance {
  double squares = 0;  ///< Of mass times the displacement that the unbalanced force would make.
  double mass = 0;

  STICTION_INLINE Imbalance operator+(const Imbalance& b) const {
    return {squares + b.squares, mass + b.mass};
  }
};

struct Firmness {
  double solid = 0;
  double cloth = 0;
  double rigid = 0;
  double most = 0;  ///< Of a solid with no pins: times its whole mass over the step squared.
};

class NewtonSystem final : public linalg::LinearSystem {
 public:
  NewtonSystem(Executor& executor, Nodes& nodes, Terms& terms);

  /// Takes the elastic Hessian, and adds the masses to it.
  void set_elasticity(linalg::BlockMatrix& hessian);
  /// Sets each node's firmness to its mean diagonal entry times a factor, and returns the largest
  /// such entry. `free_masses` has, for each soft vertex, the mass that `most` multiplies.
  double measure_firmness(const Firmness& factors, Reads<double> free_masses);
  /// Fills `force`, and returns the root mean square, in metres, of what it would move free masses
  /// by.
  double assemble(Reads<Vec3> elastic_gradient, double foresight);

  /// Follows a step: gives each node the force by which its engaged terms fall short of the line
  /// that the matrix took them on, as when a contact has opened. `gap_steps` times `share` was
  /// taken.
  void find_released(Reads<Vec3> gap_steps, double share, Writes<Vec3> released);

  /// For each node and one more: how many engaged terms act on the nodes before it.
  [[nodiscard]] Reads<std::uint32_t> term_starts() const { return node_starts_; }
  /// How each of those terms acts, node by node.
  [[nodiscard]] Reads<Slot> node_slots() const { return node_slots_; }

  /// The matrix without the terms.
  [[nodiscard]] linalg::BlockMatrix& elasticity() { return *hessian_; }

  void multiply(Reads<Vec3> x, Writes<Vec3> y) override;
  void precondition(Reads<Vec3> r, Writes<Vec3> z) override;

  Buffer<Vec3> force;  ///< N: minus the gradient of the augmented Lagrangian.

 private:
  void list_engaged_terms(double foresight);

  Executor& executor_;
  Nodes& nodes_;
  Terms& terms_;
  linalg::BlockMatrix* hessian_ = nullptr;
  Buffer<Spring> all_springs_;
  Buffer<Vec3> all_forces_;
  Buffer<std::uint32_t> places_;
  Buffer<std::uint32_t> slot_places_;
  Buffer<Spring> springs_;  ///< Of the engaged terms alone, as are the next two.
  Buffer<Vec3> forces_;
  Buffer<SpringForce> reactions_;
  Buffer<Slot> slots_;
  Buffer<std::uint64_t> keys_;
  Buffer<std::uint32_t> order_;
  Buffer<std::uint32_t> owners_;  ///< The spring of each slot.
  Buffer<Slot> node_slots_;
  Buffer<std::uint32_t> node_starts_;
  Buffer<Sym3> body_blocks_;  ///< The rigid nodes' own stiffness.
  Buffer<Sym3> inverse_blocks_;
};

}  // namespace stiction::lagrangian
