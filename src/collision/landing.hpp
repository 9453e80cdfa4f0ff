// Whether a point that nears a face's plane does so over the face.
#pragma once

#include <algorithm>

#include "collision/interval.hpp"
#include "collision/pair_frame.hpp"
#include "collision/polygon_mesh.hpp"

namespace stiction {

/// Takes each border of the face as the point's distance inside it at both ends of the step.
class Landing {
 public:
  Landing(const PairFrame& frame, double gap, double end_gap)
      : margin_(frame.margin + frame.slack), slack_(frame.slack) {
    if (gap <= 0 || end_gap < 0) {  // Only the place of the touch counts.
      times_.from = gap > 0 ? gap / (gap - end_gap) : 0;
      times_.to = gap < -slack_ ? 0 : 1;
      latest_ = times_.from;
    } else {  // Closes the wedge that opens over a ridge.
      times_.keep_positive(margin_ - gap, margin_ - end_gap);
      slack_ += std::min(gap, end_gap);
    }
    touch_ = times_.from;
  }

  void border(double start, double end) { times_.keep_positive(start + slack_, end + slack_); }

  /// Past a valley the plane runs under the surface, for `width` at least, so it does no harm
  /// there. A point that slides down the other slope meets the face where it crosses the valley.
  void valley(double start, double end, double width) {
    if (start + (end - start) * touch_ < -width) {
      times_.to = -1;
    }
    const double allowance = std::min(width, margin_);
    times_.keep_positive(start + allowance, end + allowance);
    if (start < 0 && end > start) {
      latest_ = std::max(latest_, start / (start - end));
    }
  }

  [[nodiscard]] bool missed() const { return times_.empty(); }
  [[nodiscard]] bool landed() const { return !missed() && times_.from <= latest_; }

 private:
  double margin_;
  double slack_;
  Interval times_;
  double touch_ = 0;
  double latest_ = 1;
};

/// `hub` moves by `travel`, and carries a point whose height over the polygon, along `up`, goes
/// from `gap` to `end_gap`.
inline bool lands_on(const PairFrame& frame, const PolygonMesh& mesh,
                     const PolygonMesh::Polygon& polygon, const Vec3& up, const Vec3& hub,
                     const Vec3& travel, double gap, double end_gap) {
  if (std::min(gap, end_gap) > frame.margin + frame.slack) {
    return false;
  }
  Landing landing(frame, gap, end_gap);
  for (std::uint32_t i = polygon.first; i < polygon.end() && !landing.missed(); ++i) {
    const PolygonMesh::Side& side = mesh.sides[i];
    const Vec3 offset = hub - mesh.corners[i];
    const double start = dot(side.inward, offset);
    const double end = start + dot(side.inward, travel);
    if (start >= 0 && end >= 0) {
      continue;
    }
    if (side.fold != PolygonMesh::Fold::flat && side.fold != PolygonMesh::Fold::rim &&
        dot(up, side.wing) > 0 &&
        dot(PolygonMesh::normal_beyond(side, up), offset) >= -frame.margin - frame.flush) {
      landing.valley(start, end, side.width);
    } else {
      landing.border(start, end);
    }
  }
  return landing.landed();
}

}  // namespace stiction
