#include "collision/ridge_pair.hpp"

#include <algorithm>
#include <cmath>

#include "collision/landing.hpp"
#include "collision/mesh_contact.hpp"

namespace stiction {
namespace {

constexpr double almost_flat = 0.1;  // A sine.

// Gives the landing both ends of a ridge. The crossing moves from `start` by `change`, as fractions
// of the ridge. `line` and `up` are in the mesh's own axes.
void bound_by_ends(Landing& landing, const Ridge& ridge, const Vec3& line, const Vec3& up,
                   double start, double change) {
  const double length = norm(line);
  for (std::size_t end = 0; end < 2; ++end) {
    const double inside = (end == 0 ? start : 1 - start) * length;
    const double inside_later = inside + (end == 0 ? change : -change) * length;
    if (inside >= 0 && inside_later >= 0) {
      continue;
    }
    const Vec3 out = line / (end == 0 ? -length : length);
    const Vec3& onward = ridge.mesh->steepest_spoke(ridge.ends[end], out);
    if (dot(onward, out) > 0.8 && dot(onward, up) > exact_fit) {
      landing.valley(inside, inside_later, length / 2);
    } else {
      landing.border(inside, inside_later);
    }
  }
}

}  // namespace

double collide_ridges(const PairFrame& frame, const Ridge& a, const Ridge& b, double loose,
                      bool cut) {
  const Vec3 across = cross(b.line, a.line);
  const double area_squared = norm_squared(across);
  const double side = std::copysign(1.0, dot(across, b.outward - a.outward));
  const std::array<Vec3, 4> faces{b.faces[0], b.faces[1], -a.faces[0], -a.faces[1]};
  const Vec3& rising = faces[farthest_of(faces, across * side)];
  const double scaled_rise = std::max(0.0, side * dot(across, rising));
  if (scaled_rise * scaled_rise > loose * loose * area_squared ||
      area_squared <= 1e-11 * norm_squared(a.line) * norm_squared(b.line)) {
    return infinity;
  }
  Vec3 normal = across * (side / std::sqrt(area_squared));
  if ((b.mesh->solid && dot(normal, b.outward) <= 0) ||
      (a.mesh->solid && dot(normal, a.outward) >= 0)) {
    return infinity;
  }
  const Vec3 offset = a.start - b.start;
  double gap = dot(normal, offset);
  const double rise = dot(normal, rising);
  const double way_out = rise > exact_fit ? infinity : std::max(-gap, 0.0);
  if (gap < -frame.flush ? !cut : !(a.owned && b.owned)) {
    return way_out;
  }

  const Vec3 gauge_a = cross(b.line, across) / area_squared;
  const Vec3 gauge_b = cross(a.line, across) / area_squared;
  const double along_a = dot(offset, gauge_a);
  const double along_b = dot(offset, gauge_b);
  const Vec3 travel = frame.relative.at(a.start + a.line * std::clamp(along_a, 0.0, 1.0));
  if (rise > exact_fit) {
    // The face beside the ridge touches first. Its normal cannot trip a body that slides, but it
    // is only a guess at what takes over, so it serves neither from afar nor for a depth. The
    // exception is a ridge that lies almost flat in the face, and would otherwise pivot on one end.
    normal = normalized(normal - rising * rise);
    const bool flat = rise <= almost_flat && a.mesh->solid && b.mesh->solid;
    if (gap < 0 ? !flat && (gap < -frame.flush || a.is_thin() || b.is_thin())
                : gap > frame.margin && rise * norm(cross(travel, normal)) > frame.margin) {
      return way_out;
    }
    gap /= std::sqrt(1 - rise * rise);
  }
  const double end_gap = gap + dot(normal, travel);
  if (std::min(gap, end_gap) > frame.margin + frame.slack) {
    return way_out;
  }
  Landing landing(frame, gap, end_gap);
  const double change_a = gap < -frame.slack ? 0 : dot(travel, gauge_a);
  const double change_b = gap < -frame.slack ? 0 : dot(travel, gauge_b);
  bound_by_ends(landing, b, b.line, normal, along_b, change_b);
  if (!landing.missed()) {
    bound_by_ends(landing, a, frame.axes_a * a.line, frame.axes_a * -normal, along_a, change_a);
  }
  if (!landing.missed()) {
    frame.add(normal, a.start + a.line * std::clamp(along_a + change_a * landing.time(), 0.0, 1.0),
              b.start + b.line * std::clamp(along_b + change_b * landing.time(), 0.0, 1.0), gap);
  }
  return way_out;
}

}  // namespace stiction
