// The planes behind the bodies, with a grid on them. They fade out away from what is in view.
#pragma once

#include <vector>

#include "io/picture/image.hpp"
#include "io/picture/staging.hpp"

namespace stiction::picture {

constexpr Colour background = rgb(0xfbfcfd);

class Backdrop {
 public:
  /// With no floor among the planes, a bare grid lies below the bodies. `camera` has `samples`
  /// pixels each way for one of the picture's.
  Backdrop(const std::vector<RecordedPlane>& planes, const Staging& staging, const Camera& camera,
           int samples);

  /// Puts the planes that face the camera into the raster, as items from `first_item` on.
  void draw(Raster& raster, std::uint32_t first_item) const;

  struct Look {
    Colour colour;
    double opacity = 0;
  };

  /// Of the plane with that number, over the picture's pixel about a point in view coordinates.
  [[nodiscard]] Look look(std::uint32_t plane, const Vec3& point) const;
  /// Of a pixel that sees nothing: a plane seen on edge shows as solid ground.
  [[nodiscard]] Colour beyond(double x, double y) const;

 private:
  /// In view coordinates.
  struct Sheet {
    Vec3 point;
    Vec3 normal;
    std::array<Vec3, 2> grid_axes;
    std::array<double, 2> line_gaps;  ///< In the picture's pixels.
    bool bare = false;
  };

  void add(const RecordedPlane& plane, const Camera& camera, bool bare);

  std::vector<Sheet> facing_;
  std::vector<Sheet> on_edge_;
  Vec3 center_;
  double radius_;
  double grid_step_;
  int samples_;
  double line_width_;  ///< In the picture's pixels.
};

}  // namespace stiction::picture
