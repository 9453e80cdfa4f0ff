#include "dynamics/sweep/kernel.hpp"
#include "solvers/cone/cone.hpp"

namespace stiction::STICTION_TARGET {
namespace {

/// Equations 28 and 29. De Saxce's term makes the fixed points exact Coulomb solutions; without
/// it a sliding body lifts off by its friction times its slip.
template <class T>
struct ConeLaw {
  static constexpr bool has_patches = false;
  T blend;
  T de_saxce;
  T cap_share;  ///< Over the gain, by which both step sizes come multiplied.

  explicit ConeLaw(const KernelOptions& options)
      : blend(splat<T>(options.blend)),
        de_saxce(splat<T>(options.exact ? 1 : 0)),
        cap_share(splat<T>(share_of_cap(options.gain) / options.gain)) {}

  template <bool Jacobi, class Arms>
  [[nodiscard]] STICTION_INLINE Vec3Of<T> update(const Point<T>& point,
                                                 const Arms& /*arms*/) const {
    const T slip = square_root(norm_squared(tangential(point.velocity, point.normal)));
    const Vec3Of<T> velocity = point.velocity + point.normal * (de_saxce * point.friction * slip);
    const T step = smaller(point.normal_step, point.tangent_step * cap_share);
    const Vec3Of<T> projected =
        project_on_cone(point.impulse - velocity * step, point.normal, point.friction);
    return projected * blend + point.impulse * (splat<T>(1) - blend);
  }
};

}  // namespace

template <class Real>
Real sweep_cone(const SweepTask<Real>& task) {
  using Law = ConeLaw<Pack<Real>>;
  return task.level == FrictionLevel::sliding ? update_blocks<Law, FrictionLevel::sliding>(task)
                                              : update_blocks<Law, FrictionLevel::rolling>(task);
}

template float sweep_cone(const SweepTask<float>&);
template double sweep_cone(const SweepTask<double>&);

}  // namespace stiction::STICTION_TARGET
