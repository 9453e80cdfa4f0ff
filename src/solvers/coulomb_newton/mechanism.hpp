// An island with joints, solved in the freedoms that they leave. A JointTree takes out the rows of
// a spanning forest, and the RowSolver gets the rest: contacts, limits, motors and loops.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solvers/coulomb_newton/island_rows.hpp"
#include "solvers/coulomb_newton/joint_tree.hpp"
#include "solvers/coulomb_newton/reduced_delassus.hpp"
#include "solvers/coulomb_newton/row_solver.hpp"

namespace stiction::newton {

class Mechanism {
 public:
  /// A row that the others imply, and the velocity that they leave it with.
  struct Redundant {
    std::uint32_t row = 0;
    double velocity = 0;
  };

  /// Picks the forest from the pattern that `rows` have gathered. Tells whether this way is
  /// cheaper than factorising the bodies.
  [[nodiscard]] bool plan(const Problem& problem, const Island& island, const IslandRows& rows);

  /// After `plan`. Replaces the impulses of `rows`, and returns the count of factorisations.
  int solve(IslandRows& rows, const SearchLimits& limits, RowSolver& solver);

  [[nodiscard]] std::span<const Redundant> redundant() const { return redundant_; }

 private:
  void pick_laws(const IslandRows& rows);
  void fill_lines(const IslandRows& rows);
  void restore_tree(IslandRows& rows);
  // These two are in redundant_rows.cpp.
  void find_redundant();
  bool relieve_stress(IslandRows& rows);

  JointTree tree_;
  ReducedDelassus delassus_;
  std::vector<Law> laws_;
  std::vector<std::uint32_t> sources_;  // For each row that is kept: its index in the island.
  std::vector<double> free_;
  std::vector<double> impulses_;
  std::vector<double> velocities_;
  std::vector<Vec6> pushes_;
  std::vector<Vec6> motion_;

  std::vector<std::uint32_t> exact_;  // Laws with neither bounds nor compliance.
  std::vector<std::uint8_t> implied_;
  linalg::DenseRows remainders_;  // Of their lines, after those of the independent ones.
  linalg::DenseRows mixes_;       // Each remainder as a sum of their lines.
  linalg::DenseRows stresses_;    // Impulses on all rows that move nothing.
  std::vector<Redundant> redundant_;
};

}  // namespace stiction::newton
