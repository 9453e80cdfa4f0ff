// Loops over long vectors of Vec3, built once for each SIMD target.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "exec/simd.hpp"
#include "math/mat3.hpp"

namespace stiction {

constexpr std::uint32_t widest_panel = 4;

struct alignas(32) PaddedVec3 {
  Vec3 value;
  double padding = 0;
};

/// Factors L D L^T by columns, each of which starts with the inverse of its pivot.
struct Substitution {
  std::size_t panel_count = 0;
  const std::uint32_t* panels = nullptr;
  const std::size_t* start = nullptr;
  const std::uint32_t* rows = nullptr;
  const double* factor = nullptr;
  PaddedVec3* x = nullptr;
};

/// An order for inner products that suits a core and a GPU alike. Vectors are cut into strips, and
/// the numbers of a strip are dealt to lanes. Each lane sums its own, and then the lanes are
/// summed.
constexpr std::size_t strip_length = 128;
constexpr std::size_t strip_lanes = 16;
/// The entries of a vector that one thread takes at a time.
constexpr std::size_t vector_grain = 64 * strip_length;

struct VectorKernels {
  void (*substitute)(const Substitution& task);
  double (*inner)(const Vec3* a, const Vec3* b, std::size_t count);
  /// Writes the inner product of each strip.
  void (*inner_by_strips)(const Vec3* a, const Vec3* b, std::size_t count, double* products);
  void (*combine)(const Vec3* a, double scale, const Vec3* b, Vec3* result, std::size_t count);
  void (*multiply_blocks)(const Sym3* blocks, const Vec3* x, Vec3* y, std::size_t count);
  /// Adds step * direction to x, and then makes the direction z + turn * direction.
  void (*step_and_turn)(double step, double turn, const Vec3* z, Vec3* direction, Vec3* x,
                        std::size_t count);
};

STICTION_DECLARE_FOR_EACH_TARGET(VectorKernels make_vector_kernels())

namespace linalg {

inline const VectorKernels& vector_kernels() {
  static const VectorKernels kernels =
      STICTION_FOR_TARGET(chosen_simd_target(), make_vector_kernels)();
  return kernels;
}

[[nodiscard]] inline double inner(std::span<const Vec3> a, std::span<const Vec3> b) {
  return vector_kernels().inner(a.data(), b.data(), a.size());
}

/// result = a + scale * b. The result may be either of them.
inline void combine(std::span<const Vec3> a, double scale, std::span<const Vec3> b,
                    std::span<Vec3> result) {
  vector_kernels().combine(a.data(), scale, b.data(), result.data(), a.size());
}

}  // namespace linalg
}  // namespace stiction
