// W = B B^T for rigid bodies, where B is the Jacobian in coordinates that make the mass matrix the
// identity. Only I + B^T K B is factorised: six unknowns for a body, however many contacts it has.
#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "linalg/block_lu.hpp"
#include "solvers/coulomb_newton/delassus_operator.hpp"

namespace stiction::newton {

using linalg::Vec6;

class BodyDelassus final : public DelassusOperator {
 public:
  /// A row of B: its entries for the two bodies of its link.
  struct Jacobian {
    Vec6 a;
    Vec6 b;
  };

  /// Consecutive laws between the same two bodies. It ends where the next begins.
  struct Link {
    static constexpr std::uint32_t immovable = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t a = immovable;
    std::uint32_t b = immovable;
    std::uint32_t end_law = 0;
    std::uint32_t end_row = 0;

    [[nodiscard]] bool is_edge() const { return a != immovable && b != immovable; }
  };

  std::uint32_t bodies = 0;
  std::vector<Link> links;
  std::vector<Jacobian> rows;

  /// Of one factorisation. Needs only `bodies`, and the bodies of each link.
  [[nodiscard]] double flops();

  void multiply(std::span<const double> impulses, std::span<double> velocities) override;
  [[nodiscard]] bool factorise(const Stiffness& stiffness) override;
  void solve(const Stiffness& stiffness, std::span<double> impulses) override;

 private:
  void analyse();
  void push_bodies(std::span<const double> impulses);
  void read_rows(std::span<double> velocities) const;
  void add_law(const Link& link, std::size_t edge, const Law& law, const double* stiffness);

  linalg::BlockLu lu_;
  std::vector<linalg::Edge> edges_;
  std::vector<Vec6> motion_;
  std::vector<double> row_motion_;
  std::array<Jacobian, Law::most_rows> stiff_rows_;  // One law's rows of K B.
};

}  // namespace stiction::newton
