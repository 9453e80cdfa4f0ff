// A sphere that travels past a shape, in a kernel. It follows the rules of docs/collision.md: each
// contact is the plane of the first touch or the closest approach, and seams take none.
#pragma once

#include <array>
#include <cmath>

#include "collision/grains/nearest.hpp"

namespace stiction::grains {

struct SphereTouch {
  Vec3 normal;  ///< From the shape to the sphere.
  double gap;   ///< At the start of the travel.
};

class SphereSweep {
 public:
  static constexpr int most_touches = 8;

  /// All in the shape's frame. Tolerances are shares of `size`.
  STICTION_INLINE SphereSweep(const Vec3& center, const Vec3& travel, double radius, double size,
                              double margin)
      : center_(center),
        travel_(travel),
        radius_(radius),
        margin_(margin),
        flush_(1e-3 * size),
        slack_(1e-5 * size) {}

  STICTION_INLINE void collide(const ShapeView& shapes, NodeRange tree) {
    const Vec3 end = center_ + travel_;
    const Aabb box = Aabb{min(center_, end), max(center_, end)}.grown(radius_ + margin_);
    for_each_overlap(shapes.nodes.part(tree.first, tree.count), box, [&](std::uint32_t item) {
      if ((item & ShapeView::face_bit) != 0) {
        collide_face(shapes, shapes.faces[item - ShapeView::face_bit]);
      } else if (SphereTouch touch{}; sweep(shapes.primitives[item], touch)) {
        add(touch);
      }
    });
    // The back of a thin wall also has the centre behind it, but then its front is overlapped too.
    for (int index = 0; index < count_; ++index) {
      if (touches_[index].gap < 0) return;
    }
    if (buried_.gap > -infinity) add(buried_);
  }

  [[nodiscard]] STICTION_INLINE int count() const { return count_; }
  STICTION_INLINE const SphereTouch& operator[](int index) const { return touches_[index]; }

 private:
  /// The distance to a convex piece is convex along the path, so Newton's method never passes its
  /// root. Where there is no root, bisection finds the closest approach.
  template <class Piece>
  STICTION_INLINE bool sweep(const Piece& piece, SphereTouch& touch) const {
    Nearest at = nearest_on(piece, center_);
    double time = 0;
    double late = 1;
    for (int probe = 0; probe < 32; ++probe) {
      const double gap = at.distance - radius_;
      const double closing = -dot(at.normal, travel_);
      if (gap - larger(closing, 0.0) * (late - time) > margin_) return false;
      if (gap <= slack_ / 16 || closing * (late - time) <= slack_ / 16) break;
      double next = time + gap / closing;
      if (next >= late) next = late == 1 && probe < 8 ? 1 : (time + late) / 2;
      const Nearest there = nearest_on(piece, center_ + travel_ * next);
      if (dot(there.normal, travel_) < 0) {
        at = there;
        time = next;
      } else {
        late = next < 1 ? next : 1 - 1e-9;
      }
    }
    const Vec3 offset = at.normal * at.distance - travel_ * time;  // From the surface to the start.
    // A sphere that is level with the face beyond an edge rolls on without catching.
    const bool level = time > 0 && std::abs(dot(at.face, offset) - radius_) <= flush_ &&
                       dot(at.face, at.normal) > 0.999 && dot(at.normal - at.face, travel_) < 0;
    touch.normal = level ? at.face : at.normal;
    touch.gap = dot(touch.normal, offset) - radius_;
    return true;
  }

