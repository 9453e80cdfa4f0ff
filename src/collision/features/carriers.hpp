// The broad phase sees triangles only. Each vertex and edge is carried by one of its triangles, so
// one tree finds both kinds of pair, and finds each once.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "collision/features/surface.hpp"

namespace stiction {

constexpr std::uint32_t no_feature = 0xffffffffU;

/// Carriers of one group make no pairs. Each rigid body's index is one, too.
constexpr std::uint32_t held_group = no_body - 1;
constexpr std::uint32_t no_group = no_body;

struct Carrier {
  std::array<std::uint32_t, 3> corners{};
  /// The i-th runs from corner i to the next.
  std::array<std::uint32_t, 3> edges{no_feature, no_feature, no_feature};
  std::uint32_t face = no_feature;  ///< None for an edge or a vertex that is in no triangle.
  std::uint16_t points = 0;         ///< A bit for each corner that it carries,
  std::uint16_t sides = 0;          ///< and for each of `edges`.
  std::uint32_t group = no_group;
};

/// Those that are held come last.
void list_carriers(const FeatureSurface& surface, std::vector<Carrier>& carriers);

}  // namespace stiction
