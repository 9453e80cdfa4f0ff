#include "io/picture/overlay.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "io/picture/backdrop.hpp"
#include "io/picture/lettering.hpp"
#include "io/wording.hpp"

namespace stiction::picture {
namespace {

/// Places are in pixels, and lengths in units of the text's height.
class Overlay {
 public:
  explicit Overlay(Image& image)
      : image_(image), unit_(std::max(13.0, std::min(image.width, image.height) / 42.0)) {}

  void time(const std::string& text) { label(text, {unit_, 1.4 * unit_, 0}, 0); }

  void axes_and_scale(const Staging& staging) {
    constexpr std::array names{"x", "y", "z"};
    constexpr std::array colours{rgb(0xc4473d), rgb(0x3d8f5f), rgb(0x3a6bbf)};
    const Vec3 origin{3 * unit_, image_.height - 3 * unit_, 0};
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3 way = scaled(staging.camera.axes.column(axis), {1, 1, 0});
      if (norm(way) < 0.2) continue;
      const Vec3 tip = origin + way * (1.7 * unit_);
      stroke(origin, tip, 0.1, colours.at(axis));
      const Vec3 at = tip + normalized(way) * (0.6 * unit_);
      draw_text(image_, names.at(axis), at.x - 0.25 * unit_, at.y - 0.1 * unit_, unit_,
                colours.at(axis));
    }
    const Vec3 left{6.5 * unit_, image_.height - 1.5 * unit_, 0};
    const Vec3 right = left + Vec3{staging.grid_step * staging.camera.scale, 0, 0};
    const Vec3 tick{0, 0.25 * unit_, 0};
    stroke(left, right, 0.07, ink);
    for (const Vec3& end : {left, right}) stroke(end - tick, end + tick, 0.07, ink);
    label(fmt::format("{:g} m", staging.grid_step), (left + right) / 2 - Vec3{0, unit_, 0}, 0.5);
  }

  void ramp(const std::string& title, double top) {
    const double length = std::min(11 * unit_, 0.3 * image_.width);
    const Vec3 left{image_.width - 1.8 * unit_ - length, image_.height - 2.3 * unit_, 0};
    for (int column = 0; column < length; ++column) {
      for (int row = 0; row < 0.6 * unit_; ++row) {
        image_.blend(static_cast<int>(left.x) + column, static_cast<int>(left.y) + row,
                     ramp_colour(column / length), 1);
      }
    }
    label(title, left + Vec3{length / 2, -0.8 * unit_, 0}, 0.5);
    for (const double share : {0.0, 0.5, 1.0}) {
      label(fmt::format("{:.3g}", share * top), left + Vec3{share * length, 1.35 * unit_, 0},
            share == 1 ? 0.7 : 0.5);
    }
  }

  void names(const std::vector<Swatch>& legend) {
    Vec3 at{image_.width - 1.4 * unit_, 1.4 * unit_, 0};
    for (const Swatch& swatch : legend) {
      label(printable(swatch.name), at - Vec3{0.8 * unit_, 0, 0}, 1);
      stroke(at, at, 0.75, swatch.colour);
      at.y += 1.3 * unit_;
    }
  }

 private:
  /// `anchor` is 0 for the text's left end and 1 for its right. A halo keeps it legible.
  void label(const std::string& text, const Vec3& at, double anchor) {
    const double left = at.x - anchor * text_width(text, unit_);
    for (const int dx : {-1, 1}) {
      for (const int dy : {-1, 1}) draw_text(image_, text, left + dx, at.y + dy, unit_, background);
    }
    draw_text(image_, text, left, at.y, unit_, ink);
  }

  void stroke(const Vec3& from, const Vec3& to, double thickness, const Colour& colour) {
    const double reach = thickness * unit_ / 2 + 0.5;
    const Aabb box = Aabb{min(from, to), max(from, to)}.grown(reach);
    const Vec3 way = normalized(to - from);
    for (auto y = static_cast<int>(box.low.y); y <= box.high.y; ++y) {
      for (auto x = static_cast<int>(box.low.x); x <= box.high.x; ++x) {
        const Vec3 offset = Vec3{x + 0.5, y + 0.5, 0} - from;
        const double off = norm(offset - way * std::clamp(dot(offset, way), 0.0, norm(to - from)));
        image_.blend(x, y, colour, std::clamp(reach - off, 0.0, 1.0));
      }
    }
  }

  Image& image_;
  double unit_;
};

}  // namespace

void draw_overlay(Image& image, const std::vector<Swatch>& legend, const Staging& staging,
                  double time, int time_decimals) {
  if (image.width < 300 || image.height < 200) return;
  Overlay overlay(image);
  overlay.time(fmt::format("t = {:.{}f} s", time, time_decimals));
  overlay.axes_and_scale(staging);
  if (staging.colouring == Colouring::body) {
    overlay.names(legend);
  } else {
    // In the order of Colouring.
    constexpr std::array titles{
        "", "", "speed (m/s)", "net contact force (N)", "von Mises stress (kPa)", "strain"};
    overlay.ramp(titles.at(static_cast<std::size_t>(staging.colouring)),
                 staging.top_value / (staging.colouring == Colouring::stress ? 1000 : 1));
  }
}

}  // namespace stiction::picture
