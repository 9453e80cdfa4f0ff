#include "solvers/quasi_newton/matrices.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace stiction::quasi_newton {
namespace {

bool both_free(const Objective& objective, std::uint32_t a, std::uint32_t b) {
  return objective.held[a] == 0 && objective.held[b] == 0;
}

std::uint32_t vertex_count(const Objective& objective) {
  return static_cast<std::uint32_t>(objective.masses.size());
}

linalg::CholeskyPattern coupling_pattern(const Objective& objective) {
  std::vector<linalg::Edge> edges;
  for (const auto& [a, b, stiffness] : objective.elastic.couplings()) {
    if (a != b && both_free(objective, a, b)) edges.push_back({a, b});
  }
  return {vertex_count(objective), std::move(edges)};
}

}  // namespace

ConstantMatrix::ConstantMatrix(const Objective& objective, double share)
    : factors_(coupling_pattern(objective)),
      share_(share),
      diagonal_(objective.masses.size()),
      penalties_(diagonal_.size()),
      wanted_(diagonal_.size()) {
  set_span(objective);
  // If this fails, the first step tries again and reports it.
  static_cast<void>(factors_.factorise());
}

void ConstantMatrix::set_span(const Objective& objective) {
  if (span_ == objective.span) return;
  span_ = objective.span;
  factors_.set_zero();
  for (std::size_t vertex = 0; vertex < diagonal_.size(); ++vertex) {
    diagonal_[vertex] = objective.masses[vertex] / (span_ * span_);
    penalties_[vertex] = 0;
  }
  const double scale = share_ * (1 + objective.elastic.law().damping / span_);
  for (const auto& [a, b, stiffness] : objective.elastic.couplings()) {
    if (a == b) {
      diagonal_[a] += scale * stiffness;
    } else if (both_free(objective, a, b)) {
      factors_.add(factors_.slot(a, b), scale * stiffness);
    }
  }
  for (std::uint32_t vertex = 0; vertex < diagonal_.size(); ++vertex) {
    factors_.set_diagonal(vertex, diagonal_[vertex]);
  }
  const double trace = std::accumulate(diagonal_.begin(), diagonal_.end(), 0.0);
  keeps_mass_ = trace * span_ * span_ < 1e14 * objective.total_mass;
}

bool ConstantMatrix::follow_contacts(const Objective& objective) {
  std::fill(wanted_.begin(), wanted_.end(), 0);
  for (const HalfSpace& contact : objective.contacts) {
    if (contact.pressure() > 0) wanted_[contact.vertex] = contact.stiffness;
  }
  for (std::uint32_t vertex = 0; vertex < wanted_.size(); ++vertex) {
    if (wanted_[vertex] == penalties_[vertex]) continue;
    penalties_[vertex] = wanted_[vertex];
    factors_.set_diagonal(vertex, diagonal_[vertex] + penalties_[vertex]);
  }
  return keeps_mass_ && factors_.factorise();
}

NewtonMatrix::NewtonMatrix(const Objective& objective) {
  std::vector<linalg::Edge> edges;
  objective.elastic.for_each_pair([&](std::uint32_t a, std::uint32_t b) {
    if (a != b && both_free(objective, a, b)) edges.push_back({a, b});
  });
  pattern_ = {vertex_count(objective), std::move(edges)};
}

bool NewtonMatrix::factorise(Objective& objective, std::span<const Vec3> x) {
  if (!factors_) {
    factors_.emplace(std::move(pattern_));
    objective.elastic.for_each_pair([&](std::uint32_t a, std::uint32_t b) {
      if (both_free(objective, a, b)) slots_.push_back(factors_->slot(a, b));
    });
  }
  linalg::Cholesky<Mat3>& matrix = *factors_;
  matrix.set_zero();
  for (std::uint32_t vertex = 0; vertex < x.size(); ++vertex) {
    matrix.set_diagonal(
        vertex, Mat3::identity(objective.masses[vertex] / (objective.span * objective.span)));
  }
  std::size_t index = 0;
  objective.elastic.for_each_hessian_block(
      x, true, [&](std::uint32_t a, std::uint32_t b, const Mat3& block) {
        if (both_free(objective, a, b)) matrix.add(slots_[index++], block);
      });
  for (const HalfSpace& contact : objective.contacts) {
    matrix.add(matrix.slot(contact.vertex, contact.vertex), contact.hessian(x[contact.vertex]));
  }
  return matrix.factorise();
}

}  // namespace stiction::quasi_newton
