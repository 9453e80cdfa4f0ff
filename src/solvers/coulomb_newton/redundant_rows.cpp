// Rows that close a loop may repeat what the others say, as where a ball joint closes a planar
// linkage. Their impulses are then free, and the solve leaves them as they are.
#include <algorithm>
#include <cmath>

#include "solvers/coulomb_newton/mechanism.hpp"

namespace stiction::newton {
namespace {

using linalg::add_row;
using linalg::row_dot;

// The share of its mobility between free bodies that a row must add to be a constraint of its own.
// Joints that are out of line by a millionth lend a redundant row the square of that.
constexpr double least_independence = 1e-8;
// Of the largest impulse: a stress that is worth another solve.
constexpr double notable_stress = 1e-4;

}  // namespace

/// Gram and Schmidt, the most independent line first. Pins the impulses of those that are left.
void Mechanism::find_redundant() {
  exact_.clear();
  for (std::uint32_t index = 0; index < laws_.size(); ++index) {
    const Law& law = laws_[index];
    if (law.low == -infinity && law.high == infinity && law.compliance == 0)
      exact_.push_back(index);
  }
  const std::size_t count = exact_.size();
  const std::size_t width = delassus_.lines.width();
  remainders_.reset(count, width);
  mixes_.reset(count, count);
  implied_.assign(count, 1);
  for (std::size_t index = 0; index < count; ++index) {
    std::copy_n(delassus_.lines[delassus_.line_of_row[laws_[exact_[index]].first]], width,
                remainders_[index]);
    mixes_[index][index] = 1;
  }
  for (;;) {
    std::size_t best = count;
    double most = least_independence;
    for (std::size_t index = 0; index < count; ++index) {
      if (implied_[index] == 0) continue;
      const double share =
          row_dot(remainders_[index], remainders_[index], width) / laws_[exact_[index]].mobility;
      if (share <= most) continue;
      most = share;
      best = index;
    }
    if (best == count) break;
    implied_[best] = 0;
    const double square = most * laws_[exact_[best]].mobility;
    for (std::size_t index = 0; index < count; ++index) {
      if (implied_[index] == 0) continue;
      const double share = row_dot(remainders_[index], remainders_[best], width) / square;
      add_row(remainders_[index], remainders_[best], -share, width);
      add_row(mixes_[index], mixes_[best], -share, mixes_.width());
    }
  }
  for (std::size_t index = 0; index < count; ++index) {
    Law& law = laws_[exact_[index]];
    if (implied_[index] != 0) law.low = law.high = impulses_[law.first];
  }
}

/// Moves to the least impulses that give the same motion, so that the two hinges of a door share
/// its weight. Tells whether it changed them.
bool Mechanism::relieve_stress(IslandRows& rows) {
  const std::size_t size = rows.impulses.size();
  const auto count = static_cast<std::size_t>(std::count(implied_.begin(), implied_.end(), 1));
  stresses_.reset(count + 1, size);
  const std::size_t width = stresses_.width();
  const auto take_out = [&](double* impulses, std::size_t found) {
    for (std::size_t index = 0; index < found; ++index) {
      const double* const stress = stresses_[index];
      add_row(impulses, stress, -row_dot(impulses, stress, width) / row_dot(stress, stress, width),
              width);
    }
  };
  std::size_t found = 0;
  for (std::size_t index = 0; index < exact_.size(); ++index) {
    if (implied_[index] == 0) continue;
    const std::span<double> stress(stresses_[found], size);
    for (std::size_t other = 0; other < exact_.size(); ++other)
      stress[sources_[laws_[exact_[other]].first]] = mixes_[index][other];
    rows.delassus.push(stress, pushes_);
    for (Vec6& push : pushes_) push = push * -1;
    tree_.react(rows.delassus, pushes_, stress);
    take_out(stress.data(), found++);
  }
  double* const relieved = stresses_[count];
  std::copy_n(rows.impulses.data(), size, relieved);
  take_out(relieved, count);
  double change = 0;
  double largest = 0;
  for (std::size_t row = 0; row < size; ++row) {
    change = std::max(change, std::abs(relieved[row] - rows.impulses[row]));
    largest = std::max(largest, std::abs(relieved[row]));
  }
  if (!(change > notable_stress * largest)) return false;
  for (std::size_t index = 0; index < exact_.size(); ++index) {
    Law& law = laws_[exact_[index]];
    impulses_[law.first] = relieved[sources_[law.first]];
    if (implied_[index] != 0) law.low = law.high = impulses_[law.first];
  }
  return true;
}

}  // namespace stiction::newton
