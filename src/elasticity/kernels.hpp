// Loops over blocks of elements, built once for each SIMD target.
#pragma once

#include <cstddef>
#include <cstdint>

#include "elasticity/element.hpp"
#include "exec/simd.hpp"
#include "math/mat3.hpp"

namespace stiction {

enum class ElementKind : std::uint8_t { solid, membrane, bending, spring };

/// Each array holds, block after block, rows of `element_lanes` entries.
struct ElementTask {
  const LawView* law = nullptr;
  double viscosity = 0;
  std::size_t blocks = 0;
  const std::uint32_t* corners = nullptr;  ///< Into `positions`.
  const double* values = nullptr;
  const double* past = nullptr;
  const Vec3* positions = nullptr;  ///< A loop may read one number past the last.
};

struct ElementKernels {
  /// Writes the strains as `past` is laid out. With `near_past`, angles count on from those there.
  void (*measure)(const ElementTask& task, bool near_past, double* strains);
  /// Returns the energy, and adds its gradient.
  double (*evaluate)(const ElementTask& task, Vec3* gradient);
  /// Writes nine rows, by columns of the matrix, for each pair of corners of one block.
  void (*differentiate)(const ElementTask& task, std::size_t block, bool project, double* rows);
  /// Adds the projected Hessian's blocks between different corners. `slots` has a row for each
  /// `corner_link`: twice the index into `sums`, plus one if the block is kept transposed.
  void (*assemble)(const ElementTask& task, const std::uint32_t* slots, Mat3* sums);
};

STICTION_DECLARE_FOR_EACH_TARGET(ElementKernels element_kernels(ElementKind kind))

}  // namespace stiction
