// The lasting terms of cloth: the strain limit on each edge, the wind on each triangle, and the
// drive of each animated vertex that may give way.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "solvers/augmented_lagrangian/nodes.hpp"
#include "solvers/augmented_lagrangian/term.hpp"

namespace stiction::lagrangian {

struct ClothTerm {
  static constexpr std::uint32_t most_slots = 3;
  enum class Kind : std::uint32_t { edge, wind, drive };

  Kind kind = Kind::edge;
  std::array<std::uint32_t, most_slots> vertices{};
  Vec3 weights;       ///< Each vertex's share of the force.
  double length = 0;  ///< m: the most that an edge may have.
  double force = 0;   ///< N: the most that an edge or a drive exerts.
};

class ClothTerms {
 public:
  explicit ClothTerms(Executor& executor) : executor_(executor), list_(executor) {}

  void set(const Model& model);
  [[nodiscard]] std::size_t size() const { return host_list_.size(); }
  /// They are the terms from `first` on, and each term before them has as many slots.
  void linearise(const Nodes& nodes, std::size_t first, Terms& terms);
  /// Takes their forces off what holds each soft vertex.
  void relieve(std::span<const Dual> duals, std::span<Vec3> reactions) const;

 private:
  void add_edges(const SoftBody& cloth);
  void add_drives(const Model& model, const SoftBody& body);

  Executor& executor_;
  Buffer<ClothTerm> list_;
  std::vector<ClothTerm> host_list_;
  Vec3 wind_;
};

}  // namespace stiction::lagrangian
