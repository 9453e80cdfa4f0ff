// A sphere is cut into columns along z, and what others cover of each column is exact.
#include "geometry/clump.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stiction {
namespace {

constexpr int ring_count = 128;
constexpr int sectors = 128;

struct Ball {
  Vec3 center;
  double radius = 0;
};

/// The integrals of 1, x and x x^T.
struct Moments {
  double volume = 0;
  Vec3 first;
  Mat3 second;

  void add_column(const Vec3& foot, double area, double low, double high) {
    const double length = high - low;
    const Vec3 middle = foot + Vec3{0, 0, (low + high) / 2};
    volume += area * length;
    first += middle * (area * length);
    second +=
        (outer(middle, middle) + Mat3::diagonal({0, 0, length * length / 12})) * (area * length);
  }
};

void add_covered(const Ball& ball, std::span<const Ball> others, Moments& sum) {
  constexpr double ring_angle = std::numbers::pi / 2 / ring_count;
  constexpr double sector_angle = 2 * std::numbers::pi / sectors;
  std::vector<std::array<double, 2>> spans;
  for (int ring = 0; ring < ring_count; ++ring) {
    const double out = ball.radius * std::sin((ring + 0.5) * ring_angle);
    const double half = ball.radius * std::cos((ring + 0.5) * ring_angle);
    const double area = out * half * ring_angle * sector_angle;
    for (int sector = 0; sector < sectors; ++sector) {
      const double angle = (sector + (ring % 2 == 0 ? 0 : 0.5)) * sector_angle;
      const Vec3 foot = ball.center + Vec3{std::cos(angle), std::sin(angle), 0} * out;
      spans.clear();
      for (const Ball& other : others) {
        const Vec3 to = other.center - foot;
        const double square = other.radius * other.radius - to.x * to.x - to.y * to.y;
        if (square > 0) spans.push_back({to.z - std::sqrt(square), to.z + std::sqrt(square)});
      }
      std::sort(spans.begin(), spans.end());
      double done = -half;
      for (const auto& [from, to] : spans) {
        const double low = std::max(from, done);
        const double high = std::min(to, half);
        if (high <= low) continue;
        sum.add_column(foot, area, low, high);
        done = high;
      }
    }
  }
}

}  // namespace

MassProperties without_overlaps(const MassProperties& whole, std::span<const Part> spheres) {
  std::vector<Ball> balls;
  for (const Part& part : spheres) {
    balls.push_back({part.pose.position - whole.center, std::get<Sphere>(part.geometry).radius});
  }
  // The quadrature then runs over the smaller of each two.
  std::stable_sort(balls.begin(), balls.end(),
                   [](const Ball& a, const Ball& b) { return a.radius > b.radius; });
  Moments covered;
  std::vector<Ball> others;
  for (std::size_t i = 0; i < balls.size(); ++i) {
    others.clear();
    for (const Ball& other : std::span(balls).first(i)) {
      if (norm(other.center - balls[i].center) < other.radius + balls[i].radius) {
        others.push_back(other);
      }
    }
    if (!others.empty()) add_covered(balls[i], others, covered);
  }
  const double volume = whole.volume - covered.volume;
  const Vec3 shift = -covered.first / volume;
  return {volume, whole.center + shift,
          whole.inertia - inertia_of(covered.second + outer(shift, shift) * volume)};
}

}  // namespace stiction
