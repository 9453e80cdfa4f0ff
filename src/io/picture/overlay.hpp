#pragma once

#include "io/picture/cast.hpp"
#include "io/picture/image.hpp"
#include "io/picture/staging.hpp"

namespace stiction::picture {

/// Adds the time, the axes, a scale and a legend, unless the picture is too small for them.
void draw_overlay(Image& image, const Cast& cast, const Staging& staging, double time,
                  int time_decimals);

}  // namespace stiction::picture
