// Arranges the elements of many bodies for an ElementSet, on the host.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "elasticity/element_group.hpp"
#include "elasticity/shell_moments.hpp"
#include "elasticity/volume_patches.hpp"
#include "linalg/block_pattern.hpp"

namespace stiction {

/// A body, whose vertices are the nodes from `first_node` on.
struct ElasticPart {
  ElasticMesh mesh;
  const Material* material = nullptr;
  std::uint32_t first_node = 0;
};

struct ElementLayout {
  ElementLayout(std::span<const ElasticPart> parts, std::size_t node_count);

  std::vector<ElasticLaw> laws;
  std::array<GroupLayout, 4> groups;  ///< By kind.
  std::vector<std::uint32_t> node_of_copy;
  HingeLayout hinges;
  PatchLayout patches;
  std::vector<std::uint32_t> patched;  ///< The place of each of their tetrahedra in its group.
  std::vector<std::array<std::uint32_t, 4>> guarded;  ///< Tetrahedra whose energy has ln J.
  double energy_scale = 0;
  linalg::BlockPattern pattern{0, {}};
  /// The first batch to use a block of the matrix adds to it. Each later one adds to a spare block
  /// of its own, and this says where each spare belongs.
  std::vector<std::uint32_t> block_of_spare;

 private:
  void add(const ElasticPart& part);
  void assign_slots();
  template <class Visit>
  void for_each_link(const Visit& visit);
};

}  // namespace stiction
