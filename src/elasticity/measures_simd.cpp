#include "elasticity/densities.hpp"
#include "elasticity/measures.hpp"
#include "linalg/doubles.hpp"

namespace stiction::STICTION_TARGET {
namespace {

using Matrix = Columns<Doubles>;

STICTION_INLINE Doubles von_mises(const Matrix& stress) {
  const Matrix shear = stress + Matrix::identity(-(stress.x.x + stress.y.y + stress.z.z) / 3.0);
  return square_root<Doubles>(
      1.5 * (norm_squared(shear.x) + norm_squared(shear.y) + norm_squared(shear.z)));
}

}  // namespace

void measure_block(const LawView& law, MeasuredBlock& block) {
  for (std::size_t lane = 0; lane < element_lanes; lane += width) {
    const LaneRows<Doubles> rows{&block.deformations[lane]};
    const Matrix f{rows.vector(0), rows.vector(3), rows.vector(6)};
    const Svd<Doubles> svd = decompose(f);
    const Vec3Of<Doubles> s{svd.sigma.x, svd.sigma.y,
                            law.model == MaterialModel::shell ? splat<Doubles>(1) : svd.sigma.z};
    const Vec3Of<Doubles> fibre = f * fibre_of<Doubles>(law);
    const Doubles length = safe_length(fibre);
    const Vec3Of<Doubles> slope =
        in_stretches(law, s, LaneRows<Doubles>{&block.tensions[lane]}[0]).stress;
    const Matrix kirchhoff =
        svd.u.scaled({slope.x * s.x, slope.y * s.y, slope.z * s.z}) * svd.u.transposed() +
        Matrix::outer(fibre, fibre) * (law.fibre_young * (length - 1.0) / length);
    constexpr double least_volume = 1e-3;
    const Doubles volume =
        larger(magnitude<Doubles>(s.x * s.y * s.z), splat<Doubles>(least_volume));
    const Doubles stress = von_mises(kirchhoff) / volume;
    const Doubles strain =
        larger(magnitude<Doubles>(s.x - 1.0),
               larger(magnitude<Doubles>(s.y - 1.0), magnitude<Doubles>(s.z - 1.0)));
    __builtin_memcpy(&block.stresses[lane], &stress, sizeof stress);
    __builtin_memcpy(&block.strains[lane], &strain, sizeof strain);
  }
}

}  // namespace stiction::STICTION_TARGET
