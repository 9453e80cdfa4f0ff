#include "io/picture/light.hpp"

#include <algorithm>
#include <cmath>

#include "math/single.hpp"

namespace stiction::picture {

Light::Light(const Raster& scene, const Raster& shadows, int samples)
    : scene_(scene),
      shadows_(shadows),
      samples_(samples),
      direction_(scene.camera.axes * -shadows.camera.axes.z),
      turn_(shadows.camera.axes * transposed(scene.camera.axes)),
      zoom_(shadows.camera.scale / scene.camera.scale),
      origin_(shadows.camera.to_view(scene.camera.to_world({}))),
      sky_reach_(0.03F * static_cast<float>(std::min(scene.camera.width, scene.camera.height))),
      tiles_across_((scene.camera.width + tile_size - 1) / tile_size),
      taps_(static_cast<std::size_t>(samples) * samples) {
  // A sunflower spiral that is denser in the middle, dealt out to the samples in turn.
  constexpr double golden_angle = 2.399963229728653;
  const std::size_t count = taps_.size() * taps_in_a_sample;
  for (std::size_t tap = 0; tap < count; ++tap) {
    const auto along = static_cast<double>(tap);
    const double radius = 1.5 + sky_reach_ * std::pow(along / static_cast<double>(count), 1.4);
    taps_[tap % taps_.size()].at(tap / taps_.size()) = {
        static_cast<int>(std::lround(radius * std::cos(golden_angle * along))),
        static_cast<int>(std::lround(radius * std::sin(golden_angle * along)))};
  }
  find_lone_tiles();
}

void Light::find_lone_tiles() {
  const int tiles_down = (scene_.camera.height + tile_size - 1) / tile_size;
  const int spread = static_cast<int>(sky_reach_ + 2) / tile_size + 1;
  alone_.assign(static_cast<std::size_t>(tiles_across_) * tiles_down, 1);
  const auto crowd_around = [&](int column, int row) {
    const int left = std::max(column - spread, 0);
    const int count = std::min(column + spread + 1, tiles_across_) - left;
    for (int near = std::max(row - spread, 0); near < std::min(row + spread + 1, tiles_down);
         ++near) {
      std::fill_n(alone_.begin() + near * tiles_across_ + left, count, 0);
    }
  };
  const auto item_at = [&](std::size_t pixel) {
    return scene_.depths[pixel] == far_away ? ~0U : scene_.samples[pixel].item;
  };
  // Every other pixel is enough: what slips between them is too thin to hide the sky.
  for (int y = 2; y < scene_.camera.height; y += 2) {
    for (int x = 2; x < scene_.camera.width; x += 2) {
      const std::uint32_t item = item_at(scene_.index(x, y));
      if (item != item_at(scene_.index(x - 2, y)) || item != item_at(scene_.index(x, y - 2))) {
        crowd_around(x / tile_size, y / tile_size);
        x = (x / tile_size + 1) * tile_size - 2;
      }
    }
  }
}

double Light::sun(const Vec3& point, const Vec3& normal) const {
  // Lifted off the surface by the filter's reach, or the surface would shade itself.
  const Vec3 at = origin_ + turn_ * (point * zoom_ + normal * 2.6);
  const double left = at.x - 2;
  const double top = at.y - 2;
  const Camera& map = shadows_.camera;
  if (!(left >= 0 && top >= 0 && left < map.width - 4 && top < map.height - 4)) return 1;
  const int x = static_cast<int>(left);
  const int y = static_cast<int>(top);
  const auto depth = static_cast<float>(at.z);
  // The mean over a square three texels wide, wherever it lies among them.
  const std::array<double, 4> across{1 - (left - x), 1, 1, left - x};
  const std::array<double, 4> down{1 - (top - y), 1, 1, top - y};
  double lit = 0;
  for (int row = 0; row < 4; ++row) {
    const float* depths = &shadows_.depths[shadows_.index(x, y + row)];
    double in_row = 0;
    for (int column = 0; column < 4; ++column) {
      in_row += across[column] * static_cast<int>(depth < depths[column]);
    }
    lit += down[row] * in_row;
  }
  return lit / 9;
}

double Light::sky(int x, int y, const Vec3& normal) const {
  const float depth = scene_.depths[scene_.index(x, y)];
  const std::array<float, 3> n = narrowed(normal);
  const float range = 1 / (9 * sky_reach_ * sky_reach_);
  float blocked = 0;
  for (const auto& [dx, dy] : taps_[(y % samples_) * samples_ + x % samples_]) {
    const bool inside =
        static_cast<unsigned>(x + dx) < static_cast<unsigned>(scene_.camera.width) &&
        static_cast<unsigned>(y + dy) < static_cast<unsigned>(scene_.camera.height);
    if (!inside) continue;
    const float dz = scene_.depths[scene_.index(x + dx, y + dy)] - depth;
    const float squared = static_cast<float>(dx * dx + dy * dy) + dz * dz;
    const float rise = static_cast<float>(dx) * n[0] + static_cast<float>(dy) * n[1] + dz * n[2];
    // What lies far in front is another thing altogether, and casts no halo.
    const float nearness = 1 - squared * range;
    if (nearness > 0 && rise > 0.05F) blocked += nearness * rise / std::sqrt(squared);
  }
  return 1 / (1 + 2.4 * blocked / taps_in_a_sample);
}

}  // namespace stiction::picture
