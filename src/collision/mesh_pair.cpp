// Two meshes touch where a tip of one meets a face of the other, or where two sharp edges cross.
//
// A feature that is behind a plane proves nothing by itself. So an overlap that is more than slight
// counts only between two polygons that cut each other, and only along their shortest way apart.
#include <algorithm>
#include <array>
#include <cmath>

#include "collision/landing.hpp"
#include "collision/mesh_contact.hpp"
#include "collision/ridge_pair.hpp"
#include "collision/sweep.hpp"

namespace stiction {
namespace {

using Polygon = PolygonMesh::Polygon;

// The heights of one polygon's corners over another's plane.
struct Heights {
  std::array<double, PolygonMesh::most_corners> of;
  double least;
  double greatest;

  Heights(std::span<const Vec3> corners, const Vec3& normal, double offset)  // NOLINT(*-init)
      : least(infinity), greatest(-infinity) {
    for (std::size_t i = 0; i < corners.size(); ++i) {
      of[i] = dot(normal, corners[i]) - offset;
      least = std::min(least, of[i]);
      greatest = std::max(greatest, of[i]);
    }
  }

  [[nodiscard]] bool out_of_range(double change, double range) const {
    return least + std::min(change, 0.0) > range || greatest + std::max(change, 0.0) < -range;
  }
  [[nodiscard]] double straddle() const { return std::min(-least, greatest); }
};

class MeshPair {
 public:
  MeshPair(const PairFrame& frame, const PairFrame& mirror, const PolygonMesh& a,
           const PolygonMesh& b)
      : frame_(frame),
        mirror_(mirror),
        a_(a),
        b_(b),
        loose_(loose_fit(frame)),
        turn_(norm(frame.relative.angular)),
        spread_{abs(frame.axes_a.x), abs(frame.axes_a.y), abs(frame.axes_a.z)} {}

  void collide() {
    const std::size_t first = frame_.points->size();

    a_.tree.descend([this](const Aabb& box) { return nears_b(box); },
                    [this](std::uint32_t index) { collide_polygon(a_.polygons[index]); });
    frame_.use_last_resort(first, 0);
  }

 private:
  [[nodiscard]] bool nears_b(const Aabb& box_of_a) const {
    const Vec3 center = frame_.place(box_of_a.center());
    const Vec3 half = spread_.transposed_times(box_of_a.size() * 0.5);
    const double range = frame_.margin + frame_.slack + turn_ * norm(half);
    return b_.tree.nears(Aabb{center - half, center + half}.grown(range),
                         frame_.relative.at(center));
  }

  void collide_polygon(const Polygon& polygon) {
    Aabb box;
    for (std::uint32_t i = 0; i < polygon.count; ++i) {
      corners_[i] = frame_.place(a_.corners[polygon.first + i]);
      box.include(corners_[i]);
    }
    normal_ = frame_.axes_a.transposed_times(polygon.normal);
    center_ = frame_.place(polygon.center);
    path_ = {frame_.relative.at(center_), frame_.margin + frame_.slack + turn_ * polygon.radius};
    ridges_placed_ = false;
    b_.tree.query(box.grown(path_.range), path_.travel,
                  std::array{Bvh::Slab{normal_, dot(normal_, center_), path_.range}},
                  [&](std::uint32_t index) { collide_polygons(polygon, b_.polygons[index]); });
  }

  // False if nothing that the polygons own can share a normal.
  [[nodiscard]] bool may_face(const Polygon& of_a, const Polygon& of_b) const {
    const double angle = of_a.spread + of_b.spread + 2 * loose_;
    return -dot(normal_, of_b.normal) >= 1 - angle * angle / 2;  // At most the cosine.
  }

