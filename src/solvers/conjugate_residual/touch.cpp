#include "solvers/conjugate_residual/touch.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stiction::conjugate_residual {
namespace {

// Of the target: the least aim. Opening a gap gives a body speed, and rigid ones keep all of it.
constexpr double rigid_floor = 0.015;
constexpr double soft_floor = 0.2;

double linear_distance(const Proximity& line, const std::array<Vec3, 4>& points) {
  Vec3 between;
  for (std::size_t i = 1; i < 4; ++i) between += (points[i] - points[0]) * line.weights[i];
  return dot(between, line.normal);
}

}  // namespace

double target_gap(const SurfaceVertex& a, const SurfaceVertex& b) {
  return std::max(a.radius + b.radius - solid_radii(a, b), std::min(a.offset, b.offset) / 2);
}

Touch::Touch(const SurfaceView& surface, FeaturePair features, Reads<Vec3> start, double push)
    : pair(features), corners(surface.corners(features)) {
  const SurfaceVertex& a = surface.vertices[corners[0]];
  const SurfaceVertex& b = surface.vertices[corners[3]];
  radii = solid_radii(a, b);
  target = target_gap(a, b);
  line = seen = proximity(pair.kind(), corner_positions(start, corners));
  const bool rigid = a.rigid && b.rigid;
  const double floor = target * (rigid ? rigid_floor : soft_floor);
  // Rigid bodies keep the gaps that they have: a structure cannot open all its joints at once.
  const double wanted = gap() + (rigid ? 0 : std::min(push, 0.2 * target));
  // Bodies that start overlapped part by one target a step.
  aim = std::min(std::clamp(wanted, floor, target), gap() + target);
  tolerance = std::max(aim, floor) / 2;
}

double Touch::linear_gap(Reads<Vec3> positions) const {
  return linear_distance(line, corner_positions(positions, corners)) - radii;
}

/// Features that turn close their gap on a curve. So a pair that blocks is seen at its impact, or
/// at the trial with a signed distance, whichever foresees the deeper overlap.
void Touch::look(Reads<Vec3> safe, Reads<Vec3> trial) {
  const std::array<Vec3, 4> end = corner_positions(trial, corners);
  seen = proximity(pair.kind(), end);
  if (!blocks() || pair.kind() == PairKind::vertex_plane) return;
  std::array<Vec3, 4> then = corner_positions(safe, corners);
  for (std::size_t i = 0; i < 4; ++i) then[i] += (end[i] - then[i]) * time;
  const Proximity impact = proximity(pair.kind(), then);
  if (support(seen) == 4 && dot(seen.normal, impact.normal) < 0) {
    seen = {seen.weights, -seen.normal, -seen.distance};
  }
  constexpr double least_cosine = 0.7;
  if (dot(seen.normal, impact.normal) < least_cosine ||
      linear_distance(impact, end) < seen.distance) {
    seen = impact;
  }
}

int support(const Proximity& closest) {
  return static_cast<int>(4 - std::count(closest.weights.begin(), closest.weights.end(), 0.0));
}

double likeness(const Touch& a, const Touch& b) {
  const auto product = [](const Touch& one, const Touch& two) {
    double sum = 0;
    for (std::size_t i = 0; i < 4; ++i) {
      for (std::size_t j = 0; j < 4; ++j) {
        if (one.corners[i] == two.corners[j]) sum += one.line.weights[i] * two.line.weights[j];
      }
    }
    return sum;
  };
  return product(a, b) * dot(a.line.normal, b.line.normal) /
         std::sqrt(product(a, a) * product(b, b));
}

/// Pushing on one point of a feature tilts it, and the closest point runs to the other end. The
/// secant through the last two ways finds the share at which it would stay.
void Touch::blend() {
  constexpr double largest_turn = std::numbers::pi / 12;
  constexpr double least_share = 0.1;
  double before = 0;
  double again = 0;
  for (std::size_t i = 0; i < 4; ++i) {
    const double way = seen.weights[i] - line.weights[i];
    before += last_way_[i] * last_way_[i];
    again += last_way_[i] * way;
    last_way_[i] = way;
  }
  double share = before == 0 ? 0.5 : again < before ? last_share_ * before / (before - again) : 1;
  share = std::clamp(share, least_share, 1.0);
  const double turn =
      std::atan2(norm(cross(line.normal, seen.normal)), dot(line.normal, seen.normal));
  if (turn * share > largest_turn) share = largest_turn / turn;
  last_share_ = share;
  const Vec3 aside =
      normalized(seen.normal - line.normal * std::cos(turn), perpendicular(line.normal));
  line.normal = normalized(line.normal * std::cos(turn * share) + aside * std::sin(turn * share));
  for (std::size_t i = 0; i < 4; ++i) line.weights[i] += last_way_[i] * share;
}

}  // namespace stiction::conjugate_residual
