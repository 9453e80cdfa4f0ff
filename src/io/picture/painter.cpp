#include "io/picture/painter.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/random.hpp"
#include "io/picture/overlay.hpp"
#include "io/picture/shading.hpp"

namespace stiction::picture {
namespace {

constexpr int least_pixels = 16;
constexpr int most_pixels = 4096;

void check(const PictureOptions& options) {
  const auto [least, most] = std::minmax({options.width.value(), options.height.value()});
  if (least < least_pixels || most > most_pixels) {
    refuse("--size is {}x{}. Each side must be from {} to {} pixels.", *options.width,
           *options.height, least_pixels, most_pixels);
  }
  if (!(options.zoom >= 0.01 && options.zoom <= 1000)) {
    refuse("--zoom is {}, but must be from 0.01 to 1000.", options.zoom);
  }
  if (!(std::abs(options.elevation_degrees) <= 90)) {
    refuse("--elevation is {}, but must be from -90 to 90 degrees.", options.elevation_degrees);
  }
  if (!(std::abs(options.azimuth_degrees) <= 360)) {
    refuse("--azimuth is {}, but must be from -360 to 360 degrees.", options.azimuth_degrees);
  }
}

/// Staging holds all its frames in memory at once, so it takes fewer of a large scene.
std::size_t frames_to_stage(const RecordingHeader& header, const std::vector<FrameInfo>& series) {
  std::size_t bodies = 1;
  for (const RecordedShape& shape : header.shapes) bodies += shape.tie_corners.size();
  for (const FrameInfo& frame : series) bodies = std::max(bodies, frame.body_count);
  return std::clamp<std::size_t>(400'000 / bodies, 3, 40);
}

}  // namespace

std::vector<FrameInfo> spread(const std::vector<FrameInfo>& frames, std::size_t most) {
  if (frames.size() <= most) return frames;
  const std::size_t stride = (frames.size() + most - 3) / (most - 1);
  std::vector<FrameInfo> kept;
  for (std::size_t at = 0; at + 1 < frames.size(); at += stride) kept.push_back(frames[at]);
  kept.push_back(frames.back());
  return kept;
}

Painter::Painter(RecordingReader& reader, const std::vector<FrameInfo>& series,
                 const PictureOptions& options)
    : cast_(reader.header(), options.hide),
      kinds_(kind_colours(reader.header())),
      cut_(options.cut) {
  check(options);
  std::erase_if(kinds_.legend, [&](const Swatch& swatch) {
    return std::count(options.hide.begin(), options.hide.end(), swatch.name) > 0;
  });
  std::vector<RecordedFrame> shown;
  for (const FrameInfo& info : spread(series, frames_to_stage(reader.header(), series))) {
    shown.push_back(reader.frame(info.index, {.motion = true}));
  }
  staging_ = stage(cast_, shown, reader.frame(0), options);
  // Long straight edges show steps sooner than grains do, and a lone picture can afford more.
  const bool small = *options.width * *options.height <= 1'200'000;
  if (small && series.size() == 1 && series[0].body_count < 5000) samples_ = 3;
  const double interval = reader.frame_count() > 1 ? reader.frame_info(1).time : 1;
  if (interval > 0) time_decimals_ = static_cast<int>(std::ceil(-std::log10(interval) - 1e-6));
  time_decimals_ = std::clamp(time_decimals_, 2, 12);
}

Colour Painter::colour_of(const RecordedFrame& frame, const Item& item) const {
  const RecordedBody& body = frame.bodies[item.body];
  const Colour& colour = kinds_.colours[body.kind];
  if (!cast_.moves(frame, item)) return colour;
  if (staging_.colouring != Colouring::body) {
    return ramp_colour(coloured_value(frame, item.body, staging_.colouring) / staging_.top_value);
  }
  if (!kinds_.shared[body.kind]) return colour;
  // Each body keeps a shade of its own, so that the eye can follow it.
  const double tone = Random(body.id).uniform(-0.16, 0.26);
  return tone < 0 ? colour * (1 + tone) : mixed(colour, {1, 1, 1}, tone);
}

Image Painter::paint(const RecordedFrame& frame) {
  const Camera camera = staging_.camera.refined(samples_);
  const Vec3 level_inward = cross({0, 0, 1}, camera.axes.x);
  std::vector<Item> solid;
  std::vector<Item> see_through;
  std::vector<Colour> colours;
  for (const Item& item : cast_.items(frame, staging_.colouring)) {
    if (staging_.see_through[frame.bodies[item.body].kind]) {
      see_through.push_back(item);
    } else if (!cut_ || !cast_.moves(frame, item) ||
               dot(item.pose.position - staging_.cut_at, level_inward) > -item.reach / 2) {
      solid.push_back(item);
      colours.push_back(colour_of(frame, item));
    }
  }
  const Backdrop backdrop(cast_.planes(frame), staging_, camera, samples_);
  draw_surfaces(solid, camera, raster_);
  backdrop.draw(raster_, solid.size());
  draw_haze(see_through, raster_, haze_);
  draw_depths(solid, staging_.light, shadows_);
  const Light light(raster_, shadows_, samples_);
  Image image =
      shade({solid, colours, raster_, haze_, backdrop, light, samples_, staging_.top_value});
  draw_overlay(image, kinds_.legend, staging_, frame.time, time_decimals_);
  return image;
}

}  // namespace stiction::picture
