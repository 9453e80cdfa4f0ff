// The colours of bodies, in pictures and in glTF alike.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <vector>

#include "io/picture/image.hpp"
#include "io/recording/contents.hpp"

namespace stiction::picture {

constexpr Colour ink = rgb(0x2b313a);

struct Swatch {
  std::string name;
  Colour colour;
};

struct KindColours {
  std::vector<Colour> colours;  ///< For each kind.
  std::vector<bool> shared;     ///< For each kind: other bodies have its colour too.
  std::vector<Swatch> legend;   ///< Empty if the hues had to be used twice.
};

/// Greys for what does not move freely, and hues in turn for the rest. Where hues run short, names
/// that differ only in a closing number, such as stone1 and stone2, share one.
[[nodiscard]] KindColours kind_colours(const RecordingHeader& header);

/// From blue at 0 to red at 1. No part is so dark that shading would hide it.
inline Colour ramp_colour(double share) {
  constexpr std::array stops{rgb(0x3f6bc9), rgb(0x3ba7cf), rgb(0x6fcb98),
                             rgb(0xf2dc5a), rgb(0xf49a3c), rgb(0xdc3f35)};
  const double along = (share > 0 ? std::min(share, 1.0) : 0) * (stops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(along), stops.size() - 2);
  return mixed(stops.at(stop), stops.at(stop + 1), along - static_cast<double>(stop));
}

}  // namespace stiction::picture
