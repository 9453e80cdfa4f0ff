#include "solvers/coulomb_newton/reduced_delassus.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace stiction::newton {

using linalg::add_row;
using linalg::DenseRows;
using linalg::row_dot;

/// Gram and Schmidt: `lines` become an orthogonal basis, and their coordinates in it the new lines.
void ReducedDelassus::keep_span() {
  const std::size_t width = lines.width();
  scratch_.reset(line_count, line_count);
  for (std::size_t line = 0; line < line_count; ++line) {
    const double square = row_dot(lines[line], lines[line], width);
    if (!(square > 1e-24 * row_dot(scratch_[line], scratch_[line], scratch_.width()))) continue;
    const double length = scratch_[line][line] = std::sqrt(square);
    for (std::size_t later = line + 1; later < line_count; ++later) {
      const double share = row_dot(lines[later], lines[line], width) / square;
      add_row(lines[later], lines[line], -share, width);
      scratch_[later][line] = share * length;
    }
  }
  lines.reset(line_count, line_count);
  std::copy_n(scratch_[0], line_count * lines.width(), lines[0]);
}

void ReducedDelassus::compress() {
  if (lines.width() > 2 * std::size_t{line_count}) keep_span();
  ends_.clear();
  for (std::size_t line = 0; line < line_count; ++line) {
    auto end = static_cast<std::uint32_t>(lines.width());
    while (end > 0 && lines[line][end - 1] == 0 && lines[line][end - 2] == 0) end -= 2;
    ends_.push_back(end);
  }
}

void ReducedDelassus::push_freedoms(std::span<const double> impulses) {
  on_lines_.assign(line_count, 0);
  for (std::size_t row = 0; row < impulses.size(); ++row)
    on_lines_[line_of_row[row]] += impulses[row];
  motion_.assign(lines.width(), 0);
  for (std::size_t line = 0; line < line_count; ++line) {
    if (on_lines_[line] != 0) add_row(motion_.data(), lines[line], on_lines_[line], ends_[line]);
  }
}

void ReducedDelassus::read_rows(std::span<double> velocities) {
  for (std::size_t line = 0; line < line_count; ++line)
    on_lines_[line] = row_dot(lines[line], motion_.data(), ends_[line]);
  for (std::size_t row = 0; row < velocities.size(); ++row)
    velocities[row] = on_lines_[line_of_row[row]];
}

void ReducedDelassus::multiply(std::span<const double> impulses, std::span<double> velocities) {
  push_freedoms(impulses);
  read_rows(velocities);
}

void ReducedDelassus::add_law(const Law& law, const double* stiffness) {
  const std::size_t size = law.size();
  const std::size_t first = line_of_row[law.first];
  const std::size_t end = *std::max_element(&ends_[first], &ends_[first] + size);
  scratch_.reset(size, end);
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t column = 0; column < size; ++column, ++stiffness) {
      if (*stiffness != 0) add_row(scratch_[row], lines[first + column], *stiffness, end);
    }
  }
  for (std::size_t freedom = 0; freedom < end; ++freedom) {
    double* const sum = matrix_[freedom];
    const auto entry = [&](std::size_t row) { return lines[first + row][freedom]; };
    const double x = entry(0);
    const double y = entry(1);
    const double z = entry(2);
    if (x != 0 || y != 0 || z != 0) {
      const double* const a = scratch_[0];
      const double* const b = scratch_[1];
      const double* const c = scratch_[2];
      for (std::size_t at = 0; at < end; at += 2) {
        DenseRows::pair(sum + at) +=
            DenseRows::pair(a + at) * x + DenseRows::pair(b + at) * y + DenseRows::pair(c + at) * z;
      }
    }
    for (std::size_t row = 3; row < size; ++row) add_row(sum, scratch_[row], entry(row), end);
  }
}

/// LU factors without row exchanges, with the pivots inverted.
bool ReducedDelassus::eliminate() {
  const std::size_t width = matrix_.width();
  for (std::size_t pivot = 0; pivot < width; ++pivot) {
    double* const above = matrix_[pivot];
    const double inverse = 1 / above[pivot];
    if (!std::isfinite(inverse) || inverse == 0) return false;
    // Pairs start at even columns, so one may take in the pivot's, which is then overwritten.
    const std::size_t from = (pivot + 1) / 2 * 2;
    for (std::size_t row = pivot + 1; row < width; ++row) {
      double* const below = matrix_[row];
      if (below[pivot] == 0) continue;
      const double factor = below[pivot] * inverse;
      add_row(below + from, above + from, -factor, width - from);
      below[pivot] = factor;
    }
    above[pivot] = inverse;
  }
  return true;
}

bool ReducedDelassus::factorise(const Stiffness& stiffness) {
  const std::size_t width = lines.width();
  matrix_.reset(width, width);
  for (std::size_t freedom = 0; freedom < width; ++freedom) matrix_[freedom][freedom] = 1;
  on_lines_.assign(line_count, 0);
  for (std::size_t index = 0; index < stiffness.laws().size(); ++index) {
    const double* const block = stiffness.block(index);
    if (block == nullptr) continue;
    const Law& law = stiffness.laws()[index];
    if (law.size() == 1) {
      on_lines_[line_of_row[law.first]] += *block;
    } else {
      add_law(law, block);
    }
  }
  for (std::size_t line = 0; line < line_count; ++line) {
    for (std::size_t freedom = 0; on_lines_[line] != 0 && freedom < ends_[line]; ++freedom) {
      const double factor = on_lines_[line] * lines[line][freedom];
      if (factor != 0) add_row(matrix_[freedom], lines[line], factor, ends_[line]);
    }
  }
  return eliminate();
}

// Woodbury's identity, as in BodyDelassus.
void ReducedDelassus::solve(const Stiffness& stiffness, std::span<double> impulses) {
  push_freedoms(impulses);
  const std::size_t width = matrix_.width();
  for (std::size_t row = 1; row < width; ++row) {
    double sum = row_dot(matrix_[row], motion_.data(), row / 2 * 2);
    if (row % 2 != 0) sum += matrix_[row][row - 1] * motion_[row - 1];
    motion_[row] -= sum;
  }
  for (std::size_t row = width; row-- > 0;) {
    const std::size_t from = row / 2 * 2 + 2;
    double sum = row_dot(matrix_[row] + from, motion_.data() + from, width - from);
    if (row % 2 == 0) sum += matrix_[row][row + 1] * motion_[row + 1];
    motion_[row] = (motion_[row] - sum) * matrix_[row][row];
  }
  row_motion_.resize(impulses.size());
  read_rows(row_motion_);
  stiffness.subtract_product(row_motion_, impulses);
}

}  // namespace stiction::newton
