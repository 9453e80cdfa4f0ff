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

  /// Appends the pairs that entry `position` heads. Over all entries each pair of spheres that may
  /// touch comes at least once.
  void find_pairs(std::span<const Proxy> proxies, std::size_t position,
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
  std::vector<Entry> unsorted_;
  std::vector<std::uint32_t> cell_starts_;
  std::array<std::uint32_t, 4> row_offsets_{};  ///< To the four rows of cells that come later.
  std::uint32_t mask_ = 0;
};

}  // namespace stiction
