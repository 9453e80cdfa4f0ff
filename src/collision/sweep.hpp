#pragma once

#include <array>
#include <optional>

#include "collision/bvh.hpp"
#include "collision/convex.hpp"
#include "collision/pair_frame.hpp"
#include "collision/separation.hpp"

namespace stiction {

/// A pair's relative motion, as a translation of a and a bound on what their turning adds.
struct Path {
  Vec3 travel;
  double range = 0;  ///< m: the margin and that bound.
};

/// The translation is taken at the centre of `piece`, which should be the smaller one.
[[nodiscard]] inline Path path_at(const PairFrame& frame, const Convex& piece) {
  return {frame.relative.at(piece.center),
          frame.margin + frame.slack + piece.swing(frame.relative.angular)};
}

/// Visits the boxes of a tree that a piece may come in range of.
template <class Visit>
void query_near(const Bvh& tree, const Convex& piece, const Path& path, Visit&& visit) {
  const Aabb box = piece.bounds().grown(path.range);
  if (piece.kind == Convex::Kind::sphere) {
    tree.query(box, path.travel, visit);
    return;
  }
  const auto slab = [&](const Vec3& axis, double half) {
    return Bvh::Slab{axis, dot(axis, piece.center), half + piece.rounding + path.range};
  };
  tree.query(box, path.travel,
             std::array{slab(piece.axes.x, piece.half.x), slab(piece.axes.y, piece.half.y),
                        slab(piece.axes.z, piece.half.z)},
             visit);
}

/// Where two pieces first touch, or come closest.
struct Touch {
  Separation at;
  Vec3 shift;                 ///< How far a has travelled by then.
  double start_distance = 0;  ///< At the start of the step.

  /// Along the normal, at the start of the step.
  [[nodiscard]] double gap() const { return at.distance - dot(at.normal, shift); }
};

/// Empty if the pieces stay out of range.
[[nodiscard]] std::optional<Touch> sweep(const Convex& a, const Convex& b, const Path& path,
                                         double flush);

}  // namespace stiction
