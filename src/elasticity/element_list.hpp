// Turns a mesh and its material into elements.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "elasticity/kernels.hpp"
#include "linalg/cholesky.hpp"
#include "math/mat3.hpp"

namespace stiction {

/// A solid if it has tetrahedra, and otherwise cloth.
struct ElasticMesh {
  std::span<const Vec3> rest;
  std::span<const std::array<std::uint32_t, 4>> tetrahedra;
  std::span<const std::array<std::uint32_t, 3>> triangles;
  double thickness = 0;
  /// Empty, or a flag for each vertex. A triangle that is held at every corner is a clamp.
  std::span<const std::uint8_t> held;
  /// Empty, or a factor on the energy of each tetrahedron, or of each triangle of cloth.
  std::span<const double> relative_moduli;

  [[nodiscard]] double relative_modulus(std::size_t element) const {
    return relative_moduli.empty() ? 1 : relative_moduli[element];
  }
};

/// A share of entries (a, b) and (b, a) of a symmetric matrix.
struct Coupling {
  std::uint32_t a = 0;
  std::uint32_t b = 0;
  double value = 0;
};

/// Elements of one kind, one after another, and that kind's counts.
struct ElementList {
  ElementKind kind = ElementKind::solid;
  std::size_t corner_count = 0;
  std::size_t value_count = 0;
  std::size_t weight_count = 0;
  std::size_t strain_count = 0;
  std::vector<std::uint32_t> corners;
  std::vector<double> values;
  std::vector<Coupling> compliance;  ///< Bending: the folds that unit moments make.

  template <class Element>
  [[nodiscard]] static ElementList of(ElementKind kind) {
    return {kind, Element::corners, Element::values, Element::weights, Element::strains, {}, {}};
  }
  [[nodiscard]] std::size_t size() const { return corners.size() / corner_count; }
};

/// The volume of a tetrahedron or of a triangle of cloth, and its shape functions' gradients.
struct SimplexShape {
  double volume = 0;
  std::array<Vec3, 4> gradients{};
};

[[nodiscard]] SimplexShape simplex_shape(const ElasticMesh& mesh,
                                         std::span<const std::uint32_t> corners);

/// `couplings` gets the stiffness of a quadratic stand-in for the energy, the same for x, y and z.
/// Bending adds none: unless cloth is thicker than its triangles are wide, the stand-in for
/// stretching is already far stiffer.
[[nodiscard]] std::vector<ElementList> list_elements(const ElasticMesh& mesh, const ElasticLaw& law,
                                                     std::vector<Coupling>& couplings);

/// Adds the size, in J, of the terms that cancel in the energy at rest.
void add_energy_scale(const ElementList& list, const LawView& law, double& scale);

/// Refuses a cloth whose compliance is not positive.
[[nodiscard]] linalg::Cholesky<double> factor_compliance(const ElementList& hinges);

}  // namespace stiction
