// Eliminates the locked rows of a spanning forest of joints, in time linear in the bodies. This is
// Featherstone's articulated-body recursion on rows of any form, in BodyDelassus's coordinates.
// docs/newton.md derives it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solvers/coulomb_newton/body_delassus.hpp"

namespace stiction::newton {

class JointTree {
 public:
  /// Picks the forest, from the links' bodies and counts of locked rows alone. Loops are cut at
  /// the joints that lock least.
  void plan(const BodyDelassus& rows);
  [[nodiscard]] bool holds(std::size_t link) const { return held_[link] != 0; }
  [[nodiscard]] std::uint32_t freedoms() const { return freedoms_; }
  /// The most bodies on the way from one to its root.
  [[nodiscard]] std::uint32_t depth() const { return depth_; }

  /// `free` is each row's velocity under no impulse. False if a joint's own rows are dependent.
  [[nodiscard]] bool factorise(const BodyDelassus& rows, std::span<const double> free);

  /// Adds what a push on a body does to the freedoms, which are scaled to unit mass.
  void project(std::uint32_t body, Vec6 push, double* freedoms) const;
  /// The bodies' changes of velocity under `pushes`, with the forest's rows at zero velocity.
  void move(std::span<const Vec6> pushes, std::span<Vec6> motion) const;
  /// Writes the impulses of the forest's rows that give each body its `wanted` push.
  void react(const BodyDelassus& rows, std::span<Vec6> wanted, std::span<double> impulses) const;

 private:
  using Link = BodyDelassus::Link;
  using Side = Vec6 BodyDelassus::Jacobian::*;

  /// A body moves by `transfer` times its parent's motion, plus `offset`, plus its freedoms.
  struct Node {
    std::uint32_t parent = Link::immovable;
    std::uint32_t link = 0;
    std::uint32_t locked = 0;
    std::uint32_t column = 0;  ///< Of its first freedom.
    std::uint32_t depth = 0;   ///< Zero until the forest reaches it.
  };
  struct Factors {
    linalg::Block transfer;
    linalg::Block basis;    ///< The locked rows made orthonormal, and then the freedoms.
    linalg::Block lower;    ///< Takes those rows back to the given ones. Its diagonal is inverted.
    linalg::Block inertia;  ///< Of the body and all that hangs from it.
    Vec6 offset;
    Vec6 drag;  ///< What the offset costs the parent.
  };

  std::uint32_t group_of(std::uint32_t body);
  void pick_links(const BodyDelassus& rows);
  void grow(const BodyDelassus& rows, std::uint32_t from);
  bool split_rows(const BodyDelassus& rows, std::uint32_t body, std::span<const double> free);
  void pass_to_parent(std::uint32_t body);

  std::vector<Node> nodes_;           // For each body.
  std::vector<Factors> factors_;      // For each body.
  std::vector<std::uint32_t> order_;  // Parents before children.
  std::vector<std::uint8_t> held_;    // For each link.
  std::vector<std::uint32_t> groups_;
  std::vector<std::uint32_t>
      first_end_;  // Lists of the forest's links at each body, and the world.
  std::vector<std::uint32_t> next_end_;
  std::uint32_t freedoms_ = 0;
  std::uint32_t depth_ = 0;
};

}  // namespace stiction::newton
