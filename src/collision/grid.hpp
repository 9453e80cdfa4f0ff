// A uniform grid for spheres of about one size. Cells are numbered along x, then y, then z, and the
// numbers wrap around a table as long as the list of spheres, so empty space costs nothing.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "collision/proxy.hpp"

namespace stiction {

/// The diameter of the ball that holds a sphere's whole travel.
inline double swept_diameter(const Proxy& sphere) {
  return 2 * sphere.radius + norm(sphere.travel);
}

class Grid {
 public:
  /// No member's swept diameter may exceed `cell_size`.
  void build(std::span<const Proxy> proxies, std::span<const std::uint32_t> members,
             double cell_size);

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  [[nodiscard]] std::uint32_t body(std::size_t position) const { return entries_[position].body; }

  /// Appends the pairs of spheres that may touch entry `position`: all, or else just enough that
  /// each pair comes at least once over all entries.
  void find_pairs(std::span<const Proxy> proxies, std::size_t position, bool all,
                  std::vector<BodyPair>& pairs) const;

 private:
  struct Entry {
    Vec3 middle;  ///< Of its travel.
    double swept_radius = 0;
    std::uint32_t body = 0;
    std::uint32_t cell = 0;
  };

  void search(std::span<const Proxy> proxies, const Entry& entry, std::size_t begin,
              std::size_t end, std::vector<BodyPair>& pairs) const;

  std::vector<Entry> entries_;
  std::vector<std::uint32_t> cells_;  ///< For each member.
  std::vector<std::uint32_t> cell_starts_;
  std::array<std::uint32_t, 4> row_offsets_{};  ///< To the four rows of cells that come later.
  std::uint32_t mask_ = 0;
};

}  // namespace stiction
