// The terms that last: the rows of joints, and the bonds of vertices that are pinned to rigid
// bodies.
#pragma once

#include <cstdint>
#include <vector>

#include "dynamics/problem.hpp"
#include "solvers/augmented_lagrangian/cloth_terms.hpp"
#include "solvers/augmented_lagrangian/nodes.hpp"
#include "solvers/augmented_lagrangian/term.hpp"

namespace stiction::lagrangian {

struct Bond {
  std::uint32_t vertex = 0;
  std::uint32_t body = no_body;  ///< An index, or none if a sink has taken it.
  Vec3 point;                    ///< In that body's frame.
};

/// A joint's row, whose gap is `bias` plus what its slots give.
struct LinkRow {
  Term term;
  double bias = 0;
};

class Links {
 public:
  Links(Executor& executor, Terms& terms);

  /// Bonds come first among the terms, pin by pin, and then the terms of cloth.
  void set_bonds(const Model& model, const StateData& state, const Nodes& nodes);
  [[nodiscard]] const std::vector<Bond>& bonds() const { return host_bonds_; }
  [[nodiscard]] const ClothTerms& cloth() const { return cloth_; }
  /// The count of both. Their multipliers are the state's `bond_forces`.
  [[nodiscard]] std::size_t first_row() const { return host_bonds_.size() + cloth_.size(); }

  /// Gives the problem's rows their terms, and starts their multipliers from its impulses.
  void begin_step(const Problem& problem, const Nodes& nodes);
  /// Follows a change of the rows' biases.
  void set_rows(const Problem& problem, const Nodes& nodes);
  void read_impulses(Problem& problem, double span);
  void linearise(const Nodes& nodes);

 private:
  /// Calls visit(coupling) for each row; a plain row is a coupling of one block.
  template <class Visit>
  static void for_each_row(const Problem& problem, const Visit& visit);

  Executor& executor_;
  Terms& terms_;
  ClothTerms cloth_;
  Buffer<Bond> bonds_;
  Buffer<LinkRow> rows_;
  Buffer<Dual> spare_duals_;
  std::vector<Bond> host_bonds_;
  std::vector<LinkRow> host_rows_;
  std::vector<Slot> host_slots_;
  std::vector<Dual> host_duals_;
};

}  // namespace stiction::lagrangian
