// Finds which body each pixel sees. Spheres are exact discs, and all else is triangles.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <vector>

#include "io/picture/camera.hpp"
#include "io/picture/shaded_mesh.hpp"
#include "math/pose.hpp"

namespace stiction::picture {

/// A body as it is drawn.
struct Item {
  Pose pose;
  double scale = 1;
  double reach = 0;                            ///< m: of the farthest point from the centre.
  const ShadedMesh* mesh = nullptr;            ///< None for a sphere, whose radius is its reach.
  bool solid = true;                           ///< Its back faces never show.
  std::uint32_t body = 0;                      ///< Its index in the frame.
  std::shared_ptr<const ShadedMesh> deformed;  ///< Keeps `mesh` alive, if it is for one frame.
};

constexpr float far_away = std::numeric_limits<float>::infinity();

/// What a pixel sees, where its depth is not `far_away`.
struct Sample {
  std::uint32_t item = 0;
  std::array<float, 3> normal{};  ///< In the view's axes, towards the camera; not quite unit.
  float value = 0;                ///< Of a mesh that has values.
};

struct Raster {
  Camera camera;
  std::vector<float> depths;
  std::vector<Sample> samples;

  [[nodiscard]] std::size_t index(int x, int y) const {
    return static_cast<std::size_t>(y) * camera.width + x;
  }
};

/// These two start afresh, but reuse the raster's memory.
void draw_surfaces(const std::vector<Item>& items, const Camera& camera, Raster& raster);
void draw_depths(const std::vector<Item>& items, const Camera& camera, Raster& raster);

/// For each pixel, sums the opacity of every surface of see-through items that lies in front of
/// what the raster holds. A surface seen at a slant is more opaque.
void draw_haze(const std::vector<Item>& items, const Raster& raster, std::vector<float>& haze);

}  // namespace stiction::picture
