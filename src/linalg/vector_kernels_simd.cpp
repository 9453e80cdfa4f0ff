#include <array>

#include "linalg/four.hpp"
#include "linalg/vector_kernels.hpp"

namespace stiction::STICTION_TARGET {
namespace {

using linalg::Four;

/// Columns with the same rows below them, so that each row is fetched once for all.
template <std::size_t Width>
struct Panel {
  std::array<const double*, Width> columns{};
  const std::uint32_t* rows;
  std::size_t height;
  Four* x;
  Four* own;

  STICTION_INLINE Panel(const Substitution& task, std::size_t first)
      : rows(task.rows + task.start[first] + Width),
        height(task.start[first + 1] - task.start[first] - Width),
        x(reinterpret_cast<Four*>(task.x)),
        own(x + first) {
    for (std::size_t c = 0; c < Width; ++c) columns[c] = task.factor + task.start[first + c];
  }

  STICTION_INLINE void forward() const {
    Four known[Width];  // NOLINT(*-avoid-c-arrays): a template would drop the attributes
    for (std::size_t c = 0; c < Width; ++c) {
      known[c] = own[c];
      for (std::size_t k = 0; k < c; ++k) known[c] -= known[k] * columns[k][c - k];
      own[c] = known[c] * columns[c][0];
    }
    for (std::size_t row = 0; row < height; ++row) {
      Four sum = known[0] * columns[0][Width + row];
      for (std::size_t c = 1; c < Width; ++c) sum += known[c] * columns[c][Width - c + row];
      x[rows[row]] -= sum;
    }
  }

  STICTION_INLINE void backward() const {
    Four sums[Width];  // NOLINT(*-avoid-c-arrays): as above
    for (std::size_t c = 0; c < Width; ++c) sums[c] = own[c];
    // The nearest rows were solved last, so they are left to the end.
    for (std::size_t row = height; row-- > 0;) {
      const Four known = x[rows[row]];
      for (std::size_t c = 0; c < Width; ++c) sums[c] -= known * columns[c][Width - c + row];
    }
    for (std::size_t c = Width; c-- > 0;) {
      for (std::size_t k = c + 1; k < Width; ++k) sums[c] -= sums[k] * columns[c][k - c];
      own[c] = sums[c];
    }
  }
};

template <bool Forward, std::size_t Width = widest_panel>
STICTION_INLINE void substitute_panel(const Substitution& task, std::size_t index) {
  const std::size_t first = task.panels[index];
  if (task.panels[index + 1] - first == Width) {
    const Panel<Width> panel(task, first);
    Forward ? panel.forward() : panel.backward();
  } else if constexpr (Width > 1) {
    substitute_panel<Forward, Width - 1>(task, index);
  }
}

void substitute(const Substitution& task) {
  for (std::size_t index = 0; index < task.panel_count; ++index)
    substitute_panel<true>(task, index);
  for (std::size_t index = task.panel_count; index-- > 0;) substitute_panel<false>(task, index);
}

// Four vectors are three packs.
double inner(const Vec3* a, const Vec3* b, std::size_t count) {
  Four sums[3]{};  // NOLINT(*-avoid-c-arrays): as above
  std::size_t index = 0;
  for (; index + 4 <= count; index += 4) {
    const Four* left = reinterpret_cast<const Four*>(a + index);
    const Four* right = reinterpret_cast<const Four*>(b + index);
    for (std::size_t part = 0; part < 3; ++part) sums[part] += left[part] * right[part];
  }
  const Four sum = sums[0] + sums[1] + sums[2];
  double total = sum[0] + sum[1] + sum[2] + sum[3];
  for (; index < count; ++index) total += dot(a[index], b[index]);
  return total;
}

void inner_by_strips(const Vec3* a, const Vec3* b, std::size_t count, double* products) {
  constexpr std::size_t packs = strip_lanes / 4;
  for (std::size_t first = 0; first < count; first += strip_length) {
    const auto* left = reinterpret_cast<const double*>(a + first);
    const auto* right = reinterpret_cast<const double*>(b + first);
    const std::size_t numbers = 3 * (count - first < strip_length ? count - first : strip_length);
    Four sums[packs]{};  // NOLINT(*-avoid-c-arrays): as above
    std::size_t at = 0;
    for (; at + strip_lanes <= numbers; at += strip_lanes) {
      for (std::size_t pack = 0; pack < packs; ++pack) {
        sums[pack] += reinterpret_cast<const Four*>(left + at)[pack] *
                      reinterpret_cast<const Four*>(right + at)[pack];
      }
    }
    double total = 0;
    for (std::size_t lane = 0; lane < strip_lanes; ++lane, ++at) {
      const double sum = sums[lane / 4][lane % 4];
      total += at < numbers ? sum + left[at] * right[at] : sum;
    }
    *products++ = total;
  }
}

void combine(const Vec3* a, double scale, const Vec3* b, Vec3* result, std::size_t count) {
  std::size_t index = 0;
  for (; index + 4 <= count; index += 4) {
    const Four* left = reinterpret_cast<const Four*>(a + index);
    const Four* right = reinterpret_cast<const Four*>(b + index);
    Four* out = reinterpret_cast<Four*>(result + index);
    for (std::size_t part = 0; part < 3; ++part) out[part] = left[part] + right[part] * scale;
  }
  for (; index < count; ++index) result[index] = a[index] + b[index] * scale;
}

void multiply_blocks(const Sym3* blocks, const Vec3* x, Vec3* y, std::size_t count) {
  // A pack's fourth lane spills into the next entry, which is then overwritten.
  for (std::size_t at = 0; at + 1 < count; ++at) {
    const Four low = *reinterpret_cast<const Four*>(&blocks[at].xx);
    const Four high = *reinterpret_cast<const Four*>(&blocks[at].zz);
    *reinterpret_cast<Four*>(y + at) = __builtin_shufflevector(low, high, 0, 3, 6, 7) * x[at].x +
                                       __builtin_shufflevector(low, high, 3, 1, 7, 7) * x[at].y +
                                       __builtin_shufflevector(high, high, 2, 3, 0, 1) * x[at].z;
  }
  if (count > 0) y[count - 1] = blocks[count - 1] * x[count - 1];
}

void step_and_turn(double step, double turn, const Vec3* z, Vec3* direction, Vec3* x,
                   std::size_t count) {
  const auto* __restrict fresh = reinterpret_cast<const double*>(z);
  auto* __restrict way = reinterpret_cast<double*>(direction);
  auto* __restrict sum = reinterpret_cast<double*>(x);
  for (std::size_t at = 0; at < 3 * count; ++at) {
    sum[at] += way[at] * step;
    way[at] = fresh[at] + way[at] * turn;
  }
}

}  // namespace

VectorKernels make_vector_kernels() {
  return {substitute, inner, inner_by_strips, combine, multiply_blocks, step_and_turn};
}

}  // namespace stiction::STICTION_TARGET
