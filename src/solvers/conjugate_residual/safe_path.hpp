// Proves that a step crosses nothing. `safe` is joined to the start by straight paths that were
// swept and found free, and `trial` is where the latest velocities lead.
#pragma once

#include <span>
#include <vector>

#include "collision/features/feature_collider.hpp"
#include "exec/buffer.hpp"

namespace stiction::conjugate_residual {

class SafePath {
 public:
  explicit SafePath(Executor& executor)
      : collider_(executor),
        start_(executor),
        safe_(executor),
        trial_(executor),
        slots_(executor) {}

  void set_surface(const FeatureSurface& features);
  void begin(std::span<const Vec3> start, std::size_t slot_count);
  void set_trial(std::span<const Vec3> positions) { trial_.upload(positions); }

  /// Whether the trial is so near the end of the last free sweep that no gap can have changed much.
  [[nodiscard]] bool needs_no_sweep() const;
  /// From `safe` to `trial`.
  FeatureSweep sweep();
  /// Follows `sweep`. `slots` are the trial's velocities.
  void advance(double fraction, Reads<Vec3> slots);
  /// Makes the start the safe end again.
  void turn_back() { safe_.assign(start_); }

  [[nodiscard]] const SurfaceView& surface() const { return surface_; }
  [[nodiscard]] Reads<Vec3> start() const { return start_; }
  [[nodiscard]] Reads<Vec3> safe() const { return safe_; }
  [[nodiscard]] Reads<Vec3> trial() const { return trial_; }
  /// The velocities that lead to `safe`, but for the curve of a turning body's path.
  [[nodiscard]] Reads<Vec3> safe_slots() const { return slots_; }
  /// How much of their way the bodies that no force moves have come at `safe`.
  [[nodiscard]] double safe_share() const { return share_; }
  /// m: how far the last sweep ended inside a sphere, a capsule or a cloth's thickness.
  [[nodiscard]] double deepest_overlap() const { return deepest_overlap_; }

 private:
  FeatureCollider collider_;
  SurfaceView surface_;
  Buffer<Vec3> start_;
  Buffer<Vec3> safe_;
  Buffer<Vec3> trial_;
  Buffer<Vec3> slots_;
  double share_ = 0;
  double least_offset_ = 0;
  double least_gap_ = 0;  ///< At the end of the last sweep.
  double slack_ = 0;      ///< m: how far any vertex may move from `safe` without a sweep.
  double deepest_overlap_ = 0;
};

}  // namespace stiction::conjugate_residual
