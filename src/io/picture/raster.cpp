#include "io/picture/raster.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "exec/parallel.hpp"
#include "math/single.hpp"

namespace stiction::picture {
namespace {

constexpr int band_rows = 128;

/// The first pixel whose centre is at or past `edge`. Two triangles that share an edge then share
/// no pixel and leave no gap.
int first_pixel(double edge, int low, int high) {
  if (!(edge - 0.5 > low)) return low;
  if (edge - 0.5 >= high) return high;
  const int whole = static_cast<int>(edge - 0.5);
  return whole < edge - 0.5 ? whole + 1 : whole;
}

struct Corner {
  Vec3 at;
  Vec3 normal;
  double value = 0;
};

/// Cuts items into pixels within some rows. For each that is nearer than `depths`, it calls
/// plot(pixel, item, depth, corner).
template <class Plot>
class Band {
 public:
  Band(const Raster& raster, int top, int bottom, const Plot& plot)
      : raster_(raster), top_(top), bottom_(bottom), plot_(plot) {}

  void draw(const Item& item, std::uint32_t number, const Vec3& center) {
    number_ = number;
    if (item.mesh == nullptr) {
      draw_sphere(center, item.reach * raster_.camera.scale);
    } else {
      draw_mesh(item, center);
    }
  }

 private:
  void draw_sphere(const Vec3& center, double true_radius) {
    // A grain smaller than a pixel must not slip between their centres.
    const double radius = std::max(true_radius, 0.75);
    const int width = raster_.camera.width;
    const int end_row = first_pixel(center.y + radius, top_, bottom_);
    for (int y = first_pixel(center.y - radius, top_, bottom_); y < end_row; ++y) {
      const double dy = y + 0.5 - center.y;
      const double half_chord = std::sqrt(std::max(0.0, radius * radius - dy * dy));
      const auto nearest = static_cast<float>(center.z - half_chord);
      const float* depths = &raster_.depths[raster_.index(0, y)];
      const int end = first_pixel(center.x + half_chord, 0, width);
      for (int x = first_pixel(center.x - half_chord, 0, width); x < end; ++x) {
        if (nearest >= depths[x]) continue;
        const double dx = x + 0.5 - center.x;
        const double dz = -std::sqrt(std::max(0.0, half_chord * half_chord - dx * dx));
        const auto depth = static_cast<float>(center.z + dz);
        if (depth < depths[x]) {
          plot_(raster_.index(x, y), number_, depth, Corner{{}, Vec3{dx, dy, dz} * (1 / radius)});
        }
      }
    }
  }

  void draw_mesh(const Item& item, const Vec3& center) {
    const Mat3 turn = raster_.camera.axes * to_mat3(item.pose.rotation);
    const Mat3 place = turn * (item.scale * raster_.camera.scale);
    const ShadedMesh& mesh = *item.mesh;
    points_.resize(mesh.vertices.size());
    for (std::size_t at = 0; at < points_.size(); ++at) {
      points_[at] = center + place * mesh.vertices[at];
    }
    for (const auto& [a, b, c] : mesh.triangles) {
      const auto [top, bottom] = std::minmax({points_[a].y, points_[b].y, points_[c].y});
      if (first_pixel(top, top_, bottom_) == first_pixel(bottom, top_, bottom_)) continue;
      const double facing = cross(points_[b] - points_[a], points_[c] - points_[a]).z;
      if (facing == 0 || (facing > 0 && item.solid)) continue;
      const Mat3 toward = turn * (facing > 0 ? -1 : 1);
      const auto corner = [&](std::uint32_t at) {
        return Corner{points_[at], toward * mesh.normals[at],
                      mesh.values.empty() ? 0 : mesh.values[at]};
      };
      draw_triangle(corner(a), corner(b), corner(c));
    }
  }

  static Corner between(const Corner& from, const Corner& to, double share) {
    return {from.at + (to.at - from.at) * share, from.normal + (to.normal - from.normal) * share,
            from.value + (to.value - from.value) * share};
  }

  static Corner at_height(const Corner& upper, const Corner& lower, double y) {
    return between(upper, lower, (y - upper.at.y) / (lower.at.y - upper.at.y));
  }

