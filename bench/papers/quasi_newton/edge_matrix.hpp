// A symmetric matrix over a body's edges, and conjugate gradients with Jacobi's preconditioner.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "linalg/sparse_matrix.hpp"
#include "linalg/vector_kernels.hpp"
#include "solvers/quasi_newton/objective.hpp"

namespace stiction::paper {

/// Entries are numbers or 3 x 3 blocks. Held vertices are coupled to nothing.
template <class Entry>
class EdgeMatrix {
 public:
  explicit EdgeMatrix(const quasi_newton::Objective& objective)
      : objective_(objective),
        diagonal_(objective.masses.size()),
        residual_(diagonal_.size()),
        scaled_(diagonal_.size()),
        direction_(diagonal_.size()),
        product_(diagonal_.size()) {
    objective.elastic.for_each_pair([&](std::uint32_t a, std::uint32_t b) {
      if (couples(a, b)) edges_.push_back(linalg::ordered_edge(a, b));
    });
    std::sort(edges_.begin(), edges_.end());
    edges_.erase(std::unique(edges_.begin(), edges_.end()), edges_.end());
    entries_.resize(edges_.size());
  }

  /// Leaves M/h^2. After each reset, `add` must name the same pairs in the same order.
  void reset(const Entry& unit) {
    std::fill(entries_.begin(), entries_.end(), Entry{});
    for (std::size_t vertex = 0; vertex < diagonal_.size(); ++vertex) {
      diagonal_[vertex] = unit * (objective_.masses[vertex] / (objective_.span * objective_.span));
    }
    added_ = 0;
  }

  void add(std::uint32_t a, std::uint32_t b, const Entry& entry) {
    if (a == b) diagonal_[a] += entry;
    if (!couples(a, b)) return;
    if (added_ == slots_.size()) slots_.push_back(linalg::find_edge(edges_, a, b));
    entries_[slots_[added_++]] += a < b ? entry : flipped(entry);
  }

  /// It stops early at a direction of negative curvature, as Gast et al. do.
  void solve(std::span<Vec3> x, int iterations) {
    residual_.assign(x.begin(), x.end());
    std::fill(x.begin(), x.end(), Vec3{});
    double last = 0;
    for (int iteration = 0; iteration < iterations; ++iteration) {
      for (std::size_t vertex = 0; vertex < x.size(); ++vertex) {
        scaled_[vertex] = divided(residual_[vertex], diagonal_[vertex]);
      }
      const double size = linalg::inner(residual_, scaled_);
      linalg::combine(scaled_, iteration > 0 ? size / last : 0, direction_, direction_);
      last = size;
      multiply();
      const double curvature = linalg::inner(direction_, product_);
      if (!(curvature > 0)) {
        if (iteration == 0) std::copy(scaled_.begin(), scaled_.end(), x.begin());
        return;
      }
      linalg::combine(x, size / curvature, direction_, x);
      linalg::combine(residual_, -size / curvature, product_, residual_);
    }
  }

 private:
  static double flipped(double entry) { return entry; }
  static Mat3 flipped(const Mat3& entry) { return transposed(entry); }
  static Vec3 divided(const Vec3& v, double entry) { return v / entry; }
  static Vec3 divided(const Vec3& v, const Mat3& entry) {
    return {v.x / std::abs(entry.x.x), v.y / std::abs(entry.y.y), v.z / std::abs(entry.z.z)};
  }

  [[nodiscard]] bool couples(std::uint32_t a, std::uint32_t b) const {
    return a != b && objective_.held[a] == 0 && objective_.held[b] == 0;
  }

  void multiply() {
    for (std::size_t vertex = 0; vertex < diagonal_.size(); ++vertex) {
      product_[vertex] = diagonal_[vertex] * direction_[vertex];
    }
    for (std::size_t index = 0; index < edges_.size(); ++index) {
      const auto [a, b] = edges_[index];
      product_[a] += entries_[index] * direction_[b];
      product_[b] += flipped(entries_[index]) * direction_[a];
    }
  }

  const quasi_newton::Objective& objective_;
  std::vector<linalg::Edge> edges_;
  std::vector<Entry> entries_;
  std::vector<Entry> diagonal_;
  std::vector<std::uint32_t> slots_;
  std::size_t added_ = 0;
  std::vector<Vec3> residual_;
  std::vector<Vec3> scaled_;
  std::vector<Vec3> direction_;
  std::vector<Vec3> product_;
};

}  // namespace stiction::paper
