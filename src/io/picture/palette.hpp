// The few colours that stand for all those of an animation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "io/picture/image.hpp"

namespace stiction::picture {

class Palette {
 public:
  /// Picks at most `most` colours, up to 255, that suit the images.
  Palette(const std::vector<Image>& images, std::size_t most);

  [[nodiscard]] const std::vector<Pixel>& colours() const { return colours_; }
  /// The index of the nearest colour.
  [[nodiscard]] std::uint8_t nearest(const Pixel& pixel);

 private:
  std::vector<Pixel> colours_;
  std::vector<std::uint8_t> known_;  ///< For each of the 2^24 colours: the answer plus one, or 0.
};

}  // namespace stiction::picture
