#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "math/vec3.hpp"

namespace stiction::picture {

using Pixel = std::array<std::uint8_t, 3>;

/// Red, green and blue as a screen takes them, each from 0 to 1.
using Colour = Vec3;

/// From 0xRRGGBB.
constexpr Colour rgb(std::uint32_t hex) {
  return Colour{static_cast<double>(hex >> 16U), static_cast<double>((hex >> 8U) & 255U),
                static_cast<double>(hex & 255U)} /
         255;
}

constexpr Colour mixed(const Colour& from, const Colour& to, double share) {
  return from + (to - from) * share;
}

constexpr Pixel to_pixel(const Colour& colour) {
  const Colour level = min(max(colour, {}), {1, 1, 1}) * 255 + Colour{0.5, 0.5, 0.5};
  return {static_cast<std::uint8_t>(level.x), static_cast<std::uint8_t>(level.y),
          static_cast<std::uint8_t>(level.z)};
}

constexpr Colour to_colour(const Pixel& pixel) {
  return Colour{static_cast<double>(pixel[0]), static_cast<double>(pixel[1]),
                static_cast<double>(pixel[2])} /
         255;
}

/// By rows, from the top.
struct Image {
  int width = 0;
  int height = 0;
  std::vector<Pixel> pixels;

  /// Does nothing outside the image.
  void blend(int x, int y, const Colour& colour, double opacity) {
    if (x < 0 || y < 0 || x >= width || y >= height) return;
    Pixel& pixel = pixels[static_cast<std::size_t>(y) * width + x];
    pixel = to_pixel(mixed(to_colour(pixel), colour, opacity));
  }
};

}  // namespace stiction::picture
