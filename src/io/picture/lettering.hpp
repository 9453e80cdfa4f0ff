#pragma once

#include <string_view>

#include "io/picture/image.hpp"

namespace stiction::picture {

/// In pixels, of UTF-8 text that is `size` pixels high.
[[nodiscard]] double text_width(std::string_view text, double size);

/// From `left`, with the middle of a digit's height at `middle`.
void draw_text(Image& image, std::string_view text, double left, double middle, double size,
               const Colour& colour);

}  // namespace stiction::picture
