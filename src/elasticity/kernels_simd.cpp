#include "elasticity/cloth_elements.hpp"
#include "elasticity/kernels.hpp"
#include "elasticity/lane_moves.hpp"
#include "elasticity/simplex.hpp"
#include "linalg/doubles.hpp"

namespace stiction::STICTION_TARGET {
namespace {

constexpr std::size_t lanes = element_lanes;

STICTION_INLINE void put(double* row, const Doubles& value) {
  __builtin_memcpy(row, &value, sizeof value);
}

STICTION_INLINE void put(double* rows, const Vec3Of<Doubles>& value) {
  put(rows, value.x);
  put(rows + lanes, value.y);
  put(rows + 2 * lanes, value.z);
}

template <class Element, std::size_t... Corner>
STICTION_INLINE auto input_of(const ElementTask& task, std::size_t block, std::size_t lane,
                              std::index_sequence<Corner...> /*corners*/) {
  const std::uint32_t* corners = task.corners + block * Element::corners * lanes + lane;
  return ElementInput<Doubles, Element::corners>{
      *task.law,
      task.viscosity,
      {gather(task.positions, corners + Corner * lanes)...},
      {task.values + block * Element::values * lanes + lane},
      {task.past + block * Element::strains * lanes + lane}};
}

template <class Element>
STICTION_INLINE auto input_of(const ElementTask& task, std::size_t block, std::size_t lane) {
  return input_of<Element>(task, block, lane, std::make_index_sequence<Element::corners>());
}

template <class Element>
void measure(const ElementTask& task, bool near_past, double* rows) {
  for (std::size_t first = 0; first < task.blocks * lanes; first += width) {
    const std::size_t block = first / lanes;
    const auto in = input_of<Element>(task, block, first % lanes);
    const auto strains = Element::measure(in, near_past);
    for (std::size_t row = 0; row < Element::strains; ++row) {
      put(rows + (block * Element::strains + row) * lanes + first % lanes, strains[row]);
    }
  }
}

// Sums run over the lanes of a block in one order, whatever the width.
template <class Element>
double evaluate(const ElementTask& task, Vec3* gradient) {
  alignas(64) std::array<double, lanes> energies{};
  alignas(64) std::array<double, 3 * Element::corners * lanes> rows{};
  std::array<Vec3Of<Doubles>, Element::corners> slopes;
  for (std::size_t block = 0; block < task.blocks; ++block) {
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < lanes; lane += width) {
      const Doubles energy = Element::evaluate(input_of<Element>(task, block, lane), slopes);
      put(&energies[lane], LaneRows<Doubles>{&energies[lane]}[0] + energy);
      for (std::size_t corner = 0; corner < Element::corners; ++corner) {
        put(&rows[3 * corner * lanes + lane], slopes[corner]);
      }
    }
    const std::uint32_t* corners = task.corners + block * Element::corners * lanes;
#pragma GCC unroll 1
    for (std::size_t corner = 0; corner < Element::corners; ++corner) {
      for (std::size_t lane = 0; lane < lanes; lane += width) {
        add_lanes<3>(
            &rows[3 * corner * lanes + lane], [&](std::size_t offset) __attribute__((
                                                  always_inline)) {
              return &gradient[corners[corner * lanes + lane + offset]].x;
            });
      }
    }
  }
  double total = 0;
  for (const double energy : energies) total += energy;
  return total;
}

template <class Element>
void differentiate(const ElementTask& task, std::size_t block, bool project, double* rows) {
  std::array<Columns<Doubles>, corner_pair(Element::corners, 0)> blocks;
#pragma GCC unroll 1
  for (std::size_t lane = 0; lane < lanes; lane += width) {
    Element::differentiate(input_of<Element>(task, block, lane), project, true, blocks.data());
#pragma GCC unroll 1
    for (std::size_t pair = 0; pair < blocks.size(); ++pair) {
      put(rows + 9 * pair * lanes + lane, blocks[pair].x);
      put(rows + (9 * pair + 3) * lanes + lane, blocks[pair].y);
      put(rows + (9 * pair + 6) * lanes + lane, blocks[pair].z);
    }
  }
}

/// Writes nine rows, by rows of the block or, in the lanes of odd slots, of its transpose.
template <std::size_t... Index>
STICTION_INLINE void put_oriented(double* rows, const Columns<Doubles>& block,
                                  const std::uint32_t* slots,
                                  std::index_sequence<Index...> /*lanes*/) {
  const auto odd = Doubles{static_cast<double>(static_cast<int>(slots[Index] & 1U))...} > 0.0;
  const Columns<Doubles> by_rows = block.transposed();
  put(rows, select(odd, block.x, by_rows.x));
  put(rows + 3 * lanes, select(odd, block.y, by_rows.y));
  put(rows + 6 * lanes, select(odd, block.z, by_rows.z));
}

// Sums run over the blocks, their links and their lanes, whatever the width.
template <class Element>
void assemble(const ElementTask& task, const std::uint32_t* slots, Mat3* sums) {
  constexpr std::size_t links = corner_link(Element::corners, 0);
  alignas(64) std::array<double, 9 * links * lanes> rows{};
  std::array<Columns<Doubles>, corner_pair(Element::corners, 0)> blocks;
  for (std::size_t block = 0; block < task.blocks; ++block, slots += links * lanes) {
#pragma GCC unroll 1
    for (std::size_t lane = 0; lane < lanes; lane += width) {
      Element::differentiate(input_of<Element>(task, block, lane), true, false, blocks.data());
      for (std::size_t a = 1; a < Element::corners; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
          const std::size_t link = corner_link(a, b);
          put_oriented(&rows[9 * link * lanes + lane], blocks[corner_pair(a, b)],
                       slots + link * lanes + lane, std::make_index_sequence<width>());
        }
      }
    }
#pragma GCC unroll 1
    for (std::size_t link = 0; link < links; ++link) {
      for (std::size_t lane = 0; lane < lanes; lane += width) {
        add_lanes<9>(
            &rows[9 * link * lanes + lane], [&](std::size_t offset) __attribute__((always_inline)) {
              return &sums[slots[link * lanes + lane + offset] / 2].x.x;
            });
      }
    }
  }
}

template <class Element>
ElementKernels kernels_of() {
  return {measure<Element>, evaluate<Element>, differentiate<Element>, assemble<Element>};
}

}  // namespace

ElementKernels element_kernels(ElementKind kind) {
  if (kind == ElementKind::solid) return kernels_of<SolidElement>();
  if (kind == ElementKind::membrane) return kernels_of<MembraneElement>();
  return kind == ElementKind::bending ? kernels_of<BendingElement>() : kernels_of<SpringElement>();
}

}  // namespace stiction::STICTION_TARGET
