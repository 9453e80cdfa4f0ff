// How stressed and how strained each element is, for colours.
#pragma once

#include <vector>

#include "elasticity/element_list.hpp"

namespace stiction {

struct ElementMeasures {
  /// Pa: von Mises's, of the Cauchy stress with no damping. Cloth gives that of its middle surface,
  /// and mass-spring cloth that of a shell of the same material.
  double stress = 0;
  double strain = 0;  ///< The principal stretch that is farthest from 1, less 1, without its sign.
};

/// Rows of `element_lanes` entries.
struct MeasuredBlock {
  std::array<double, 9 * element_lanes> deformations{};  ///< The gradient's, by columns.
  std::array<double, element_lanes> tensions{};          ///< Of volume patches.
  std::array<double, element_lanes> stresses{};
  std::array<double, element_lanes> strains{};
};

STICTION_DECLARE_FOR_EACH_TARGET(void measure_block(const LawView& law, MeasuredBlock& block))

/// One entry for each tetrahedron, or for each triangle of cloth.
void measure_elements(const ElasticMesh& mesh, const Material& material,
                      std::span<const Vec3> positions, std::vector<ElementMeasures>& measures);

}  // namespace stiction