  void collide_polygons(const Polygon& of_a, const Polygon& of_b) {
    const bool facing = may_face(of_a, of_b);
    const double reach = of_a.radius + of_b.radius;
    if (!facing && norm_squared(center_ - of_b.center) > reach * reach) {
      return;
    }
    const Heights over_b({corners_.data(), of_a.count}, of_b.normal, of_b.offset);
    if (over_b.out_of_range(dot(of_b.normal, path_.travel), path_.range)) {
      return;
    }
    const Heights over_a(b_.corners_of(of_b), normal_, dot(normal_, corners_[0]));
    if (over_a.out_of_range(-dot(normal_, path_.travel), path_.range)) {
      return;
    }
    const double most_through = std::max(over_a.straddle(), over_b.straddle());
    const bool straddle = most_through > frame_.flush &&
                          std::min(over_a.straddle(), over_b.straddle()) >= -frame_.slack;
    const double length = straddle ? cut_length(of_a, of_b, over_a, over_b) : 0;
    cut_ = length > frame_.flush;
    if (!facing && !cut_) {
      return;
    }
    way_out_ = 2 * std::min(length, most_through);  // Polygons that barely meet prove little.
    const std::size_t first = frame_.points->size();
    add_tips(frame_, a_, of_a, b_, of_b, over_b);
    add_tips(mirror_, b_, of_b, a_, of_a, over_a);
    add_ridges(of_a, of_b);
    if (cut_) {
      const auto too_deep = [this](const ContactPoint& p) {
        return -p.gap > 3 * way_out_ + frame_.flush;
      };
      auto& points = *frame_.points;
      points.erase(std::remove_if(points.begin() + static_cast<std::ptrdiff_t>(first), points.end(),
                                  too_deep),
                   points.end());
    }
  }

  // How far the polygons cut each other. It sets aside a contact that would part them.
  double cut_length(const Polygon& of_a, const Polygon& of_b, const Heights& over_a,
                    const Heights& over_b) const {
    const Vec3 line = cross(normal_, of_b.normal);
    std::array<Vec3, 2> ends;
    std::array<double, 2> along{infinity, -infinity};
    for (std::uint32_t i = 0; i < of_a.count; ++i) {
      const std::uint32_t j = i + 1 < of_a.count ? i + 1 : 0;
      const bool on_plane = std::abs(over_b.of[i]) <= frame_.slack;
      if (on_plane || over_b.of[i] * over_b.of[j] < 0) {
        const double t = on_plane ? 0 : over_b.of[i] / (over_b.of[i] - over_b.of[j]);
        const Vec3 point = corners_[i] + (corners_[j] - corners_[i]) * t;
        ends[0] = dot(line, point) < along[0] ? point : ends[0];
        ends[1] = dot(line, point) > along[1] ? point : ends[1];
        along = {std::min(along[0], dot(line, point)), std::max(along[1], dot(line, point))};
      }
    }
    Interval inside{0, along[0] <= along[1] ? 1.0 : -1.0};
    for (std::uint32_t i = of_b.first; i < of_b.end(); ++i) {
      inside.keep_positive(dot(b_.sides[i].inward, ends[0] - b_.corners[i]) + frame_.slack,
                           dot(b_.sides[i].inward, ends[1] - b_.corners[i]) + frame_.slack);
    }
    if (inside.empty()) {
      return 0;
    }
    const double length = norm(ends[1] - ends[0]) * (inside.to - inside.from);
    const double depth = std::min({over_a.straddle(), over_b.straddle(), length});
    const Vec3 apart = (b_.solid ? of_b.normal : Vec3{}) - (a_.solid ? normal_ : Vec3{});
    if (depth > frame_.flush && norm_squared(apart) > 0.5) {
      const Vec3 middle = ends[0] + (ends[1] - ends[0]) * ((inside.from + inside.to) / 2);
      frame_.workspace->last_resort.push_back(
          frame_.contact(normalized(apart), middle, middle, -depth));
    }
    return length;
  }

