#include "io/fclib/mass_matrix.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"

namespace stiction::fclib {
namespace {

using linalg::Block;
using linalg::block_size;
using linalg::SparseMatrix;
using linalg::Triplet;
using linalg::Vec6;
using newton::BodyDelassus;
using Link = BodyDelassus::Link;

constexpr std::size_t most_matrix_entries = 100'000'000;

std::uint32_t block_of(std::uint32_t freedom) { return freedom / block_size; }

[[noreturn]] void refuse_mass(std::size_t row) {
  refuse("M is not positive definite at row {}. Give every freedom a mass", row);
}

bool is_block_diagonal_and_symmetric(const SparseMatrix& mass) {
  for (std::uint32_t row = 0; row < mass.rows(); ++row) {
    for (const SparseMatrix::Entry& entry : mass.row(row)) {
      if (entry.column == row) continue;
      const double skew = std::abs(entry.value - mass.at(entry.column, row));
      const double size = std::sqrt(mass.at(row, row) * mass.at(entry.column, entry.column));
      if (block_of(entry.column) != block_of(row) || skew > 1e-14 * size) return false;
    }
  }
  return true;
}

/// One block of the mass matrix, as its Cholesky factor L.
class Body {
 public:
  Body(const GlobalForm& form, std::uint32_t block) {
    Vec6 force;
    for (std::uint32_t i = 0; i < block_size; ++i) {
      const std::uint32_t row = block * block_size + i;
      root_[i][i] = 1;
      if (row >= form.mass.rows()) continue;
      force[i] = form.force[row];
      Vec6 entries;
      for (const auto& entry : form.mass.row(row)) entries[entry.column % block_size] = entry.value;
      const Vec6 known = whitened(entries, i);
      const double pivot = entries[i] - dot(known, known);
      if (!(pivot > 0)) refuse_mass(row);
      root_[i] = known;
      root_[i][i] = std::sqrt(pivot);
    }
    free = whitened(force);
  }

  /// The first `size` entries of L^-1 x.
  [[nodiscard]] Vec6 whitened(const Vec6& x, std::size_t size = block_size) const {
    Vec6 result;
    for (std::size_t i = 0; i < size; ++i) {
      double rest = x[i];
      for (std::size_t k = 0; k < i; ++k) rest -= root_[i][k] * result[k];
      result[i] = rest / root_[i][i];
    }
    return result;
  }

  Vec6 free;  ///< The velocity without impulses, times the transpose of L.

