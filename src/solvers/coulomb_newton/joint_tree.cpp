#include "solvers/coulomb_newton/joint_tree.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stiction::newton {
namespace {

using linalg::Block;
using linalg::block_size;
using Jacobian = BodyDelassus::Jacobian;

constexpr std::uint32_t none = BodyDelassus::Link::immovable;

Block unit_block() {
  Block unit;
  for (std::size_t axis = 0; axis < block_size; ++axis) unit[axis][axis] = 1;
  return unit;
}

/// Extends `count` orthonormal rows by the axis that they cover least.
Vec6 next_direction(const Block& basis, std::size_t count) {
  std::size_t best = 0;
  double least = infinity;
  for (std::size_t axis = 0; axis < block_size; ++axis) {
    double covered = 0;
    for (std::size_t row = 0; row < count; ++row) covered += basis[row][axis] * basis[row][axis];
    if (covered < least) {
      least = covered;
      best = axis;
    }
  }
  Vec6 direction;
  direction[best] = 1;
  for (std::size_t row = 0; row < count; ++row) direction -= basis[row] * basis[row][best];
  return direction * (1 / std::sqrt(1 - least));
}

}  // namespace

/// The world is the last group.
std::uint32_t JointTree::group_of(std::uint32_t body) {
  body = std::min(body, static_cast<std::uint32_t>(nodes_.size()));
  while (groups_[body] != body) body = groups_[body] = groups_[groups_[body]];
  return body;
}

void JointTree::pick_links(const BodyDelassus& rows) {
  groups_.resize(rows.bodies + 1);
  std::iota(groups_.begin(), groups_.end(), 0);
  held_.assign(rows.links.size(), 0);
  first_end_.assign(rows.bodies + 1, none);
  next_end_.resize(2 * rows.links.size());
  for (std::uint32_t locked = block_size; locked > 0; --locked) {
    for (std::uint32_t index = 0; index < rows.links.size(); ++index) {
      const Link& link = rows.links[index];
      if (link.locked != locked || group_of(link.a) == group_of(link.b)) continue;
      groups_[group_of(link.a)] = group_of(link.b);
      held_[index] = 1;
      std::uint32_t end = 2 * index;
      for (const std::uint32_t body : {link.a, link.b}) {
        std::uint32_t& first = first_end_[std::min(body, rows.bodies)];
        next_end_[end] = first;
        first = end++;
      }
    }
  }
}

/// Breadth first, from a body or from the world.
void JointTree::grow(const BodyDelassus& rows, std::uint32_t from) {
  const auto add = [&](std::uint32_t body, std::uint32_t parent, std::uint32_t link,
                       std::uint32_t locked) {
    nodes_[body] = {parent, link, locked, freedoms_, parent == none ? 1 : nodes_[parent].depth + 1};
    freedoms_ += block_size - locked;
    depth_ = std::max(depth_, nodes_[body].depth);
    order_.push_back(body);
  };
  const auto add_children = [&](std::uint32_t parent) {
    for (std::uint32_t end = first_end_[std::min(parent, rows.bodies)]; end != none;
         end = next_end_[end]) {
      const Link& link = rows.links[end / 2];
      const std::uint32_t other = end % 2 == 0 ? link.b : link.a;
      if (other != none && nodes_[other].depth == 0) add(other, parent, end / 2, link.locked);
    }
  };
  std::size_t next = order_.size();
  if (from == none) {
    add_children(none);
  } else {
    add(from, none, 0, 0);
  }
  while (next < order_.size()) add_children(order_[next++]);
}

void JointTree::plan(const BodyDelassus& rows) {
  nodes_.assign(rows.bodies, {});
  order_.clear();
  freedoms_ = depth_ = 0;
  pick_links(rows);
  grow(rows, none);
  for (std::uint32_t body = 0; body < rows.bodies; ++body) {
    if (nodes_[body].depth == 0) grow(rows, body);
  }
}

/// Gives the least motion that obeys the joint, and the directions that it leaves free.
bool JointTree::split_rows(const BodyDelassus& rows, std::uint32_t body,
                           std::span<const double> free) {
  const Node& node = nodes_[body];
  Factors& factors = factors_[body];
  factors.transfer = {};
  factors.offset = {};
  if (node.locked == 0) {
    factors.basis = unit_block();
    return true;
  }
  const std::uint32_t first = rows.first_row(node.link);
  const bool is_a = rows.links[node.link].a == body;
  Block on_parent;
  std::array<double, block_size> speeds{};
  for (std::uint32_t row = 0; row < node.locked; ++row) {
    const Jacobian& given = rows.rows[first + row];
    Vec6 own = is_a ? given.a : given.b;
    Vec6 other = is_a ? given.b : given.a;
    double speed = free[first + row];
    const double before = dot(own, own);
    for (std::uint32_t done = 0; done < row; ++done) {
      const double share = factors.lower[row][done] = dot(own, factors.basis[done]);
      own -= factors.basis[done] * share;
      other -= on_parent[done] * share;
      speed -= speeds[done] * share;
    }
    const double square = dot(own, own);
    if (!(square > 1e-14 * before)) return false;
    const double scale = factors.lower[row][row] = 1 / std::sqrt(square);
    factors.basis[row] = own * scale;
    on_parent[row] = other * scale;
    speeds[row] = speed * scale;
    add_outer(factors.transfer, own * -scale, on_parent[row]);
    factors.offset -= factors.basis[row] * speeds[row];
  }
  for (std::size_t row = node.locked; row < block_size; ++row)
    factors.basis[row] = next_direction(factors.basis, row);
  return true;
}

