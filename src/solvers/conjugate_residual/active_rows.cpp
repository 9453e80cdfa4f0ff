#include "solvers/conjugate_residual/active_rows.hpp"

#include <algorithm>
#include <cmath>

#include "exec/buckets.hpp"
#include "exec/parallel.hpp"

namespace stiction::conjugate_residual {
namespace {

constexpr std::size_t slots_in_a_range = 1024;
// Fewer are not worth waking the threads for.
constexpr std::size_t least_shared_terms = 4096;

}  // namespace

void ActiveRows::add_term(const System& system, const Entry& entry) {
  const Vec3 response = system.inverse_diagonal[entry.slot] * entry.jacobian;
  const double share = dot(entry.jacobian, response);
  if (!(share > 0)) return;
  terms_.push_back(
      {entry.slot, static_cast<std::uint32_t>(rows_.size() - 1), entry.jacobian, response});
  ++rows_.back().count;
  rows_.back().diagonal += share;
}

void ActiveRows::add_contact(const System& system, FrictionContact& contact) {
  contact.first_row = static_cast<std::uint32_t>(rows_.size());
  contact.row_count = 0;
  if (contact.mode == Mode::open) return;
  const bool sticks = contact.mode == Mode::stick;
  contact.row_count = sticks ? 3 : contact.across_compliance < infinity ? 2 : 1;
  const Vec3 velocity = contact.velocity(system.velocities);
  for (std::uint32_t row = 0; row < contact.row_count; ++row) {
    const Vec3 direction = contact.direction(row);
    rows_.push_back({.first = static_cast<std::uint32_t>(terms_.size()),
                     .residual = dot(velocity, direction),
                     .compliance = row == 1 && !sticks ? contact.across_compliance : 0});
    contact.stencil.for_each_entry(direction, [&](const Entry& entry) { add_term(system, entry); });
  }
}

void ActiveRows::gather(System& system, double damping) {
  rows_.clear();
  terms_.clear();
  for (FrictionContact& contact : system.contacts) add_contact(system, contact);
  for (BoundedRow& row : system.rows) {
    if (!row.active) continue;
    row.row = static_cast<std::uint32_t>(rows_.size());
    rows_.push_back({.first = static_cast<std::uint32_t>(terms_.size()),
                     .residual = system.velocity_of(row, row.impulse),
                     .compliance = row.compliance});
    for (const Entry& entry : system.entries_of(row)) add_term(system, entry);
  }
  crowding_.resize(system.slot_count());
  count_duplicates(damping);
  by_range_.resize(terms_.size());
  sort_into_buckets(
      terms_.size(), chunk_count(system.slot_count(), slots_in_a_range), range_starts_,
      [&](std::size_t term) { return terms_[term].slot / slots_in_a_range; },
      [&](std::size_t term, std::size_t at) { by_range_[at] = static_cast<std::uint32_t>(term); });
}

/// Z of section 3.4.1. Scale the rows to unit length under D^-1. In each slot that two rows share,
/// they count as duplicates by the product of their lengths there, times the squared cosine between
/// them. So k copies of a row count k each, and rows at right angles count nothing. Summing each
/// slot's rows first keeps the cost linear, however many contacts a body has.
void ActiveRows::count_duplicates(double damping) {
  weights_.resize(terms_.size());
  for (std::size_t index = 0; index < terms_.size(); ++index) {
    const Term& term = terms_[index];
    const PackedRow& row = rows_[term.row];
    weights_[index] =
        1 / std::sqrt(dot(term.jacobian, term.response) * (row.diagonal + row.compliance));
    const Vec3& j = term.jacobian;
    const Vec3 w = j * weights_[index];
    Sym3& sum = crowding_[term.slot];
    sum = {sum.xx + w.x * j.x, sum.yy + w.y * j.y, sum.zz + w.z * j.z,
           sum.xy + w.x * j.y, sum.xz + w.x * j.z, sum.yz + w.y * j.z};
  }
  for_each_index(rows_.size(), [&](std::size_t index) {
    PackedRow& row = rows_[index];
    double duplicates = 0;
    for (std::uint32_t at = row.first; at < row.first + row.count; ++at) {
      const Term& term = terms_[at];
      duplicates += dot(term.response, crowding_[term.slot] * term.response) * weights_[at];
    }
    const double crowded = duplicates * (row.diagonal + row.compliance);
    row.compliance += damping * row.diagonal;
    row.inverse_schur = crowded + row.compliance > 0 ? 1 / (crowded + row.compliance) : 0;
  });
  for (const Term& term : terms_) crowding_[term.slot] = {};
}

template <class Visit>
void ActiveRows::for_each_term(const Visit& visit) const {
  if (terms_.size() < least_shared_terms || thread_count() == 1) {
    for (const Term& term : terms_) visit(term);
    return;
  }
  for_each_task(range_starts_.size() - 1, [&](std::size_t range) {
    for (std::uint32_t at = range_starts_[range]; at < range_starts_[range + 1]; ++at) {
      visit(terms_[by_range_[at]]);
    }
  });
}

void ActiveRows::subtract_impulses(std::span<const double> x, Writes<Vec3> y) const {
  for_each_term([&](const Term& term) { y[term.slot] -= term.jacobian * x[term.row]; });
}

void ActiveRows::add_responses(std::span<const double> x, Writes<Vec3> y) const {
  for_each_term([&](const Term& term) { y[term.slot] += term.response * x[term.row]; });
}

}  // namespace stiction::conjugate_residual