  void draw_triangle(Corner a, Corner b, Corner c) {
    if (b.at.y < a.at.y) std::swap(a, b);
    if (c.at.y < b.at.y) std::swap(b, c);
    if (b.at.y < a.at.y) std::swap(a, b);
    const int middle_row = first_pixel(b.at.y, top_, bottom_);
    const int end_row = first_pixel(c.at.y, top_, bottom_);
    for (int y = first_pixel(a.at.y, top_, bottom_); y < end_row; ++y) {
      Corner left = at_height(a, c, y + 0.5);
      Corner right = y < middle_row ? at_height(a, b, y + 0.5) : at_height(b, c, y + 0.5);
      if (right.at.x < left.at.x) std::swap(left, right);
      draw_span(y, left, right);
    }
  }

  void draw_span(int y, const Corner& left, const Corner& right) {
    const int end = first_pixel(right.at.x, 0, raster_.camera.width);
    const double per_pixel = 1 / (right.at.x - left.at.x);
    for (int x = first_pixel(left.at.x, 0, raster_.camera.width); x < end; ++x) {
      const Corner here = between(left, right, (x + 0.5 - left.at.x) * per_pixel);
      const auto depth = static_cast<float>(here.at.z);
      const std::size_t pixel = raster_.index(x, y);
      if (depth < raster_.depths[pixel]) plot_(pixel, number_, depth, here);
    }
  }

  const Raster& raster_;
  int top_;
  int bottom_;
  const Plot& plot_;
  std::uint32_t number_ = 0;
  std::vector<Vec3> points_;
};

struct Placed {
  Vec3 center;
  double reach = 0;
  std::uint32_t item = 0;
};

/// Those in view, nearest first, so that most hidden pixels cost one comparison.
std::vector<Placed> place_items(const std::vector<Item>& items, const Camera& camera) {
  std::vector<Placed> placed;
  for (std::uint32_t item = 0; item < items.size(); ++item) {
    const Vec3 center = camera.to_view(items[item].pose.position);
    const double reach = items[item].reach * camera.scale + 1;
    if (center.x + reach > 0 && center.x - reach < camera.width) {
      placed.push_back({center, reach, item});
    }
  }
  std::sort(placed.begin(), placed.end(), [](const Placed& a, const Placed& b) {
    return std::pair(a.center.z, a.item) < std::pair(b.center.z, b.item);
  });
  return placed;
}

template <class Plot>
void draw(const std::vector<Item>& items, const Raster& raster, const Plot& plot) {
  const std::vector<Placed> placed = place_items(items, raster.camera);
  for_each_chunk(raster.camera.height, band_rows, [&](std::size_t /*chunk*/, int top, int bottom) {
    Band<Plot> band(raster, top, bottom, plot);
    for (const Placed& one : placed) {
      if (one.center.y + one.reach > top && one.center.y - one.reach < bottom) {
        band.draw(items[one.item], one.item, one.center);
      }
    }
  });
}

void clear(Raster& raster, const Camera& camera) {
  raster.camera = camera;
  raster.depths.assign(raster.index(0, camera.height), far_away);
}

}  // namespace

void draw_surfaces(const std::vector<Item>& items, const Camera& camera, Raster& raster) {
  clear(raster, camera);
  raster.samples.resize(raster.depths.size());
  draw(items, raster, [&](std::size_t pixel, std::uint32_t item, float depth, const Corner& seen) {
    raster.depths[pixel] = depth;
    raster.samples[pixel] = {item, narrowed(seen.normal), static_cast<float>(seen.value)};
  });
}

void draw_depths(const std::vector<Item>& items, const Camera& camera, Raster& raster) {
  clear(raster, camera);
  draw(items, raster,
       [&](std::size_t pixel, std::uint32_t /*item*/, float depth, const Corner& /*seen*/) {
         raster.depths[pixel] = depth;
       });
}

void draw_haze(const std::vector<Item>& items, const Raster& raster, std::vector<float>& haze) {
  haze.assign(items.empty() ? 0 : raster.depths.size(), 0);
  draw(items, raster,
       [&](std::size_t pixel, std::uint32_t /*item*/, float /*depth*/, const Corner& seen) {
         const Vec3& normal = seen.normal;
         const double slant = 1 - std::abs(normal.z);
         // The sideways term tells apart two faces at the same slant.
         haze[pixel] += static_cast<float>(0.08 + 0.22 * slant * slant * slant +
                                           0.025 * (normal.x + 0.6 * normal.y));
       });
}

}  // namespace stiction::picture
