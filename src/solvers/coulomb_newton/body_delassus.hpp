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
    std::uint32_t locked = 0;  ///< Its first rows that have neither bounds nor compliance.

    [[nodiscard]] bool is_edge() const { return a != immovable && b != immovable; }
  };

  /// One body's entries in a row that spans any number of bodies.
  struct Share {
    std::uint32_t body = 0;
    Vec6 entries;
  };

  std::uint32_t bodies = 0;
  std::vector<Link> links;
  std::vector<Jacobian> rows;
  /// Such wide rows follow those of the links, and each is a law. No body has two shares in one.
  std::vector<Share> shares;
  std::vector<std::uint32_t> share_starts{0};

  [[nodiscard]] std::uint32_t first_row(std::size_t link) const {
    return link == 0 ? 0 : links[link - 1].end_row;
  }
  [[nodiscard]] std::size_t wide_rows() const { return share_starts.size() - 1; }
  [[nodiscard]] std::span<const Share> shares_of(std::size_t wide_row) const {
    return {shares.data() + share_starts[wide_row], shares.data() + share_starts[wide_row + 1]};
  }
  /// Calls visit(body, entries) for each moving body of a row. A wide row's link is past the last.
  template <class Visit>
  void for_each_side(std::size_t link, std::size_t row, const Visit& visit) const {
    if (link == links.size()) {
      for (const Share& share : shares_of(row - rows.size())) visit(share.body, share.entries);
      return;
    }
    if (links[link].a != Link::immovable) visit(links[link].a, rows[row].a);
    if (links[link].b != Link::immovable) visit(links[link].b, rows[row].b);
  }
  /// B^T times the impulses.
  void push(std::span<const double> impulses, std::vector<Vec6>& motion) const;

  /// Of one factorisation. Needs only `bodies`, and the bodies of each link.
  [[nodiscard]] double flops();

  void multiply(std::span<const double> impulses, std::span<double> velocities) override;
  [[nodiscard]] bool factorise(const Stiffness& stiffness) override;
  void solve(const Stiffness& stiffness, std::span<double> impulses) override;

 private:
  void analyse();

  void read_rows(std::span<double> velocities) const;
  void add_law(const Link& link, std::size_t edge, const Law& law, const double* stiffness);
  void add_wide_laws(std::size_t edge, const Stiffness& stiffness);

  linalg::BlockLu lu_;
  std::vector<linalg::Edge> edges_;
  std::vector<Vec6> motion_;
  std::vector<double> row_motion_;
  std::array<Jacobian, Law::most_rows> stiff_rows_;  // One law's rows of K B.
};

}  // namespace stiction::newton
