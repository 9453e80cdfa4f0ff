#include "dynamics/sweep/kernel.hpp"

namespace stiction::STICTION_TARGET {
namespace {

/// Algorithms 1 (Jacobi) and 2 (Gauss-Seidel).
template <class T>
struct ProxLaw {
  static constexpr bool has_patches = true;
  bool blocked;

  explicit ProxLaw(const KernelOptions& options) : blocked(options.blocked) {}

  /// The normal row's update, and what it leaves for the friction rows.
  struct NormalUpdate {
    T impulse;
    T pressure;  ///< Sizes the friction set: the new impulse, or for Jacobi the old one.
    Vec3Of<T> friction;
    Vec3Of<T> slip;
  };

  template <bool Jacobi, class Arms>
  STICTION_INLINE static NormalUpdate update_normal(const Point<T>& point, const Arms& arms) {
    const T before = dot(point.impulse, point.normal);
    const T speed = dot(point.velocity, point.normal);
    const T after = larger(before - speed * point.normal_step, T{});
    const Vec3Of<T> slip = point.velocity - point.normal * speed;
    return {after, Jacobi ? larger(before, T{}) : after, point.impulse - point.normal * before,
            Jacobi ? slip : arms.slip_after(slip, after - before)};
  }

  template <bool Jacobi, class Arms>
  [[nodiscard]] STICTION_INLINE Vec3Of<T> update(const Point<T>& point, const Arms& arms) const {
    const NormalUpdate normal = update_normal<Jacobi>(point, arms);
    return point.normal * normal.impulse +
           project_on_ball(normal.friction - normal.slip * point.tangent_step,
                           point.friction * normal.pressure);
  }

  template <bool Jacobi, class Arms>
  STICTION_INLINE Vec3Of<T> update(const Point<T>& point, const Arms& arms,
                                   Ellipsoid<T>& ellipsoid) const {
    const NormalUpdate normal = update_normal<Jacobi>(point, arms);
    const Vec3Of<T> other = cross(point.normal, ellipsoid.axis);
    const Vec3Of<T> semi_axes = ellipsoid.coefficients * normal.pressure;
    const T spin = ellipsoid.spin_impulse - ellipsoid.spin_velocity * point.tangent_step;
    const Vec3Of<T> trial = normal.friction - normal.slip * point.tangent_step;
    Vec3Of<T> friction =
        project_on_ellipsoid({dot(trial, ellipsoid.axis), dot(trial, other), spin}, semi_axes);
    if (blocked) {
      // The block's inverse stops a sticking contact at once. On a sliding one it would turn
      // friction away from the slip, so it counts only where it lands inside the ellipsoid.
      const Vec3Of<T> stop =
          normal.friction - ellipsoid.sticking_step * normal.slip * ellipsoid.gain;
      const Vec3Of<T> stuck{dot(stop, ellipsoid.axis), dot(stop, other),
                            semi_axes.z > T{} ? spin : T{}};
      const T outside = norm_squared(stuck - project_on_ellipsoid(stuck, semi_axes));
      friction = select(outside < norm_squared(stuck) * splat<T>(1e-12), stuck, friction);
    }
    ellipsoid.spin_impulse = friction.z;
    return point.normal * normal.impulse + ellipsoid.axis * friction.x + other * friction.y;
  }
};

}  // namespace

template <class Real>
Real sweep_prox(const SweepTask<Real>& task) {
  using Law = ProxLaw<Pack<Real>>;
  if (task.level == FrictionLevel::sliding) return update_blocks<Law, FrictionLevel::sliding>(task);
  if (task.level == FrictionLevel::rolling) return update_blocks<Law, FrictionLevel::rolling>(task);
  return update_blocks<Law, FrictionLevel::ellipsoid>(task);
}

template float sweep_prox(const SweepTask<float>&);
template double sweep_prox(const SweepTask<double>&);

}  // namespace stiction::STICTION_TARGET
