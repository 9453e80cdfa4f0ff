// Whether a point that nears a face's plane does so over the face.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>

#include "collision/interval.hpp"
#include "collision/pair_frame.hpp"
#include "collision/polygon_mesh.hpp"

namespace stiction {

/// Takes each border of the face as the point's distance inside it at both ends of the step.
class Landing {
 public:
  Landing(const PairFrame& frame, double gap, double end_gap, double sunk = 0)
      : slack_(frame.slack), allowance_(frame.margin + frame.slack + sunk) {
    if (gap <= 0 || end_gap < 0) {  // Only the place of the touch counts.
      times_.from = times_.to = gap > 0 ? gap / (gap - end_gap) : 0;
    } else {
      times_.keep_positive(allowance_ - gap, allowance_ - end_gap);
      slack_ += std::min(gap, end_gap);  // Closes the wedge that opens over a ridge.
    }
  }

  void border(double start, double end) { times_.keep_positive(start + slack_, end + slack_); }

  /// Past a valley the plane runs under the surface, for `width` at least, and does no harm there.
  /// The predicted path of a point that slides down the other slope may run there too.
  void valley(double start, double end, double width) {
    const double allowance = std::min(width, allowance_ + std::abs(end - start));
    times_.keep_positive(start + allowance, end + allowance);
  }

  [[nodiscard]] bool missed() const { return times_.empty(); }
  /// The fraction of the step at which it lands.
  [[nodiscard]] double time() const { return times_.from; }

 private:
  double slack_;
  double allowance_;
  Interval times_;
};

/// `hub` moves by `travel`, and carries a point whose height over the polygon, along `up`, goes
/// from `gap` to `end_gap`. Gives the fraction of the step at which it lands.
inline std::optional<double> lands_on(const PairFrame& frame, const PolygonMesh& mesh,
                                      const PolygonMesh::Polygon& polygon, const Vec3& up,
                                      const Vec3& hub, const Vec3& travel, double gap,
                                      double end_gap) {
  if (std::min(gap, end_gap) > frame.margin + frame.slack) {
    return std::nullopt;
  }
  // How far the hub itself is under the face: not at all, where it is the centre of a curve.
  const double sunk = std::max(0.0, dot(up, mesh.corners[polygon.first] - hub));
  Landing landing(frame, gap, end_gap, sunk);
  for (std::uint32_t i = polygon.first; i < polygon.end() && !landing.missed(); ++i) {
    const PolygonMesh::Side& side = mesh.sides[i];
    const Vec3 offset = hub - mesh.corners[i];
    const double start = dot(side.inward, offset);
    const double end = gap < -frame.slack ? start : start + dot(side.inward, travel);
    if (start >= 2 * sunk && end >= 0) {
      continue;
    }
    const bool folded =
        side.fold == PolygonMesh::Fold::ridge || side.fold == PolygonMesh::Fold::valley;
    const double beyond = dot(PolygonMesh::normal_beyond(side, up), offset);
    if (folded && dot(up, side.wing) > 0 && beyond >= -frame.margin - frame.flush - 2 * sunk) {
      landing.valley(start, end, side.width);
    } else if (folded && sunk > frame.slack && dot(up, side.wing) < 0 && beyond > frame.slack) {
      return std::nullopt;  // Under a blade, not in it.
    } else {
      landing.border(start, end);
    }
  }
  return landing.missed() ? std::nullopt : std::optional(landing.time());
}

/// Adds the contact of a point that lands on a face after sliding by about `shift`.
inline void add_landing(const PairFrame& frame, const Vec3& up, const Vec3& point,
                        const Vec3& shift, double gap) {
  frame.add(up, point, point + shift - up * (gap + dot(up, shift)), gap);
}

}  // namespace stiction
