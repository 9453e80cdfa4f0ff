#include "geometry/convex_hull.hpp"

#include <libqhull_r/libqhull_r.h>

#include <algorithm>
#include <cstdio>
#include <string>

#include "base/errors.hpp"
#include "geometry/polygon.hpp"

extern "C" {
#include <libqhull_r/poly_r.h>
}

namespace stiction {
namespace {

struct Facet {
  Vec3 normal;
  std::vector<std::uint32_t> points;
};

/// One run of Qhull, whose own messages are discarded.
class Qhull {
 public:
  Qhull() : messages_(fmemopen(nullptr, 64, "w+")) {
    if (messages_ == nullptr) fail("out of memory while building a convex hull");
    qh_zero(&state_, messages_);
  }
  Qhull(const Qhull&) = delete;
  Qhull& operator=(const Qhull&) = delete;
  ~Qhull() {
    int long_blocks = 0;
    int long_bytes = 0;
    qh_freeqhull(&state_, False);
    qh_memfreeshort(&state_, &long_blocks, &long_bytes);
    static_cast<void>(std::fclose(messages_));
  }

  /// Empty if Qhull gives up.
  std::vector<Facet> facets(std::vector<double>& coordinates, std::string options) {
    std::vector<Facet> found;
    if (qh_new_qhull(&state_, 3, static_cast<int>(coordinates.size() / 3), coordinates.data(),
                     False, options.data(), nullptr, messages_) != 0) {
      return found;
    }
    for (facetT* facet = state_.facet_list; facet->next != nullptr; facet = facet->next) {
      Facet& out = found.emplace_back();
      out.normal = {facet->normal[0], facet->normal[1], facet->normal[2]};
      setT* ring = qh_facet3vertex(&state_, facet);
      for (int i = 0; i < qh_setsize(&state_, ring); ++i) {
        const int point = qh_pointid(&state_, SETelemt_(ring, i, vertexT)->point);
        out.points.push_back(static_cast<std::uint32_t>(point));
      }
      qh_settempfree(&state_, &ring);
    }
    return found;
  }

 private:
  std::FILE* messages_;
  qhT state_{};
};

ConvexHull assemble(std::span<const Vec3> points, std::vector<Facet>& facets) {
  ConvexHull hull;
  constexpr std::uint32_t unused = ~0U;
  std::vector<std::uint32_t> number(points.size(), unused);
  for (Facet& facet : facets) {
    // The corners give the normal more exactly than Qhull's merged hyperplane does.
    Vec3 area = vector_area(points, facet.points);
    if (dot(area, facet.normal) < 0) {
      std::reverse(facet.points.begin(), facet.points.end());
      area = -area;
    }
    ConvexHull::Face face{normalized(area, facet.normal), -infinity,
                          static_cast<std::uint32_t>(hull.corners.size()),
                          static_cast<std::uint32_t>(facet.points.size())};
    for (const std::uint32_t point : facet.points) {
      if (number[point] == unused) {
        number[point] = static_cast<std::uint32_t>(hull.vertices.size());
        hull.vertices.push_back(points[point]);
      }
      hull.corners.push_back(number[point]);
      face.offset = std::max(face.offset, dot(face.normal, points[point]));
    }
    hull.faces.push_back(face);
  }
  return hull;
}

/// The extent across the plane of three points that are far apart.
double thickness(std::span<const Vec3> points) {
  const auto farthest = [&](const auto& measure) {
    return *std::max_element(points.begin(), points.end(),
                             [&](const Vec3& a, const Vec3& b) { return measure(a) < measure(b); });
  };
  const Vec3 base = points[0];
  const Vec3 along = farthest([&](const Vec3& p) { return norm_squared(p - base); }) - base;
  const Vec3 across =
      farthest([&](const Vec3& p) { return norm_squared(cross(along, p - base)); }) - base;
  const Vec3 normal = normalized(cross(along, across), {});
  const auto height = [&](const Vec3& p) { return std::abs(dot(normal, p - base)); };
  return height(farthest(height));
}

}  // namespace

std::optional<ConvexHull> convex_hull(std::span<const Vec3> points) {
  if (points.size() < 4) return std::nullopt;
  const Aabb box = bounds_of(points);
  const double size = largest(box.size());
  const double thinness = thickness(points) / size;
  if (!(thinness > 1e-7)) return std::nullopt;

  std::vector<double> coordinates;
  coordinates.reserve(3 * points.size());
  for (const Vec3& point : points) {
    const Vec3 unit = (point - box.center()) / size;
    coordinates.insert(coordinates.end(), {unit.x, unit.y, unit.z});
  }
  // Merging can make a facet too wide for Qhull on dense, noisy points. Then merge less.
  for (const double merge : {std::min(2e-7, 1e-4 * thinness), 0.0}) {
    std::vector<Facet> facets = Qhull().facets(coordinates, fmt::format("qhull Pp C-{:g}", merge));
    if (!facets.empty()) return assemble(points, facets);
  }
  return std::nullopt;
}

}  // namespace stiction
