#include "collision/manifold.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "collision/feature.hpp"
#include "collision/interval.hpp"

namespace stiction {
namespace {

// The prism that a face sweeps along the contact's normal.
class Prism {
 public:
  Prism(const Feature& face, const Vec3& along, double slack, std::vector<Vec3>& walls)
      : face_(face), along_(along), gauge_(face.normal / dot(face.normal, along)), slack_(slack) {
    if (face.disc_radius == 0) {
      walls.clear();
      const Vec3 up = along * std::copysign(1.0, dot(face.normal, along));
      for (std::size_t i = 0, size = face.outline.size(); i < size; ++i) {
        const Vec3& next = face.outline[i + 1 < size ? i + 1 : 0];
        walls.push_back(normalized(cross(up, next - face.outline[i])));
      }
      walls_ = walls;
    }
  }

  // The point's image on the face's plane.
  [[nodiscard]] Vec3 foot(const Vec3& point) const {
    return point - along_ * dot(gauge_, point - face_.outline[0]);
  }

  [[nodiscard]] Interval clip(const Vec3& from, const Vec3& to) const {
    if (face_.disc_radius > 0) {
      return clip_by_disc(foot(from) - face_.disc_center, foot(to) - face_.disc_center);
    }
    Interval inside;
    for (std::size_t i = 0; i < walls_.size() && !inside.empty(); ++i) {
      inside.keep_positive(dot(walls_[i], from - face_.outline[i]),
                           dot(walls_[i], to - face_.outline[i]), slack_);
    }
    return inside;
  }

 private:
  [[nodiscard]] Interval clip_by_disc(const Vec3& from, const Vec3& to) const {
    const double limit = (face_.disc_radius + slack_) * (face_.disc_radius + slack_);
    const bool starts_inside = norm_squared(from) <= limit;
    const bool ends_inside = norm_squared(to) <= limit;
    const double length_squared = norm_squared(to - from);
    if (starts_inside == ends_inside && (starts_inside || length_squared == 0)) {
      return {0, starts_inside ? 1.0 : -1.0};
    }
    const double middle = -dot(from, to - from) / length_squared;
    const double room =
        face_.disc_radius * face_.disc_radius - norm_squared(from + (to - from) * middle);
    if (room < 0 && !starts_inside && !ends_inside) {
      return {0, -1};
    }
    const double half = std::sqrt(std::max(room, 0.0) / length_squared);
    return {starts_inside ? 0 : std::clamp(middle - half, 0.0, ends_inside ? 1 : infinity),
            ends_inside ? 1 : std::clamp(middle + half, starts_inside ? 0 : -infinity, 1.0)};
  }

  const Feature& face_;
  Vec3 along_;
  Vec3 gauge_;
  double slack_;
  std::span<const Vec3> walls_;
};

// Finds the points with a in its shifted place, and reports them for the start of the step.
class Patch {
 public:
  Patch(const PairFrame& frame, const Vec3& normal, const Vec3& shift, double least_gap)
      : frame_(frame), normal_(normal), shift_(shift), least_gap_(least_gap) {}

  // Returns the least distance that it found, with a in its shifted place.
  double clip(const Convex& a, const Convex& b) {
    const Feature of_a = feature_toward(a.shifted(shift_), -normal_, frame_.workspace->outline_a);
    const Feature of_b = feature_toward(b, normal_, frame_.workspace->outline_b);
    if (of_a.is_face() || of_b.is_face()) {
      const bool b_clips = rank(of_b) >= rank(of_a);
      clip_by_face(b_clips ? of_b : of_a, b_clips ? of_a : of_b, b_clips);
    } else if (of_a.outline.size() == 2 && of_b.outline.size() == 2) {
      clip_lines(of_a, of_b);
    }
    return found_;
  }

  void add(const Vec3& normal, const Vec3& on_a, const Vec3& on_b) {
    const double gap = std::max(least_gap_, dot(normal, on_a - shift_ - on_b));
    found_ = std::min(found_, dot(normal, on_a - on_b));
    frame_.add(normal, on_a - shift_, on_b, gap);
  }

