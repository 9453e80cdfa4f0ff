// Each piece starts as the space behind a polygon that no piece holds yet. The planes of the
// polygons that reach into it cut it down, nearest first, until none does.
#include "collision/convex_cover.hpp"

#include <algorithm>
#include <numeric>
#include <optional>

#include "geometry/convex_hull.hpp"

namespace stiction {
namespace {

using Polygon = PolygonMesh::Polygon;
using Region = std::vector<const Polygon*>;  // What is behind all of these.

constexpr std::size_t most_pieces = 8;
constexpr std::size_t most_polygons = 1500;

// The part of a convex outline that is at least `depth` behind every plane but `skipped`.
std::vector<Vec3> inside(std::vector<Vec3> outline, const Region& region, double depth,
                         const Polygon* skipped = nullptr) {
  std::vector<Vec3> kept;
  for (const Polygon* plane : region) {
    if (plane == skipped) {
      continue;
    }
    kept.clear();
    for (std::size_t i = 0; i < outline.size(); ++i) {
      const Vec3& next = outline[(i + 1) % outline.size()];
      const double here = plane->height(outline[i]) + depth;
      const double there = plane->height(next) + depth;
      if (here <= 0) {
        kept.push_back(outline[i]);
      }
      if (here * there < 0) {
        kept.push_back(outline[i] + (next - outline[i]) * (here / (here - there)));
      }
    }
    outline.swap(kept);
  }
  return outline;
}

class Cover {
 public:
  explicit Cover(const PolygonMesh& mesh)
      : mesh_(mesh), size_(norm(mesh.bounds.size())), tolerance_(1e-9 * size_) {}

  [[nodiscard]] bool holds(const Region& region, const Polygon& polygon) const {
    return std::all_of(region.begin(), region.end(),
                       [&](const Polygon* plane) { return is_behind(polygon, *plane); });
  }

  // Empty if the solid has no convex piece that holds the whole seed.
  [[nodiscard]] std::optional<Region> grow(const Polygon& seed) const {
    Region others;
    for (const Polygon& polygon : mesh_.polygons) {
      others.push_back(&polygon);
    }
    std::stable_sort(others.begin(), others.end(), [&](const Polygon* a, const Polygon* b) {
      return norm_squared(a->center - seed.center) < norm_squared(b->center - seed.center);
    });
    Region region{&seed};
    const auto intrudes = [&](const Polygon* polygon) {
      const auto corners = mesh_.corners_of(*polygon);
      return !inside({corners.begin(), corners.end()}, region, tolerance_).empty();
    };
    for (const Polygon* polygon : others) {
      if (is_behind(seed, *polygon) && polygon->height(seed.center) < -tolerance_ &&
          intrudes(polygon)) {
        region.push_back(polygon);
      }
    }
    return std::any_of(others.begin(), others.end(), intrudes) ? std::nullopt
                                                               : std::optional(region);
  }

  [[nodiscard]] std::optional<ConvexHull> hull_of(const Region& region) const {
    std::vector<Vec3> points;
    for (const Polygon* plane : region) {
      const Vec3 u = perpendicular(plane->normal) * (2 * size_);
      const Vec3 v = cross(plane->normal, u);
      const Vec3& c = plane->center;
      for (const Vec3& point : inside({c + u, c + v, c - u, c - v}, region, 0, plane)) {
        if (!mesh_.bounds.grown(1e3 * tolerance_).contains(point)) {
          return std::nullopt;  // Some part of the mesh is inside out.
        }
        points.push_back(point);
      }
    }
    return convex_hull(points);
  }

 private:
  [[nodiscard]] bool is_behind(const Polygon& polygon, const Polygon& plane) const {
    const auto corners = mesh_.corners_of(polygon);
    return plane.height(corners[farthest_of(corners, plane.normal)]) <= tolerance_;
  }

  const PolygonMesh& mesh_;
  double size_;
  double tolerance_;
};

}  // namespace

std::vector<ConvexHull> convex_cover(const PolygonMesh& mesh) {
  if (!mesh.solid || !mesh.closed || mesh.polygons.size() > most_polygons) {
    return {};
  }
  const Cover cover(mesh);
  std::vector<Region> regions;
  for (const Polygon& polygon : mesh.polygons) {
    if (std::any_of(regions.begin(), regions.end(),
                    [&](const Region& region) { return cover.holds(region, polygon); })) {
      continue;
    }
    std::optional<Region> region =
        regions.size() < most_pieces ? cover.grow(polygon) : std::nullopt;
    if (!region) {
      return {};
    }
    regions.push_back(std::move(*region));
  }
  std::vector<ConvexHull> hulls;
  for (const Region& region : regions) {
    std::optional<ConvexHull> hull =
        regions.size() == 1 ? convex_hull(mesh.corners) : cover.hull_of(region);
    if (!hull) {
      return {};
    }
    hulls.push_back(std::move(*hull));
  }
  return hulls;
}

}  // namespace stiction
