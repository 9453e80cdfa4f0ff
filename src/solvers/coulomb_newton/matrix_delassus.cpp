#include "solvers/coulomb_newton/matrix_delassus.hpp"

#include <algorithm>

namespace stiction::newton {

using linalg::block_size;

// Laws share a block of the factors if they would be eliminated one after the other anyway.
void MatrixDelassus::analyse(std::span<const Law> laws) {
  if (!slots_.empty()) return;
  std::vector<std::uint32_t> law_of_row;
  for (std::uint32_t index = 0; index < laws.size(); ++index) {
    law_of_row.insert(law_of_row.end(), laws[index].size(), index);
  }
  const std::vector<linalg::Edge> coupled = matrix_.edges_between(law_of_row);
  std::vector<std::uint32_t> order;
  std::vector<std::uint64_t> scratch;
  linalg::order_for_low_fill(static_cast<std::uint32_t>(laws.size()), coupled, order, scratch);

  slots_.resize(matrix_.rows());
  std::uint32_t slot = 0;
  for (std::size_t place = 0; place < order.size(); ++place) {
    const Law& law = laws[order[place]];
    const std::uint32_t room = block_size - slot % block_size;
    if (room < block_size &&
        (room < law.size() ||
         !std::binary_search(coupled.begin(), coupled.end(),
                             linalg::ordered_edge(order[place - 1], order[place])))) {
      slot += room;
    }
    for (std::uint32_t row = law.first; row < law.first + law.size(); ++row) slots_[row] = slot++;
  }
  packed_.resize((slot + block_size - 1) / block_size);

  std::vector<std::uint32_t> node_of_row;
  for (const std::uint32_t at : slots_) node_of_row.push_back(at / block_size);
  edges_ = matrix_.edges_between(node_of_row);
  lu_.analyse(static_cast<std::uint32_t>(packed_.size()), edges_);
  for (std::uint32_t row = 0; row < matrix_.rows(); ++row) {
    for (const linalg::SparseMatrix::Entry& entry : matrix_.row(row)) {
      edge_of_entry_.push_back(
          linalg::find_edge(edges_, node_of_row[row], node_of_row[entry.column]));
    }
  }
}

double MatrixDelassus::flops(std::span<const Law> laws) {
  analyse(laws);
  return lu_.flops();
}

void MatrixDelassus::multiply(std::span<const double> impulses, std::span<double> velocities) {
  for (std::uint32_t row = 0; row < matrix_.rows(); ++row) {
    velocities[row] = matrix_.row_times(row, impulses);
  }
}

bool MatrixDelassus::factorise(const Stiffness& stiffness) {
  const std::span<const Law> laws = stiffness.laws();
  analyse(laws);
  lu_.set_identity();
  for (std::size_t index = 0; index < laws.size(); ++index) {
    const double* const block = stiffness.block(index);
    if (block == nullptr) continue;
    const Law& law = laws[index];
    const std::uint32_t size = law.size();
    for (std::uint32_t inner = 0; inner < size; ++inner) {
      const std::uint32_t* edge = &edge_of_entry_[matrix_.start(law.first + inner)];
      for (const linalg::SparseMatrix::Entry& entry : matrix_.row(law.first + inner)) {
        const linalg::BlockLu::Column column =
            lu_.column(slots_[law.first], slots_[entry.column], *edge++);
        for (std::uint32_t row = 0; row < size; ++row) {
          column[row] += block[row * size + inner] * entry.value;
        }
      }
    }
  }
  return lu_.factorise();
}

void MatrixDelassus::solve(const Stiffness& /*stiffness*/, std::span<double> impulses) {
  std::fill(packed_.begin(), packed_.end(), linalg::Vec6{});
  const auto packed = [&](std::size_t row) -> double& {
    return packed_[slots_[row] / block_size][slots_[row] % block_size];
  };
  for (std::size_t row = 0; row < impulses.size(); ++row) packed(row) = impulses[row];
  lu_.solve(packed_);
  for (std::size_t row = 0; row < impulses.size(); ++row) impulses[row] = packed(row);
}

}  // namespace stiction::newton
