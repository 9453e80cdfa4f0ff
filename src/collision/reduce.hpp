#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "collision/contact_point.hpp"
#include "math/pose.hpp"

namespace stiction {

/// Thins the contacts between two bodies. Those with nearly the same normal form a patch, which
/// keeps at most eight: the ones that span it, the deepest, and the deepest after the travel.
class Reducer {
 public:
  struct Settings {
    Twist travel_a;
    Twist travel_b;
    double flush = 0;  ///< m. Points this close are one, and gaps this small are touching.
    double slack = 0;  ///< m. Gaps this close are equal.
  };

  /// Works on the points from index `first` on.
  void reduce(std::vector<ContactPoint>& points, std::size_t first, const Settings& settings);

 private:
  /// A point in the plane of its patch.
  struct Spot {
    double x = 0;
    double y = 0;
    double gap = 0;
    double end_gap = 0;
    std::uint32_t index = 0;
  };

  class Outline;

  [[nodiscard]] bool group(std::span<const ContactPoint> points, double cosine, std::size_t limit);
  void keep_distinct(const ContactPoint& point, std::size_t patch_start, double distance);
  void span_patch(std::span<const ContactPoint> points, const Vec3& normal,
                  const Settings& settings);

  std::vector<Vec3> normals_;
  std::vector<std::uint32_t> patch_of_;
  std::vector<Spot> spots_;
  std::vector<ContactPoint> kept_;
};

}  // namespace stiction
