#include "solvers/conjugate_residual/safe_path.hpp"

#include <algorithm>

#include "exec/reduce.hpp"
#include "math/aabb.hpp"
#include "solvers/conjugate_residual/touch.hpp"

namespace stiction::conjugate_residual {

void SafePath::set_surface(const FeatureSurface& features) {
  collider_.set_surface(features);
  surface_ = collider_.surface();
  least_offset_ = infinity;
  for (const std::uint32_t point : features.points) {
    least_offset_ = std::min(least_offset_, features.vertices[point].offset);
  }
}

void SafePath::begin(std::span<const Vec3> start, std::size_t slot_count) {
  start_.upload(start);
  safe_.upload(start);
  slots_.assign_zeros(slot_count);
  share_ = slack_ = deepest_overlap_ = 0;
}

bool SafePath::needs_no_sweep() const {
  return slack_ > 0 && largest_of(trial_.size(), [&](std::size_t vertex) {
                         return norm_squared(trial_.view()[vertex] - safe_.view()[vertex]);
                       }) < slack_ * slack_;
}

FeatureSweep SafePath::sweep() {
  const FeatureSweep sweep = collider_.sweep(safe_, trial_);
  slack_ = deepest_overlap_ = 0;
  least_gap_ = least_offset_;
  for (const FeatureHit& hit : std::span(sweep.hits.data(), sweep.hits.size())) {
    if (hit.time < 1) continue;
    const std::array<std::uint32_t, 4> corners = surface_.corners(hit.pair);
    const SurfaceVertex& a = surface_.vertices[corners[0]];
    const SurfaceVertex& b = surface_.vertices[corners[3]];
    const double distance = (hit.time - 1) * clearance(a, b);
    least_gap_ = std::min(least_gap_, distance - solid_radii(a, b));
    deepest_overlap_ = std::max(deepest_overlap_, a.radius + b.radius - distance);
  }
  return sweep;
}

void SafePath::advance(double fraction, Reads<Vec3> slots) {
  if (fraction == 1) {
    safe_.assign(trial_);
    slots_.assign(slots);
    share_ = 1;
    // Both features of a pair may move, so no gap loses more than 0.4 of itself.
    slack_ = 0.2 * least_gap_;
    return;
  }
  const auto approach = [fraction](Writes<Vec3> from, Reads<Vec3> to) {
    for_each_index(from.size(), [&](std::size_t i) { from[i] += (to[i] - from[i]) * fraction; });
  };
  approach(safe_, trial_);
  approach(slots_, slots);
  share_ += (1 - share_) * fraction;
}

}  // namespace stiction::conjugate_residual
