// The pairs that a sweep must look at. They are found with a margin round one path, and serve every
// later sweep that stays within it, as a Verlet list does.
#pragma once

#include <array>

#include "collision/features/carrier_pairs.hpp"
#include "collision/features/feature_pairs.hpp"

namespace stiction {

class Candidates {
 public:
  explicit Candidates(Executor& executor);

  void set_surface(const FeatureSurface& surface);

  struct Cover {
    double share = 0;    ///< Of the motion. Below 1 if too many pairs meet, or a number is wild.
    Reads<Vec3> end;     ///< Where that share ends.
    bool fresh = false;  ///< The keys have changed.
  };

  /// Makes `keys` hold every pair that comes within its clearance, planes aside. The share depends
  /// on the arguments alone.
  Cover cover(const SurfaceView& surface, Reads<Vec3> from, Reads<Vec3> to);
  /// Tells where the next sweep is likely to start.
  void expect_start(double free_fraction);

  [[nodiscard]] Reads<std::uint64_t> keys() const { return features_.keys(); }
  /// m: beyond its clearance and this, no pair of the last cover is a hit.
  [[nodiscard]] double rounding() const { return rounding_; }

 private:
  enum class Fit : std::uint8_t { inside, outside, wild };

  Fit compare(Reads<Vec3> from, Reads<Vec3> to);
  bool search(const SurfaceView& surface, Reads<Vec3> from, Reads<Vec3> to, double margin,
              std::uint64_t budget);
  Cover search_in_part(const SurfaceView& surface, Reads<Vec3> from, Reads<Vec3> to);

  Executor& executor_;
  CarrierTree tree_;
  CarrierPairs carrier_pairs_;
  FeaturePairs features_;
  std::uint64_t budget_ = 0;  ///< Of pairs of carriers.
  Buffer<Vec3> path_start_;
  Buffer<Vec3> path_end_;
  double margin_ = 0;  ///< m. Zero if the keys serve no other sweep.
  double rounding_ = 0;
  std::array<double, 2> starts_{};  ///< Shares of the path: the last start, and the next.
  unsigned searches_ = 0;           ///< Since the surface was set.
  unsigned wasted_ = 0;             ///< Searches in a row that served one sweep only.
};

}  // namespace stiction