  STICTION_INLINE void collide_face(const ShapeView& shapes, const Face& face) {
    const Reads<FaceSide> sides = shapes.sides.part(face.first, face.count);
    const double height = dot(face.normal, center_ - sides[0].corner);
    const Vec3 up = height < 0 ? -face.normal : face.normal;
    const double gap = std::abs(height) - radius_;
    const double closing = -dot(up, travel_);
    if (gap - larger(closing, 0.0) > margin_) return;
    if (height >= 0 || face.solid == 0) {
      const double time = gap > 0 && closing > 0 ? smaller(1.0, gap / closing) : 0;
      // A sphere that skims a face may leave it in the step, and be pressed on it before then.
      const bool skims = gap <= margin_ && closing <= gap + flush_ && lands(sides, up, 0, 0);
      if (skims || lands(sides, up, time, gap < closing ? 1 : time)) add({up, gap});
    } else if (gap < -flush_ && height - radius_ > buried_.gap && lands(sides, up, 0, 0)) {
      buried_ = {face.normal, height - radius_};
    }
    for (std::size_t index = 0; index < sides.size(); ++index) {
      if (sides[index].owns_edge == 0) continue;
      collide_edge(shapes, face, sides[index], sides[index + 1 < sides.size() ? index + 1 : 0]);
    }
  }

  /// Whether the centre is over the face at `time`. Out of a valley it may also get there `later`:
  /// a sphere that is slightly sunk in one face meets the next one's plane too soon.
  [[nodiscard]] STICTION_INLINE bool lands(Reads<FaceSide> sides, const Vec3& up, double time,
                                           double later) const {
    for (std::size_t index = 0; index < sides.size(); ++index) {
      const FaceSide& side = sides[index];
      const double inside = dot(side.inward, center_ - side.corner);
      const double speed = dot(side.inward, travel_);
      const double when = speed > 0 && dot(up, side.wing) > exact_fit ? later : time;
      if (inside + speed * when < -slack_) return false;
    }
    return true;
  }

  /// An edge or a corner takes a contact only from where no face beside it stands higher.
  STICTION_INLINE void collide_edge(const ShapeView& shapes, const Face& face, const FaceSide& side,
                                    const FaceSide& next) {
    const Vec3 offset = center_ - side.corner;
    if (dot(offset, side.front) < 0 && dot(offset, side.beyond) < 0) return;
    const Edge edge{side, next.corner - side.corner};
    SphereTouch touch{};
    if (!sweep(edge, touch)) return;
    const double along = dot(touch.normal, edge.run) / norm(edge.run);
    double rise = larger(dot(touch.normal, side.inward), dot(touch.normal, side.wing));
    Vec3 outward = side.outward;
    if (std::abs(along) > exact_fit) {
      const FaceSide& end = along > 0 ? next : side;
      outward = end.corner_outward;
      rise = -1;
      for (std::uint32_t spoke = 0; spoke < end.spoke_count; ++spoke) {
        rise = larger(rise, dot(touch.normal, shapes.spokes[end.first_spoke + spoke]));
      }
    }
    if (rise <= sweep_fit && (face.solid == 0 || dot(touch.normal, outward) > 0)) add(touch);
  }

  /// Of two that face the same way, or the two most alike when there is no room, the deeper stays.
  STICTION_INLINE void add(const SphereTouch& touch) {
    int twin = 0;
    double likeness = -1;
    for (int index = 0; index < count_; ++index) {
      if (const double facing = dot(touches_[index].normal, touch.normal); facing > likeness) {
        likeness = facing;
        twin = index;
      }
    }
    if (likeness < 1 - 1e-6 && count_ < most_touches) {
      touches_[count_++] = touch;
    } else if (least_gap(touch) < least_gap(touches_[twin])) {
      touches_[twin] = touch;
    }
  }

  [[nodiscard]] STICTION_INLINE double least_gap(const SphereTouch& touch) const {
    return touch.gap + smaller(0.0, dot(touch.normal, travel_));
  }

  static constexpr double exact_fit = 1e-4;  ///< Radians.
  static constexpr double sweep_fit = 2e-3;  ///< How far `sweep` may stop short of the true normal.

  Vec3 center_;
  Vec3 travel_;
  double radius_;
  double margin_;
  double flush_;
  double slack_;
  /// The way out of a solid mesh that has the centre just inside it.
  SphereTouch buried_{{}, -infinity};
  int count_ = 0;
  std::array<SphereTouch, most_touches> touches_{};
};

}  // namespace stiction::grains
