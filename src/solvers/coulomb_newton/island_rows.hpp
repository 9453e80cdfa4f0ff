// An island of a Problem, as laws on rows.
#pragma once

#include <vector>

#include "dynamics/problem.hpp"
#include "solvers/coulomb_newton/body_delassus.hpp"

namespace stiction::newton {

class IslandRows {
 public:
  BodyDelassus delassus;
  std::vector<Law> laws;
  std::vector<double> free;
  std::vector<double> impulses;

  /// Lists the bodies of each link, and no more.
  void gather_pattern(const Problem& problem, const Island& island);
  void gather(const Problem& problem, const Island& island);
  /// Writes the impulses back, but not the velocities.
  void scatter(Problem& problem, const Island& island) const;
  /// Of the joint's row or the coupling that became `row`.
  [[nodiscard]] double& bias_of(Problem& problem, const Island& island, std::uint32_t row) const;

 private:
  /// S, for which S S^T is the inverse mass matrix.
  struct MassRoot {
    double linear = 0;
    Mat3 angular;
  };
  /// The bodies of the link whose rows are being added.
  struct Ends {
    const ProblemBody& a;
    const ProblemBody& b;
    MassRoot root_a;
    MassRoot root_b;
  };

  [[nodiscard]] Ends ends(const Problem& problem, std::uint32_t a, std::uint32_t b,
                          const BodyDelassus::Link& link) const;
  void add_row(const Ends& ends, const Twist& on_a, const Twist& on_b, double bias, double impulse);
  void add_contact(const Problem& problem, const ContactPair& pair, std::uint32_t index,
                   const Ends& ends);
  void add_joint_row(const Row& row, const Ends& ends);
  void add_coupling(const Problem& problem, const RowCoupling& coupling, std::size_t wide_row);

  std::vector<std::uint32_t> nodes_;  // For each body of the problem; only the island's are set.
  std::vector<MassRoot> roots_;
  std::vector<Twist> actions_;  // For each contact row: the force and torque of a unit impulse.
};

}  // namespace stiction::newton
