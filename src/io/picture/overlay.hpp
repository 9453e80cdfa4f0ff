#pragma once

#include <vector>

#include "io/picture/colours.hpp"
#include "io/picture/image.hpp"
#include "io/picture/staging.hpp"

namespace stiction::picture {

/// Adds the time, the axes, a scale and a legend, unless the picture is too small for them.
void draw_overlay(Image& image, const std::vector<Swatch>& legend, const Staging& staging,
                  double time, int time_decimals);

}  // namespace stiction::picture
