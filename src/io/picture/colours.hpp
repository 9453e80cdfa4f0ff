// The colours of bodies, in pictures and in glTF alike.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <vector>

#include "io/picture/image.hpp"
#include "io/recording/contents.hpp"

namespace stiction::picture {

constexpr Colour ink = rgb(0x2b313a);

/// For each kind: greys for what does not move freely, and hues in turn for the rest.
inline std::vector<Colour> kind_colours(const RecordingHeader& header) {
  constexpr std::array hues{rgb(0xe9a04b), rgb(0x4f8fd6), rgb(0xdb6559), rgb(0x58b388),
                            rgb(0x9a7fd1), rgb(0xe6cb5c), rgb(0x52b9c9), rgb(0xdd8ab5)};
  std::vector<Colour> colours;
  std::size_t used = 0;
  for (const RecordedKind& kind : header.kinds) {
    if (kind.type == BodyType::rigid) {
      colours.push_back(hues.at(used++ % hues.size()));
    } else {
      colours.push_back(kind.type == BodyType::fixed ? rgb(0xc5c9d0) : rgb(0x94a3b8));
    }
  }
  return colours;
}

/// From blue at 0 to red at 1. No part is so dark that shading would hide it.
inline Colour ramp_colour(double share) {
  constexpr std::array stops{rgb(0x3f6bc9), rgb(0x3ba7cf), rgb(0x6fcb98),
                             rgb(0xf2dc5a), rgb(0xf49a3c), rgb(0xdc3f35)};
  const double along = (share > 0 ? std::min(share, 1.0) : 0) * (stops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(along), stops.size() - 2);
  return mixed(stops.at(stop), stops.at(stop + 1), along - static_cast<double>(stop));
}

}  // namespace stiction::picture
