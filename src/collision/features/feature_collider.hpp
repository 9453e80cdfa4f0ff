// Continuous collision detection for a whole surface whose vertices move on straight lines.
#pragma once

#include <memory>

#include "collision/features/surface_view.hpp"

namespace stiction {

struct FeatureHit {
  FeaturePair pair;
  /// Below 1, the pair blocks the sweep about then. Otherwise this is 1 plus its distance at the
  /// end over its clearance.
  double time = 0;
};

/// A pair's gap is its distance less both cores, and its room is its clearance less both cores.
///
/// A pair blocks if its gap would fall below a tenth of the lesser of its room and its gap at the
/// start, and it then stops the sweep with about a sixth of that gap left, or its room if that is
/// less. So that gaps never wither to rounding error, one under a thousandth of the room never ends
/// a sweep any nearer. A small gap that opens before it closes stops the sweep while it is open. A
/// pair with no gap, such as a vertex behind a plane, blocks only if it sinks by about its room.
struct FeatureSweep {
  /// Moving this share of the way keeps all cores apart. It is exactly 1 if nothing blocks. Where
  /// too many pairs would meet, only a first part of the motion is examined, and this is within it.
  double free_fraction = 1;
  /// Each pair that blocks, or ends nearer than its clearance, by key. Valid until the next sweep.
  Reads<FeatureHit> hits;
};

class FeatureCollider {
 public:
  explicit FeatureCollider(Executor& executor);
  ~FeatureCollider();

  void set_surface(const FeatureSurface& surface);
  [[nodiscard]] SurfaceView surface() const;

  /// Takes the positions of all the surface's vertices. The result's bits depend on these and the
  /// surface alone, never on earlier sweeps. Features make no pair if they share a vertex or a
  /// rigid body, if all their vertices are held, or if the surface says so.
  FeatureSweep sweep(Reads<Vec3> from, Reads<Vec3> to);

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace stiction