 private:
  // A disc clips exactly but is clipped as an octagon, so the larger disc does the clipping.
  [[nodiscard]] static std::pair<bool, double> rank(const Feature& feature) {
    return {feature.is_face(), feature.disc_radius};
  }

  void clip_by_face(const Feature& face, const Feature& other, bool face_of_b) {
    const auto emit = [&](const Vec3& on_other, const Vec3& on_face) {
      add(normal_, face_of_b ? on_other : on_face, face_of_b ? on_face : on_other);
    };
    const Prism prism(face, normal_, frame_.slack, frame_.workspace->walls);
    const std::size_t size = other.outline.size();
    bool cut = false;
    for (std::size_t i = 0; i < (other.is_face() ? size : 1); ++i) {
      const Vec3& from = other.outline[i];
      const Vec3& to = other.outline[i + 1 < size ? i + 1 : 0];
      const Interval inside = prism.clip(from, to);
      cut = cut || inside.from > 0 || inside.to < 1;
      if (inside.empty()) {
        continue;
      }
      const Vec3 entry = from + (to - from) * inside.from;
      emit(entry, prism.foot(entry));
      if (inside.to > inside.from && (inside.to < 1 || size == 2)) {
        const Vec3 exit = from + (to - from) * inside.to;
        emit(exit, prism.foot(exit));
      }
    }
    if (cut && other.is_face()) {
      const Prism other_prism(other, normal_, frame_.slack, frame_.workspace->walls);
      for (const Vec3& corner : face.outline) {
        if (!other_prism.clip(corner, corner).empty()) {
          emit(other_prism.foot(corner), corner);
        }
      }
    }
  }

  // Lines that are nearly parallel touch at both ends of the stretch that they share.
  void clip_lines(const Feature& a, const Feature& b) {
    const Vec3 start_a = a.outline[0] - a.bulge;
    const Vec3 start_b = b.outline[0] - b.bulge;
    const Vec3 line_a = a.outline[1] - a.outline[0];
    const double length = norm(b.outline[1] - b.outline[0]);
    const Vec3 axis = (b.outline[1] - b.outline[0]) / length;
    const double run = dot(line_a, axis);
    if (run * run < 0.95 * norm_squared(line_a)) {
      return;
    }
    const double first = dot(start_a - start_b, axis);
    Interval shared;
    shared.keep_positive(first, first + run, frame_.slack);
    shared.keep_positive(length - first, length - first - run, frame_.slack);
    if (shared.empty()) {
      return;
    }
    const double radius_a = norm(a.bulge);
    const double radius_b = norm(b.bulge);
    for (const double t : {shared.from, shared.to}) {
      const Vec3 on_a = start_a + line_a * t;
      const Vec3 on_b = start_b + axis * (first + run * t);
      const Vec3 between = on_a - on_b;
      if (radius_a + radius_b == 0) {
        if (norm(cross(between, normal_)) <= frame_.margin + frame_.flush) {
          add(normal_, on_a, on_b);
        }
      } else if (const Vec3 own = normalized(between); dot(own, normal_) > 0.95) {
        add(own, on_a - own * radius_a, on_b + own * radius_b);
      }
    }
  }

  const PairFrame& frame_;
  Vec3 normal_;
  Vec3 shift_;
  double least_gap_;
  double found_ = infinity;
};

}  // namespace

void add_manifold(const PairFrame& frame, const Convex& a, const Convex& b, const Touch& touch) {
  Patch patch(frame, touch.at.normal, touch.shift, std::min(0.0, touch.start_distance));
  if (a.kind == Convex::Kind::sphere || b.kind == Convex::Kind::sphere ||
      patch.clip(a, b) > touch.at.distance + frame.slack) {
    patch.add(touch.at.normal, touch.at.on_a(), touch.at.on_b);
  }
}

void add_overlap(const PairFrame& frame, const Convex& a, const Convex& b, const Vec3& normal,
                 const Vec3& shift, double least_gap) {
  Patch(frame, normal, shift, least_gap).clip(a, b);
}

}  // namespace stiction
