// Finds the pairs of bodies that may touch during a step: a grid for the grains, a tree for other
// shapes and for spheres much larger or faster than the rest, and a list for planes.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collision/box_index.hpp"
#include "collision/grid.hpp"
#include "collision/proxy.hpp"
#include "exec/workspaces.hpp"

namespace stiction {

class BroadPhase {
 public:
  /// A flag for a sphere whose pairs with other spheres may be left out.
  static constexpr std::uint8_t wanted_with_other_shapes = 2;

  /// Sorted, each once, and valid until the next call. Unless `wanted` is empty, it has a flag for
  /// each body, and only the pairs of flagged bodies are found. The last proxies may be images
  /// of others, one for each entry of `originals`, and their pairs are given as those others'.
  [[nodiscard]] std::span<const BodyPair> find(std::span<const Proxy> proxies,
                                               std::span<const std::uint8_t> wanted = {},
                                               std::span<const std::uint32_t> originals = {});

 private:
  enum class Home : std::uint8_t { grid, tree, unbounded };

  /// Returns the grid's cell size.
  double assign_homes(std::span<const Proxy> proxies);
  void find_outside_grid(std::span<const Proxy> proxies, std::uint32_t body,
                         std::vector<BodyPair>& pairs) const;
  void name_originals(std::size_t first_image, std::span<const std::uint32_t> originals);
  void sort_pairs(std::size_t body_count);

  std::vector<Home> homes_;
  std::vector<std::uint32_t> in_grid_;
  std::vector<std::uint32_t> in_tree_;
  std::vector<std::uint32_t> unbounded_;
  Grid grid_;
  BoxIndex tree_;
  Workspaces<std::vector<BodyPair>> found_;
  std::vector<BodyPair> unsorted_;
  std::vector<BodyPair> pairs_;
  std::vector<std::uint32_t> starts_;
};

}  // namespace stiction
