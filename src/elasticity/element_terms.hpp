// Kernels with one index for each element, for back ends other than the host's.
#pragma once

#include "elasticity/element_group.hpp"

namespace stiction {

struct GroupView {
  ElementScene scene;
  Reads<BatchPlace> batches;
  Reads<std::uint32_t> batch_of_block;
  Reads<std::uint32_t> corners;
  Reads<double> values;
  Reads<double> past;

  template <class Element>
  [[nodiscard]] STICTION_INLINE ElementInput<double, Element::corners> input(
      std::size_t index) const {
    const BatchPlace batch = batches[batch_of_block[index / element_lanes]];
    const LawView& law = scene.laws[batch.law];
    std::array<Vec3, Element::corners> x;
    for (std::size_t corner = 0; corner < Element::corners; ++corner) {
      x[corner] =
          scene.copies[batch.first_copy + corners[lane_entry(index, Element::corners, corner)]];
    }
    return {law,
            law.damping / scene.span,
            x,
            {&values[lane_entry(index, Element::values, 0)]},
            {&past[lane_entry(index, Element::strains, 0)]}};
  }
};

template <class Element>
struct StrainTerms {
  GroupView group;
  bool near_past;
  Writes<double> strains;

  STICTION_INLINE void operator()(std::size_t index) const {
    const auto measured = Element::measure(group.input<Element>(index), near_past);
    for (std::size_t row = 0; row < Element::strains; ++row) {
      strains[lane_entry(index, Element::strains, row)] = measured[row];
    }
  }
};

template <class Element>
struct GradientTerms {
  GroupView group;
  Writes<double> energies;
  Writes<Vec3> terms;

  STICTION_INLINE void operator()(std::size_t index) const {
    std::array<Vec3, Element::corners> slopes;
    energies[index] = Element::evaluate(group.input<Element>(index), slopes);
    for (std::size_t corner = 0; corner < Element::corners; ++corner) {
      terms[lane_entry(index, Element::corners, corner)] = slopes[corner];
    }
  }
};

template <class Element>
struct HessianTerms {
  GroupView group;
  Reads<std::uint32_t> slots;
  Writes<Mat3> terms;

  STICTION_INLINE void operator()(std::size_t index) const {
    std::array<Columns<double>, corner_pair(Element::corners, 0)> blocks;
    Element::differentiate(group.input<Element>(index), true, false, blocks.data());
    for (std::size_t a = 1; a < Element::corners; ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        const std::size_t at =
            lane_entry(index, corner_link(Element::corners, 0), corner_link(a, b));
        const Columns<double>& block = blocks[corner_pair(a, b)];
        const Mat3 columns{block.x, block.y, block.z};
        terms[at] = slots[at] % 2 == 1 ? columns : transposed(columns);
      }
    }
  }
};

}  // namespace stiction
