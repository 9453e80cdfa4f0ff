#include "model/fill/slide.hpp"

#include <algorithm>

namespace stiction::fill {
namespace {

constexpr int most_legs = 6;
constexpr double least_slope = 1e-3;
constexpr double grazing = 1e-9;

/// The steepest way leads straight down, along one wall, or along the groove between two. It is
/// zero at rest.
Vec3 steepest_way(std::span<const Wall> reached, const Vec3& down) {
  Vec3 best;
  double best_slope = least_slope;
  const auto consider = [&](const Vec3& way) {
    const double length = norm(way);
    if (length < 1e-6 || dot(way, down) <= best_slope * length) return;
    const auto blocks = [&](const Wall& wall) { return dot(wall.normal, way) < -grazing * length; };
    if (std::any_of(reached.begin(), reached.end(), blocks)) return;
    best = way / length;
    best_slope = dot(best, down);
  };
  consider(down);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    const Vec3& normal = reached[i].normal;
    consider(down - normal * dot(normal, down));
    for (const Wall& other : reached.first(i)) {
      const Vec3 groove = cross(normal, other.normal);
      consider(dot(groove, down) > 0 ? groove : -groove);
    }
  }
  return best;
}

}  // namespace

Vec3 slide(std::span<Wall> walls, const Vec3& down, double length, double touching) {
  Vec3 shift;
  for (int leg = 0; leg < most_legs && length > 0; ++leg) {
    const auto others = std::partition(walls.begin(), walls.end(),
                                       [&](const Wall& wall) { return wall.room < touching; });
    const Vec3 way = steepest_way({walls.begin(), others}, down);
    if (way == Vec3{}) break;
    double run = length;
    for (const Wall& wall : std::span(others, walls.end())) {
      const double closing = -dot(wall.normal, way);
      if (closing * run > wall.room) run = wall.room / closing;
    }
    for (Wall& wall : walls) wall.room += dot(wall.normal, way) * run;
    shift += way * run;
    length -= run;
  }
  return shift;
}

}  // namespace stiction::fill
