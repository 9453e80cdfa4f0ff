#pragma once

namespace stiction {

/// How two materials meet.
struct ContactLaw {
  double friction = 0;
  double friction_across = 0;  ///< Across a body's friction axis. Equals `friction` if isotropic.
  double restitution = 0;
  double rolling = 0;   ///< m
  double spinning = 0;  ///< m
  double cohesion = 0;  ///< J/m^2

  /// Friction is bounded by an ellipsoid that is not a disc.
  [[nodiscard]] bool needs_ellipsoid() const { return spinning > 0 || friction_across != friction; }
  [[nodiscard]] bool resists_turning() const { return rolling > 0 || spinning > 0; }
};

}  // namespace stiction
