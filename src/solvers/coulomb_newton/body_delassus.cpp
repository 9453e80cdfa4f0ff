#include "solvers/coulomb_newton/body_delassus.hpp"

namespace stiction::newton {
namespace {

using linalg::Block;
using linalg::BlockLu;
using Jacobian = BodyDelassus::Jacobian;
using Side = Vec6 Jacobian::*;

// sum += the outer products of one side of `left` with one side of `right`.
STICTION_INLINE void add_products(Block& sum, std::span<const Jacobian> left, Side left_side,
                                  std::span<const Jacobian> right, Side right_side) {
  Block local = sum;
  for (std::size_t i = 0; i < left.size(); ++i) {
    add_outer(local, left[i].*left_side, right[i].*right_side);
  }
  sum = local;
}

}  // namespace

void BodyDelassus::analyse() {
  edges_.clear();
  for (const Link& link : links) {
    if (link.is_edge()) edges_.push_back({link.a, link.b});
  }
  for (std::size_t row = 0; row < wide_rows(); ++row) {
    const std::span<const Share> own = shares_of(row);
    for (std::size_t i = 0; i < own.size(); ++i) {
      for (std::size_t j = 0; j < i; ++j) edges_.push_back({own[i].body, own[j].body});
    }
  }
  lu_.analyse(bodies, edges_);
}

double BodyDelassus::flops() {
  analyse();
  return lu_.flops();
}

void BodyDelassus::push(std::span<const double> impulses, std::vector<Vec6>& motion) const {
  motion.assign(bodies, {});
  std::uint32_t row = 0;
  for (const Link& link : links) {
    Jacobian sum;
    for (; row < link.end_row; ++row) {
      if (impulses[row] == 0) continue;
      sum.a += rows[row].a * impulses[row];
      sum.b += rows[row].b * impulses[row];
    }
    if (link.a != Link::immovable) motion[link.a] += sum.a;
    if (link.b != Link::immovable) motion[link.b] += sum.b;
  }
  for (std::size_t wide = 0; wide < wide_rows(); ++wide) {
    for (const Share& share : shares_of(wide))
      motion[share.body] += share.entries * impulses[row + wide];
  }
}

void BodyDelassus::read_rows(std::span<double> velocities) const {
  std::uint32_t row = 0;
  for (const Link& link : links) {
    const Vec6 a = link.a != Link::immovable ? motion_[link.a] : Vec6{};
    const Vec6 b = link.b != Link::immovable ? motion_[link.b] : Vec6{};
    for (; row < link.end_row; ++row) velocities[row] = dot(rows[row].a, a) + dot(rows[row].b, b);
  }
  for (std::size_t wide = 0; wide < wide_rows(); ++wide, ++row) {
    velocities[row] = 0;
    for (const Share& share : shares_of(wide))
      velocities[row] += dot(share.entries, motion_[share.body]);
  }
}

void BodyDelassus::multiply(std::span<const double> impulses, std::span<double> velocities) {
  push(impulses, motion_);
  read_rows(velocities);
}

void BodyDelassus::add_law(const Link& link, std::size_t edge, const Law& law,
                           const double* stiffness) {
  const std::span<const Jacobian> plain(&rows[law.first], law.size());
  const std::span<Jacobian> stiff(stiff_rows_.data(), plain.size());
  for (Jacobian& row : stiff) {
    Jacobian sum;
    for (const Jacobian& column : plain) {
      sum.a += column.a * *stiffness;
      sum.b += column.b * *stiffness;
      ++stiffness;
    }
    row = sum;
  }
  if (link.a != Link::immovable) {
    add_products(lu_.diagonal(link.a), plain, &Jacobian::a, stiff, &Jacobian::a);
  }
  if (link.b != Link::immovable) {
    add_products(lu_.diagonal(link.b), plain, &Jacobian::b, stiff, &Jacobian::b);
  }
  if (!link.is_edge()) return;
  const BlockLu::EdgeBlocks blocks = lu_.edge(edge);
  const Side first = blocks.a_first ? &Jacobian::a : &Jacobian::b;
  const Side second = blocks.a_first ? &Jacobian::b : &Jacobian::a;
  add_products(blocks.upper, plain, first, stiff, second);
  add_products(blocks.lower_transposed, stiff, first, plain, second);
}

void BodyDelassus::add_wide_laws(std::size_t edge, const Stiffness& stiffness) {
  for (std::size_t row = 0; row < wide_rows(); ++row) {
    const std::span<const Share> own = shares_of(row);
    const double* const block = stiffness.block(stiffness.laws().size() - wide_rows() + row);
    for (std::size_t i = 0; i < own.size(); edge += i++) {
      if (block == nullptr) continue;
      const Vec6 stiff = own[i].entries * *block;
      add_outer(lu_.diagonal(own[i].body), stiff, own[i].entries);
      for (std::size_t j = 0; j < i; ++j) {
        const BlockLu::EdgeBlocks blocks = lu_.edge(edge + j);
        const Vec6& first = blocks.a_first ? stiff : own[j].entries;
        const Vec6& second = blocks.a_first ? own[j].entries : stiff;
        add_outer(blocks.upper, first, second);
        add_outer(blocks.lower_transposed, first, second);
      }
    }
  }
}

bool BodyDelassus::factorise(const Stiffness& stiffness) {
  analyse();
  lu_.set_identity();
  std::size_t law = 0;
  std::size_t edge = 0;
  for (const Link& link : links) {
    for (; law < link.end_law; ++law) {
      const double* const block = stiffness.block(law);
      if (block != nullptr) add_law(link, edge, stiffness.laws()[law], block);
    }
    if (link.is_edge()) ++edge;
  }
  add_wide_laws(edge, stiffness);
  return lu_.factorise();
}

// Woodbury's identity: (I + K B B^T)^-1 = I - K B (I + B^T K B)^-1 B^T.
void BodyDelassus::solve(const Stiffness& stiffness, std::span<double> impulses) {
  push(impulses, motion_);
  lu_.solve(motion_);
  row_motion_.resize(impulses.size());
  read_rows(row_motion_);
  stiffness.subtract_product(row_motion_, impulses);
}

}  // namespace stiction::newton
