#pragma once

#include <vector>

#include "io/picture/backdrop.hpp"
#include "io/picture/image.hpp"
#include "io/picture/light.hpp"
#include "io/picture/raster.hpp"

namespace stiction::picture {

/// All that decides the colours of one picture.
struct Layers {
  const std::vector<Item>& items;
  const std::vector<Colour>& colours;  ///< For each item.
  const Raster& raster;                ///< Of the items, and after them the backdrop's planes.
  const std::vector<float>& haze;      ///< Empty if nothing is see-through.
  const Backdrop& backdrop;
  const Light& light;
  int samples;           ///< The raster has this many pixels each way for one of the picture's.
  double top_value = 1;  ///< Of the ramp, for meshes that have values.
};

[[nodiscard]] Image shade(const Layers& layers);

}  // namespace stiction::picture