 private:
  Block root_{};
};

// One link for each law, between the blocks of the mass matrix that it touches.
std::optional<std::vector<Link>> find_links(const SparseMatrix& jacobian,
                                            std::span<const newton::Law> laws) {
  std::vector<Link> links;
  for (const newton::Law& law : laws) {
    Link link{.end_law = static_cast<std::uint32_t>(links.size() + 1),
              .end_row = law.first + law.size()};
    for (std::uint32_t row = law.first; row < link.end_row; ++row) {
      for (const SparseMatrix::Entry& entry : jacobian.row(row)) {
        const std::uint32_t block = block_of(entry.column);
        if (block == link.a || block == link.b) continue;
        if (link.is_edge()) return std::nullopt;
        (link.a == Link::immovable ? link.a : link.b) = block;
      }
    }
    links.push_back(link);
  }
  return links;
}

linalg::BlockLu factorise(const SparseMatrix& mass) {
  std::vector<std::uint32_t> blocks;
  for (std::uint32_t row = 0; row < mass.rows(); ++row) blocks.push_back(block_of(row));
  const std::vector<linalg::Edge> edges = mass.edges_between(blocks);
  linalg::BlockLu lu;
  lu.analyse(blocks.back() + 1, edges);
  lu.set_identity();
  for (std::uint32_t row = 0; row < mass.rows(); ++row) {
    for (const SparseMatrix::Entry& entry : mass.row(row)) {
      const std::uint32_t edge = linalg::find_edge(edges, blocks[row], blocks[entry.column]);
      lu.column(row, entry.column, edge)[0] = entry.value;
    }
  }
  if (!lu.factorise()) refuse("M is singular. Give every freedom a mass");
  return lu;
}

}  // namespace

SparseMatrix whole_mass_matrix(std::uint32_t size, std::span<const Triplet> entries) {
  bool above = false;
  bool below = false;
  for (const Triplet& entry : entries) {
    above = above || (entry.row < entry.column && entry.value != 0);
    below = below || (entry.row > entry.column && entry.value != 0);
  }
  std::vector<Triplet> mirrored;
  if (above != below) {
    mirrored.assign(entries.begin(), entries.end());
    for (const Triplet& entry : entries) {
      if (entry.row != entry.column) mirrored.push_back({entry.column, entry.row, entry.value});
    }
  }
  SparseMatrix mass(size, above != below ? mirrored : entries);
  for (std::uint32_t row = 0; row < size; ++row) {
    if (!(mass.at(row, row) > 0)) refuse_mass(row);
  }
  return mass;
}

std::optional<BodyDelassus> as_bodies(const GlobalForm& form, std::span<const newton::Law> laws,
                                      std::span<double> free) {
  std::optional<std::vector<Link>> links = find_links(form.jacobian, laws);
  if (!links || !is_block_diagonal_and_symmetric(form.mass)) return std::nullopt;
  BodyDelassus result;
  result.rows.reserve(free.size());
  // Only the bodies that something touches become nodes.
  std::vector<std::uint32_t> nodes(block_of(form.mass.rows() - 1) + 1, Link::immovable);
  std::vector<Body> bodies;
  const auto add_side = [&](std::uint32_t block, std::uint32_t row) {
    if (block == Link::immovable) return Vec6{};
    if (nodes[block] == Link::immovable) {
      nodes[block] = result.bodies++;
      bodies.emplace_back(form, block);
    }
    Vec6 side;
    for (const SparseMatrix::Entry& entry : form.jacobian.row(row)) {
      if (block_of(entry.column) == block) side[entry.column % block_size] = entry.value;
    }
    side = bodies[nodes[block]].whitened(side);
    free[row] += dot(side, bodies[nodes[block]].free);
    return side;
  };
  std::uint32_t row = 0;
  for (Link& link : *links) {
    for (; row < link.end_row; ++row) {
      result.rows.push_back({add_side(link.a, row), add_side(link.b, row)});
    }
    if (link.a != Link::immovable) link.a = nodes[link.a];
    if (link.b != Link::immovable) link.b = nodes[link.b];
  }
  result.links = std::move(*links);
  return result;
}

SparseMatrix as_matrix(const GlobalForm& form, std::span<double> free) {
  const linalg::BlockLu lu = factorise(form.mass);
  const std::uint32_t rows = form.jacobian.rows();
  std::vector<Vec6> motion(block_of(form.mass.rows() - 1) + 1);
  const auto at = [&](std::uint32_t freedom) -> double& {
    return motion[block_of(freedom)][freedom % block_size];
  };
  const auto velocity = [&](std::uint32_t row) {
    double sum = 0;
    for (const auto& entry : form.jacobian.row(row)) sum += entry.value * at(entry.column);
    return sum;
  };
  for (std::uint32_t i = 0; i < form.mass.rows(); ++i) at(i) = form.force[i];
  lu.solve(motion);
  for (std::uint32_t row = 0; row < rows; ++row) free[row] += velocity(row);

  std::vector<Triplet> entries;
  for (std::uint32_t column = 0; column < rows; ++column) {
    std::fill(motion.begin(), motion.end(), Vec6{});
    for (const auto& entry : form.jacobian.row(column)) at(entry.column) = entry.value;
    lu.solve(motion);
    for (std::uint32_t row = 0; row < rows; ++row) {
      if (const double value = velocity(row); value != 0) entries.push_back({row, column, value});
    }
    if (entries.size() > most_matrix_entries) {
      refuse("M is not that of rigid bodies, and W would have over {} entries. Use fewer contacts",
             most_matrix_entries);
    }
  }
  return {rows, entries};
}

}  // namespace stiction::fclib
