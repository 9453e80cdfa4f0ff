#include "io/fclib/system.hpp"

#include <cmath>

#include "base/errors.hpp"
#include "io/fclib/mass_matrix.hpp"

namespace stiction::fclib {

using newton::BodyDelassus;
using newton::MatrixDelassus;

System::System(const MatrixProblem& problem)
    : planar_rows_(problem.dimension == 2 ? problem.contact_rows() : 0) {
  free.resize(place(problem.rows()));
  for (std::uint32_t row = 0; row < problem.rows(); ++row) free[place(row)] = problem.offset[row];
  for (const double friction : problem.friction) {
    laws.push_back({static_cast<std::uint32_t>(3 * laws.size()), 0, {{{2, friction}}}});
  }
  for (std::uint32_t row = problem.contact_rows(); row < problem.rows(); ++row) {
    laws.push_back({.first = place(row), .low = -infinity});
  }
  set_matrices(problem);

  for (newton::Law& law : laws) {
    const Mat3& block = blocks.emplace_back(diagonal_block(law));
    const bool contact = law.size() > 1;
    law.mobility = trace(block) / (contact ? problem.dimension : 1);
    const std::size_t index = blocks.size() - 1 - (contact ? 0 : problem.friction.size());
    if (!(block.x.x > 0 && block.y.y >= 0 && block.z.z >= 0)) {
      refuse(
          "the diagonal of W is not positive at {} {}: no impulse there can meet its "
          "constraint. Remove it",
          contact ? "contact" : "equality", index);
    }
    double size = law.mobility + 1 / law.mobility;
    for (std::uint32_t row = 0; row < law.size(); ++row) size += std::abs(free[law.first + row]);
    if (!(size + law.balls[0].coefficient < 1e100)) {
      refuse("the numbers at {} {} are too large or small to square. Rescale the problem",
             contact ? "contact" : "equality", index);
    }
  }
}

void System::set_matrices(const MatrixProblem& problem) {
  const auto size = static_cast<std::uint32_t>(free.size());
  const auto placed = [&](const std::vector<linalg::Triplet>& entries, bool columns_too) {
    if (planar_rows_ == 0) return linalg::SparseMatrix(size, entries);
    std::vector<linalg::Triplet> moved;
    for (const linalg::Triplet& entry : entries) {
      moved.push_back(
          {place(entry.row), columns_too ? place(entry.column) : entry.column, entry.value});
    }
    return linalg::SparseMatrix(size, moved);
  };
  if (!problem.global()) {
    delassus = MatrixDelassus(placed(problem.matrix, true));
    return;
  }
  const GlobalForm form{
      whole_mass_matrix(static_cast<std::uint32_t>(problem.force.size()), problem.matrix),
      placed(problem.jacobian, false), problem.force};
  if (std::optional<BodyDelassus> bodies = as_bodies(form, laws, free)) {
    delassus = std::move(*bodies);
  } else {
    delassus = MatrixDelassus(as_matrix(form, free));
  }
}

Mat3 System::diagonal_block(const newton::Law& law) const {
  const auto entry = [&](std::uint32_t i, std::uint32_t j) {
    if (const auto* bodies = std::get_if<BodyDelassus>(&delassus)) {
      return dot(bodies->rows[i].a, bodies->rows[j].a) + dot(bodies->rows[i].b, bodies->rows[j].b);
    }
    return std::get<MatrixDelassus>(delassus).matrix().at(i, j);
  };
  Mat3 block;
  const int size = static_cast<int>(law.size());
  for (int i = 0; i < size; ++i) {
    for (int j = 0; j < size; ++j) block[i][j] = entry(law.first + i, law.first + j);
  }
  return block;
}

newton::RowProblem System::rows() {
  return {laws, std::visit([](auto& w) -> newton::DelassusOperator* { return &w; }, delassus),
          free};
}

double System::factorisation_flops() {
  auto* const bodies = std::get_if<BodyDelassus>(&delassus);
  return bodies != nullptr ? bodies->flops() : std::get<MatrixDelassus>(delassus).flops(laws);
}

double System::sweep_flops() const {
  // The projection and the error, then reading and pushing two bodies or one row of W.
  constexpr double flops_per_row = 50;
  const auto* const matrix = std::get_if<MatrixDelassus>(&delassus);
  const auto size = static_cast<std::uint32_t>(free.size());
  return flops_per_row * size + (matrix != nullptr
                                     ? 2.0 * static_cast<double>(matrix->matrix().start(size))
                                     : 48.0 * size);
}

}  // namespace stiction::fclib
