// How much of the sun and of the sky reaches a point.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "io/picture/raster.hpp"

namespace stiction::picture {

/// Points and normals are in the view of `scene`.
class Light {
 public:
  /// `shadows` holds the depths as the sun sees them. `scene` has `samples` by `samples` pixels
  /// for each of the picture's.
  Light(const Raster& scene, const Raster& shadows, int samples);

  /// Unit, towards the sun.
  [[nodiscard]] const Vec3& direction() const { return direction_; }
  /// From 0 in a shadow to 1.
  [[nodiscard]] double sun(const Vec3& point, const Vec3& normal) const;
  /// From about 0.3 deep in a crack to 1, for the surface at that pixel of `scene`.
  [[nodiscard]] double sky(int x, int y, const Vec3& normal) const;
  /// Whether all that could hide the sky from that pixel is its own item.
  [[nodiscard]] bool is_alone(int x, int y) const {
    return alone_[(y / tile_size) * tiles_across_ + x / tile_size] != 0;
  }

 private:
  void find_lone_tiles();

  static constexpr int tile_size = 16;
  static constexpr int taps_in_a_sample = 8;
  using Taps = std::array<std::array<int, 2>, taps_in_a_sample>;

  const Raster& scene_;
  const Raster& shadows_;
  int samples_;
  Vec3 direction_;
  Mat3 turn_;  ///< From the scene's view to the sun's.
  double zoom_;
  Vec3 origin_;
  float sky_reach_;
  int tiles_across_;
  std::vector<std::uint8_t> alone_;
  std::vector<Taps> taps_;  ///< For each sample of a pixel, so that they average out in it.
};

}  // namespace stiction::picture