/// Lets the freedoms yield as the inertia has them, and adds what is left of it to the parent's.
void JointTree::pass_to_parent(std::uint32_t body) {
  const Node& node = nodes_[body];
  Factors& factors = factors_[body];
  for (std::size_t row = node.locked; row < block_size; ++row) {
    Vec6 momentum = transposed_times(factors.inertia, factors.basis[row]);
    const double scale = 1 / std::sqrt(dot(momentum, factors.basis[row]));
    const Vec6 freedom = factors.basis[row] = factors.basis[row] * scale;
    momentum = momentum * -scale;
    for (std::size_t later = row + 1; later < block_size; ++later)
      factors.basis[later] += freedom * dot(momentum, factors.basis[later]);
    factors.offset += freedom * dot(momentum, factors.offset);
    if (node.parent != none)
      add_outer(factors.transfer, freedom, transposed_times(factors.transfer, momentum));
  }
  if (node.parent == none) return;
  Block sum = factors_[node.parent].inertia;
  factors.drag = {};
  for (std::size_t row = 0; row < block_size; ++row) {
    const Vec6 momentum = transposed_times(factors.transfer, factors.inertia[row]);
    add_outer(sum, factors.transfer[row], momentum);
    factors.drag += momentum * factors.offset[row];
  }
  factors_[node.parent].inertia = sum;
}

bool JointTree::factorise(const BodyDelassus& rows, std::span<const double> free) {
  factors_.resize(nodes_.size());
  const Block unit = unit_block();
  for (const std::uint32_t body : order_) {
    factors_[body].inertia = unit;
    if (!split_rows(rows, body, free)) return false;
  }
  for (std::size_t place = order_.size(); place-- > 0;) pass_to_parent(order_[place]);
  return true;
}

void JointTree::project(std::uint32_t body, Vec6 push, double* freedoms) const {
  while (body != none) {
    const Node& node = nodes_[body];
    const Factors& factors = factors_[body];
    double* entry = freedoms + node.column;
    for (std::size_t row = node.locked; row < block_size; ++row)
      *entry++ += dot(factors.basis[row], push);
    body = node.parent;
    if (body != none) push = transposed_times(factors.transfer, push);
  }
}

void JointTree::move(std::span<const Vec6> pushes, std::span<Vec6> motion) const {
  // On the way in, `motion` holds the push on each body and all that hangs from it.
  std::copy(pushes.begin(), pushes.end(), motion.begin());
  for (std::size_t place = order_.size(); place-- > 0;) {
    const std::uint32_t body = order_[place];
    if (nodes_[body].parent == none) continue;
    motion[nodes_[body].parent] +=
        transposed_times(factors_[body].transfer, motion[body]) - factors_[body].drag;
  }
  for (const std::uint32_t body : order_) {
    const Node& node = nodes_[body];
    const Factors& factors = factors_[body];
    Vec6 sum = factors.offset;
    for (std::size_t row = node.locked; row < block_size; ++row)
      sum += factors.basis[row] * dot(factors.basis[row], motion[body]);
    if (node.parent != none) sum += times(factors.transfer, motion[node.parent]);
    motion[body] = sum;
  }
}

void JointTree::react(const BodyDelassus& rows, std::span<Vec6> wanted,
                      std::span<double> impulses) const {
  for (std::size_t place = order_.size(); place-- > 0;) {
    const std::uint32_t body = order_[place];
    const Node& node = nodes_[body];
    if (node.locked == 0) continue;
    const Factors& factors = factors_[body];
    const std::uint32_t first = rows.first_row(node.link);
    const Side on_parent = rows.links[node.link].a == body ? &Jacobian::b : &Jacobian::a;
    for (std::uint32_t row = node.locked; row-- > 0;) {
      double impulse = dot(factors.basis[row], wanted[body]);
      for (std::uint32_t later = row + 1; later < node.locked; ++later)
        impulse -= factors.lower[later][row] * impulses[first + later];
      impulses[first + row] = impulse *= factors.lower[row][row];
      if (node.parent != none) wanted[node.parent] -= rows.rows[first + row].*on_parent * impulse;
    }
  }
}

}  // namespace stiction::newton
