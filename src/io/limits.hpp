// How much the readers take. docs/limits.md states these, and the limits of a model.
#pragma once

#include <cstddef>
#include <cstdint>

namespace stiction::limits {

constexpr std::uint64_t scene_bytes = 250'000'000;
/// Of any other file, also once it is unpacked. What such a file holds can be counted in 32 bits.
constexpr std::uint64_t file_bytes = 4'000'000'000;

constexpr int scene_nesting = 64;
constexpr std::size_t aliased_values = 20'000'000;
/// Beyond one for each byte of the scene. Unlike an alias, a merge makes a copy.
constexpr std::size_t merged_keys = 100'000;

constexpr std::size_t table_rows = 20'000'000;
constexpr std::size_t title_lines = 100;

constexpr std::size_t face_corners = 20'000;  ///< Triangulation takes the square of this.

constexpr std::size_t robot_includes = 200;
constexpr std::size_t robot_nesting = 1000;  ///< Through all of its includes.
constexpr std::size_t robot_links = 3000;    ///< The pairs of links grow with the square.

}  // namespace stiction::limits
