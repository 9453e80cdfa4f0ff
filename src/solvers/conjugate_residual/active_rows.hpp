// L: the rows whose impulses are unknowns, packed for the products of the iteration.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solvers/conjugate_residual/system.hpp"

namespace stiction::conjugate_residual {

class ActiveRows {
 public:
  /// Packs the rows of the present modes, and tells each contact and row where its own are. Each
  /// gets `damping` times its diagonal entry of L D^-1 L^T as a further compliance.
  void gather(System& system, double damping);

  [[nodiscard]] std::size_t size() const { return rows_.size(); }
  /// m/s: what the row's equation lacked when it was gathered.
  [[nodiscard]] double residual(std::size_t row) const { return rows_[row].residual; }
  [[nodiscard]] double compliance(std::size_t row) const { return rows_[row].compliance; }
  /// Of S, the diagonal that stands in for the Schur complement.
  [[nodiscard]] double inverse_schur(std::size_t row) const { return rows_[row].inverse_schur; }

  /// One entry of L x.
  [[nodiscard]] double times(std::size_t row, Reads<Vec3> x) const {
    double sum = 0;
    for (const Term& term : terms_of(rows_[row])) sum += dot(term.jacobian, x[term.slot]);
    return sum;
  }
  /// y -= L^T x
  void subtract_impulses(std::span<const double> x, Writes<Vec3> y) const;
  /// y += D^-1 L^T x
  void add_responses(std::span<const double> x, Writes<Vec3> y) const;

 private:
  struct Term {
    std::uint32_t slot = 0;
    std::uint32_t row = 0;
    Vec3 jacobian;
    Vec3 response;  ///< D^-1 times the Jacobian.
  };
  struct PackedRow {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    double residual = 0;
    double compliance = 0;
    double diagonal = 0;
    double inverse_schur = 0;
  };

  [[nodiscard]] std::span<const Term> terms_of(const PackedRow& row) const {
    return {terms_.data() + row.first, row.count};
  }
  void add_term(const System& system, const Entry& entry);
  void add_contact(const System& system, FrictionContact& contact);
  void count_duplicates(double damping);
  template <class Visit>
  void for_each_term(const Visit& visit) const;

  std::vector<PackedRow> rows_;
  std::vector<Term> terms_;
  /// The terms by ranges of slots, so that threads share no slot and each sums in row order.
  std::vector<std::uint32_t> by_range_;
  std::vector<std::uint32_t> range_starts_;
  std::vector<double> weights_;  ///< For each term.
  std::vector<Sym3> crowding_;   ///< For each slot; zero between calls.
};

}  // namespace stiction::conjugate_residual
