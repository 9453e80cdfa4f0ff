#include "io/picture/shading.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "exec/parallel.hpp"
#include "io/picture/colours.hpp"

namespace stiction::picture {
namespace {

constexpr Colour glass = rgb(0x8fa3bb);
constexpr Colour glass_edge = rgb(0x55657a);
constexpr Colour sun_tint{1.0, 0.97, 0.92};
constexpr Colour sky_tint{0.95, 0.98, 1.06};

/// Light adds up linearly, and a screen shows about its square root.
Colour lit(const Colour& colour, const Colour& light) {
  return scaled(colour, {std::sqrt(light.x), std::sqrt(light.y), std::sqrt(light.z)});
}

class Shader {
 public:
  explicit Shader(const Layers& layers)
      : layers_(layers),
        raster_(layers.raster),
        up_(raster_.camera.axes.column(2)),
        halfway_(normalized(layers.light.direction() + Vec3{0, 0, -1})) {}

  /// The mean of a pixel's samples.
  [[nodiscard]] Colour at(int column, int row) const {
    const int samples = layers_.samples;
    Colour sum;
    // Planes fill most of a picture and vary slowly, so each is shaded once for the whole pixel.
    Backdrop::Look look;
    std::uint32_t looked_at = ~0U;
    for (int y = row * samples; y < (row + 1) * samples; ++y) {
      for (int x = column * samples; x < (column + 1) * samples; ++x) {
        const std::size_t pixel = raster_.index(x, y);
        const Sample& sample = raster_.samples[pixel];
        const Vec3 point{x + 0.5, y + 0.5, raster_.depths[pixel]};
        Colour colour;
        if (raster_.depths[pixel] == far_away) {
          colour = layers_.backdrop.beyond(point.x, point.y);
        } else if (sample.item < layers_.items.size()) {
          colour = body_colour(x, y, point, sample);
        } else {
          if (std::exchange(looked_at, sample.item) != sample.item) {
            look = sunlit_plane(Vec3{column + 0.5, row + 0.5, 0} * samples, point, sample);
          }
          colour = plane_colour(x, y, look, sample);
        }
        sum += layers_.haze.empty() ? colour : through_glass(x, y, colour);
      }
    }
    return sum / (samples * samples);
  }

 private:
  /// At the middle of the pixel, where the plane passes through `point`.
  [[nodiscard]] Backdrop::Look sunlit_plane(Vec3 middle, const Vec3& point,
                                            const Sample& sample) const {
    const Vec3 normal = widened(sample.normal);
    middle.z = dot(point - middle, normal) / normal.z;
    const Backdrop::Look look = layers_.backdrop.look(sample.item - layers_.items.size(), middle);
    if (look.opacity == 0) return look;
    const bool sunny = dot(normal, layers_.light.direction()) > 0.1;
    const double sun = sunny ? layers_.light.sun(middle, normal) : 0.7;
    const Colour light = mixed({0.55, 0.58, 0.64}, {1, 1, 1}, sun) * (0.9 + 0.1 * dot(normal, up_));
    return {lit(look.colour, light), look.opacity};
  }

  [[nodiscard]] Colour plane_colour(int x, int y, const Backdrop::Look& look,
                                    const Sample& sample) const {
    if (look.opacity == 0) return background;
    const bool open = layers_.light.is_alone(x, y);
    const double sky =
        open ? 1 : std::sqrt(0.5 + 0.5 * layers_.light.sky(x, y, widened(sample.normal)));
    return mixed(background, look.colour * sky, look.opacity);
  }