  // The corners of `from`, which belongs to the frame's a, against the face `onto`.
  void add_tips(const PairFrame& frame, const PolygonMesh& mesh, const Polygon& from,
                const PolygonMesh& other, const Polygon& onto, const Heights& heights) {
    for (std::uint32_t i = 0; i < from.count; ++i) {
      const PolygonMesh::Side& side = mesh.sides[from.first + i];
      if (!side.owns_tip && !cut_) {
        continue;
      }
      const PolygonMesh::Vertex& vertex = mesh.vertices[side.vertex];
      const Vec3 own_normal = frame.axes_a * onto.normal;
      const double facing = -dot(own_normal, vertex.outward);
      const double sign = other.solid ? 1 : std::copysign(1.0, facing);
      const double gap = sign * heights.of[i];
      const bool deep = gap < -frame.flush;
      if ((mesh.solid && sign * facing <= 0) || (deep && !cut_)) {
        continue;
      }
      const Vec3 down = own_normal * -sign;
      const Vec3& spoke = mesh.steepest_spoke(side.vertex, down);
      const double dip = dot(spoke, down);
      if (dip > loose_) {
        continue;
      }
      if (heights.of[i] == (sign > 0 ? heights.least : heights.greatest)) {
        way_out_ = std::min(way_out_, std::max(-gap, 0.0));
      }
      const Vec3 up = onto.normal * sign;
      const Vec3 tip = frame.place(mesh.corners[from.first + i]);
      const Vec3 travel = frame.relative.at(tip);
      const double end_gap = gap + dot(up, travel);
      // A tip that slides along a lower edge never arrives: that edge is in the way.
      const bool shielded = dip > exact_fit + turn_ && gap > 0 && end_gap < 0 &&
                            2 * dip * dot(spoke, frame.axes_a * travel) > gap;
      if ((deep ? vertex.tip : side.owns_tip) && !shielded) {
        if (const auto time = lands_on(frame, other, onto, up, tip, travel, gap, end_gap)) {
          add_landing(frame, up, tip, travel * *time, gap);
        }
      }
    }
  }

  void add_ridges(const Polygon& of_a, const Polygon& of_b) {
    for (std::uint32_t j = of_b.first; j < of_b.end(); ++j) {
      if (!(cut_ ? b_.sides[j].sharp : b_.sides[j].owns_edge)) {
        continue;
      }
      place_ridges(of_a);
      const Ridge ridge_b(b_, of_b, j);
      for (const Ridge& ridge_a : std::span(ridges_.data(), ridge_count_)) {
        if (cut_ || ridge_a.owned) {
          way_out_ = std::min(way_out_, collide_ridges(frame_, ridge_a, ridge_b, loose_, cut_));
        }
      }
    }
  }

  void place_ridges(const Polygon& of_a) {
    if (ridges_placed_) {
      return;
    }
    ridges_placed_ = true;
    ridge_count_ = 0;
    for (std::uint32_t i = of_a.first; i < of_a.end(); ++i) {
      if (a_.sides[i].sharp) {
        ridges_[ridge_count_++] = Ridge(a_, of_a, i).placed(frame_);
      }
    }
  }

  const PairFrame& frame_;
  const PairFrame& mirror_;
  const PolygonMesh& a_;
  const PolygonMesh& b_;
  double loose_;
  double turn_;
  Mat3 spread_;  // Takes the size of a box of a to that of a box round it.

  // The present polygon of a, in b's frame.
  std::array<Vec3, PolygonMesh::most_corners> corners_;
  Vec3 center_;
  Vec3 normal_;
  Path path_;
  std::array<Ridge, PolygonMesh::most_corners> ridges_;
  std::size_t ridge_count_ = 0;
  bool ridges_placed_ = false;

  // The present pair of polygons.
  bool cut_ = false;
  double way_out_ = infinity;
};

}  // namespace

void collide_meshes(const PairFrame& frame, const PairFrame& mirror, const PolygonMesh& a,
                    const PolygonMesh& b) {
  if (a.solid || b.solid) {
    MeshPair(frame, mirror, a, b).collide();
  }
}

}  // namespace stiction
