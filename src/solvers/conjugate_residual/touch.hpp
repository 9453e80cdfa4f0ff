// The geometry of one contact: a pair of features, and the gap that it is to keep.
#pragma once

#include <array>
#include <cstdint>

#include "collision/features/proximity.hpp"
#include "collision/features/surface_view.hpp"

namespace stiction::conjugate_residual {

/// A gap is a distance less the radii of any spheres and capsules. All lengths are in m.
struct Touch {
  Touch() = default;
  /// Its aim is the gap that it had at `start`, raised by `push` if a side deforms, and kept
  /// between floor and target.
  Touch(const SurfaceView& surface, FeaturePair features, Reads<Vec3> start, double push);

  FeaturePair pair;
  std::array<std::uint32_t, 4> corners{};
  double radii = 0;
  double target = 0;     ///< The gap at rest: half the offset, or the cloth's thickness.
  double aim = 0;        ///< The gap at the end of this step, if the contact is closed.
  double tolerance = 0;  ///< How far below its aim it may end.
  Proximity line;        ///< What its rows were made from.

  /// What the last look found: at the impact if the pair blocks, and else at the trial positions.
  Proximity seen;
  double time = 0;  ///< As a FeatureHit's.
  int blocked_rounds = 0;

  [[nodiscard]] bool blocks() const { return time < 1; }
  [[nodiscard]] double gap() const { return seen.distance - radii; }
  [[nodiscard]] bool is_violated() const { return blocks() || gap() < aim - tolerance; }
  /// The gap at these positions, by the weights and the normal of `line`.
  [[nodiscard]] double linear_gap(Reads<Vec3> positions) const;
  /// Sets `seen`, given `time`.
  void look(Reads<Vec3> safe, Reads<Vec3> trial);
  /// Moves `line` part of the way to `seen` (equation 21).
  void blend();

 private:
  std::array<double, 4> last_way_{};  ///< From the weights of `line` to those of `seen`.
  double last_share_ = 1;
};

/// The gap at rest between features with these vertices.
[[nodiscard]] double target_gap(const SurfaceVertex& a, const SurfaceVertex& b);

/// What a distance has that is no part of the gap.
[[nodiscard]] inline double solid_radii(const SurfaceVertex& a, const SurfaceVertex& b) {
  return (a.rigid ? a.radius : 0) + (b.rigid ? b.radius : 0);
}

/// The corners that the closest points depend on. It is below 4 at the rim of a feature.
[[nodiscard]] int support(const Proximity& closest);

/// The cosine between two contacts' normal rows, over the vertices of the surface. Duplicates
/// give 1.
[[nodiscard]] double likeness(const Touch& a, const Touch& b);

}  // namespace stiction::conjugate_residual