  [[nodiscard]] Colour body_colour(int x, int y, const Vec3& point, const Sample& sample) const {
    const Item& item = layers_.items[sample.item];
    const Vec3 normal = normalized(widened(sample.normal));
    const double facing = dot(normal, layers_.light.direction());
    const double sun = facing > 0 ? layers_.light.sun(point, normal) : 0;
    const double sky = layers_.light.sky(x, y, normal);
    const Colour light =
        sun_tint * (0.62 * sun * std::max(facing, 0.0) * (0.6 + 0.4 * sky)) +
        sky_tint * (sky * (0.34 + 0.08 * dot(normal, up_) + 0.06 * normal.x - 0.24 * normal.z));
    double gloss = std::max(0.0, dot(normal, halfway_));
    for (int doubling = 0; doubling < 6; ++doubling) gloss *= gloss;
    const bool ramped = item.mesh != nullptr && !item.mesh->values.empty();
    const Colour paint =
        ramped ? ramp_colour(sample.value / layers_.top_value) : layers_.colours[sample.item];
    const Colour colour = lit(paint, light) * marking(x, y, item, normal);
    return mixed(colour, {1, 1, 1}, (item.mesh == nullptr ? 0.4 : 0.15) * gloss * sun);
  }

  /// Darkens the edges of a mesh, which tells bricks apart, and every other octant of a large
  /// sphere, which shows it turning.
  [[nodiscard]] double marking(int x, int y, const Item& item, const Vec3& normal) const {
    const double radius = item.reach * raster_.camera.scale / layers_.samples;
    if (item.mesh != nullptr) return radius > 3 && is_edge(x, y) ? 0.62 : 1;
    if (radius < 16) return 1;
    const Vec3 own = inverse(item.pose.rotation) * raster_.camera.axes.transposed_times(normal);
    return own.x * own.y * own.z > 0 ? 0.88 : 1;
  }

  [[nodiscard]] std::array<std::size_t, 4> neighbours(int x, int y) const {
    return {raster_.index(std::max(x - 1, 0), y), raster_.index(x, std::max(y - 1, 0)),
            raster_.index(std::min(x + 1, raster_.camera.width - 1), y),
            raster_.index(x, std::min(y + 1, raster_.camera.height - 1))};
  }

  [[nodiscard]] bool is_edge(int x, int y) const {
    const Sample& here = raster_.samples[raster_.index(x, y)];
    const std::array<std::size_t, 4> around = neighbours(x, y);
    return std::any_of(around.begin(), around.end(), [&](std::size_t pixel) {
      const Sample& there = raster_.samples[pixel];
      return raster_.depths[pixel] == far_away || there.item != here.item ||
             norm_squared(widened(here.normal) - widened(there.normal)) > 0.25;
    });
  }

  /// Where the haze jumps, a see-through body has an outline or a crease.
  [[nodiscard]] Colour through_glass(int x, int y, const Colour& behind) const {
    const std::vector<float>& haze = layers_.haze;
    const std::size_t pixel = raster_.index(x, y);
    if (haze[pixel] == 0) return behind;
    const auto item_at = [&](std::size_t at) {
      const bool body = raster_.depths[at] != far_away;
      return body ? std::min<std::size_t>(raster_.samples[at].item, layers_.items.size())
                  : layers_.items.size();
    };
    const std::array<std::size_t, 4> around = neighbours(x, y);
    const bool edge = std::any_of(around.begin(), around.end(), [&](std::size_t other) {
      return std::abs(haze[other] - haze[pixel]) > 0.012F && item_at(other) == item_at(pixel);
    });
    const Colour colour = mixed(behind, glass, haze[pixel] / (1 + haze[pixel]));
    return edge ? mixed(colour, glass_edge, 0.5) : colour;
  }

  const Layers& layers_;
  const Raster& raster_;
  Vec3 up_;
  Vec3 halfway_;
};

}  // namespace

Image shade(const Layers& layers) {
  const int samples = layers.samples;
  Image image{layers.raster.camera.width / samples, layers.raster.camera.height / samples};
  image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
  const Shader shader(layers);
  for_each_task(image.height, [&](std::size_t row) {
    for (int column = 0; column < image.width; ++column) {
      image.pixels[row * image.width + column] = to_pixel(shader.at(column, static_cast<int>(row)));
    }
  });
  return image;
}

}  // namespace stiction::picture
