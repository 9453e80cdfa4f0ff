// Splits the cloud of colours again and again, each time through the mean of the part that is most
// spread out. giflib's own quantiser keeps five bits a channel, which turns soft shadows to bands.
#include "io/picture/palette.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace stiction::picture {
namespace {

std::uint32_t packed(const Pixel& pixel) { return pixel[0] << 16U | pixel[1] << 8U | pixel[2]; }

struct Shade {
  Colour colour;
  double weight = 0;
};

std::vector<Shade> shades_in(const std::vector<Image>& images) {
  std::vector<std::uint32_t> all;
  for (const Image& image : images) {
    for (const Pixel& pixel : image.pixels) all.push_back(packed(pixel));
  }
  std::sort(all.begin(), all.end());
  std::vector<Shade> shades;
  for (auto run = all.begin(); run != all.end();) {
    const auto end = std::upper_bound(run, all.end(), *run);
    // Less than the count, so that a small legend keeps its colours beside a wide floor.
    shades.push_back({rgb(*run), std::pow(static_cast<double>(end - run), 0.75)});
    run = end;
  }
  return shades;
}

struct Cluster {
  explicit Cluster(std::span<Shade> members) : shades(members) {
    double weight = 0;
    for (const Shade& shade : shades) {
      mean += shade.colour * shade.weight;
      weight += shade.weight;
    }
    mean = mean / weight;
    if (shades.size() == 1) return;
    for (const Shade& shade : shades) {
      spread += scaled(shade.colour - mean, shade.colour - mean) * shade.weight;
    }
  }

  std::span<Shade> shades;
  Colour mean;
  Vec3 spread;
};

}  // namespace

Palette::Palette(const std::vector<Image>& images, std::size_t most) : known_(1U << 24U) {
  std::vector<Shade> shades = shades_in(images);
  std::vector<Cluster> clusters{Cluster(shades)};
  while (clusters.size() < most) {
    Cluster& widest = *std::max_element(
        clusters.begin(), clusters.end(),
        [](const Cluster& a, const Cluster& b) { return largest(a.spread) < largest(b.spread); });
    if (widest.shades.size() == 1) break;
    const int axis = largest_axis(widest.spread);
    const std::span<Shade> members = widest.shades;
    const auto middle = std::partition(members.begin(), members.end(), [&](const Shade& shade) {
      return shade.colour[axis] < widest.mean[axis];
    });
    widest = Cluster({members.begin(), middle});
    clusters.emplace_back(std::span(middle, members.end()));
  }
  for (const Cluster& cluster : clusters) colours_.push_back(to_pixel(cluster.mean));
}

std::uint8_t Palette::nearest(const Pixel& pixel) {
  std::uint8_t& known = known_[packed(pixel)];
  if (known == 0) {
    int least = 1 << 20;
    for (std::size_t index = 0; index < colours_.size(); ++index) {
      const int red = colours_[index][0] - pixel[0];
      const int green = colours_[index][1] - pixel[1];
      const int blue = colours_[index][2] - pixel[2];
      const int distance = red * red + green * green + blue * blue;
      if (distance < least) {
        least = distance;
        known = static_cast<std::uint8_t>(index + 1);
      }
    }
  }
  return known - 1;
}

}  // namespace stiction::picture
