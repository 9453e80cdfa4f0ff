#include "collision/shape_pair.hpp"

#include <algorithm>
#include <optional>
#include <span>

#include "collision/convex_pair.hpp"
#include "collision/low_points.hpp"
#include "collision/mesh_contact.hpp"
#include "collision/pieces.hpp"

namespace stiction {
namespace {

using Kind = Convex::Kind;

// One of the two bodies. A sphere's turning is left out, since it moves no surface.
struct Body {
  explicit Body(const MovingShape& of)
      : shape(of), pieces(of.collider->pieces()), convex(pieces.convex), travel(of.travel) {
    if (const double radius = of.collider->sphere_radius() * of.scale; radius > 0) {
      sphere.emplace(Convex{.rounding = radius, .reach = radius});
      convex = {&*sphere, 1};
      travel.angular = {};
    }
  }

  const MovingShape& shape;
  const Collider::Pieces& pieces;
  std::span<const Convex> convex;
  Twist travel;
  std::optional<Convex> sphere;
};

void collide_with_plane(const PairFrame& frame, const Body& body, const HalfSpace& plane) {
  const auto add = [&](const Vec3& point, const Vec3& /*hub*/) {
    const double gap = dot(plane.normal, point) - plane.offset;
    frame.add(plane.normal, point, point - plane.normal * gap, gap);
  };
  for (const Convex& own : body.convex) {
    const Convex piece = frame.place(own);
    const Path path = path_at(frame, piece);
    const double sinking = std::max(0.0, -dot(plane.normal, path.travel));
    for_each_low_point(piece, plane.normal, plane.offset + sinking + path.range, add);
  }
  // A tip's height is linear in its place, at both ends of the step.
  const Vec3 up = frame.axes_a * plane.normal;
  const Vec3 end_up = up + frame.axes_a * cross(plane.normal, frame.relative.angular);
  const double ceiling =
      plane.offset - dot(plane.normal, frame.origin_a) + frame.margin + frame.slack;
  const double end_ceiling = ceiling - dot(plane.normal, frame.relative.at(frame.origin_a));
  for (const PolygonMesh& mesh : body.pieces.meshes) {
    for (const Vec3& tip : mesh.tips) {
      if (dot(up, tip) <= ceiling || dot(end_up, tip) <= end_ceiling) {
        add(frame.place(tip), {});
      }
    }
  }
}

class ShapePair {
 public:
  ShapePair(const Body& a, const Body& b, const Tolerances& tolerances, bool swapped,
            Workspace& workspace, std::vector<ContactPoint>& points)
      : a_(a), b_(b), frame_(frame_of(a, b, tolerances, swapped, workspace, points)) {}

  void collide() {
    if (!b_.convex.empty() || !b_.pieces.meshes.empty()) {
      for (const Convex& piece : a_.convex) {
        collide_piece(piece);
      }
    }
    for (const HalfSpace& plane : b_.pieces.planes) {
      collide_with_plane(frame_, a_, plane);
    }
    for (const HalfSpace& plane : a_.pieces.planes) {
      collide_with_plane(mirror(), b_, plane);
    }
    for (const PolygonMesh& mesh : a_.pieces.meshes) {
      for (const Convex& piece : b_.convex) {
        collide_with_mesh(mirror(), mirror().place(piece), mesh);
      }
      for (const PolygonMesh& other : b_.pieces.meshes) {
        collide_meshes(frame_, mirror(), mesh, other);
      }
    }
  }

 private:
  static PairFrame frame_of(const Body& a, const Body& b, const Tolerances& tolerances,
                            bool swapped, Workspace& workspace, std::vector<ContactPoint>& points) {
    const Pose& pose_a = a.shape.pose;
    const Pose& pose_b = b.shape.pose;
    const Mat3 to_world = to_mat3(pose_b.rotation);
    const auto own = [&to_world](const Twist& twist) {
      return Twist{to_world.transposed_times(twist.linear),
                   to_world.transposed_times(twist.angular)};
    };
    const Vec3 origin_a = to_world.transposed_times(pose_a.position - pose_b.position);
    const Twist travel_a = own(a.travel);
    const Twist travel_b = own(b.travel);
    return {tolerances,
            to_world,
            a.sphere ? Mat3::identity() : to_mat3(inverse(pose_a.rotation) * pose_b.rotation),
            origin_a,
            travel_a,
            travel_b,
            Twist{travel_a.at(-origin_a), travel_a.angular} - travel_b,
            swapped,
            &points,
            &workspace};
  }

  const PairFrame& mirror() {
    if (!mirror_) {
      mirror_ = frame_of(b_, a_, frame_, !frame_.swapped, *frame_.workspace, *frame_.points);
    }
    return *mirror_;
  }

  void collide_piece(const Convex& own) {
    const Convex piece = frame_.place(own);
    const auto collide_with = [&](const Convex& other) {
      if (other.kind == Kind::sphere && piece.kind != Kind::sphere) {
        collide_convex(mirror(), mirror().place(other), own);
      } else {
        collide_convex(frame_, piece, other);
      }
    };
    if (b_.convex.size() == 1) {
      collide_with(b_.convex[0]);
    } else if (!b_.convex.empty()) {
      query_near(b_.pieces.tree, piece, path_at(frame_, piece),
                 [&](std::uint32_t index) { collide_with(b_.convex[index]); });
    }
    for (const PolygonMesh& mesh : b_.pieces.meshes) {
      collide_with_mesh(frame_, piece, mesh);
    }
  }

  const Body& a_;
  const Body& b_;
  PairFrame frame_;
  std::optional<PairFrame> mirror_;
};

// The body whose frame is used should be the one with the larger tree.
std::size_t bulk(const Collider& collider) {
  const Collider::Pieces& pieces = collider.pieces();
  if (collider.sphere_radius() > 0) {
    return 0;
  }
  return pieces.convex.size() + (pieces.meshes.empty() ? 0 : pieces.meshes[0].polygons.size()) +
         (pieces.planes.size() << 32U);
}

// A grain on a floor needs no frame.
void collide_sphere_with_plane(const MovingShape& sphere, const MovingShape& ground, double range,
                               bool swapped, std::vector<ContactPoint>& points) {
  const HalfSpace& plane = ground.collider->pieces().planes[0];
  const double radius = sphere.collider->sphere_radius() * sphere.scale;
  const Vec3 normal = ground.pose.rotation * plane.normal;
  const Vec3 center = sphere.pose.position - ground.pose.position;
  const double height = dot(normal, center) - plane.offset;
  const Vec3 foot = center - normal * height;
  const double gap = height - radius;
  if (gap + std::min(0.0, dot(normal, sphere.travel.linear - ground.travel.at(foot))) <= range) {
    points.push_back(swapped ? ContactPoint{-normal, foot, normal * -radius, gap}
                             : ContactPoint{normal, normal * -radius, foot, gap});
  }
}

// Bricks and crates have no tree to search, so nothing need be turned into b's axes and back.
void collide_plain_boxes(const MovingShape& a, const MovingShape& b, const Tolerances& tolerances,
                         Workspace& workspace, std::vector<ContactPoint>& points) {
  const auto placed =
      [](const MovingShape& shape, const Vec3& center) __attribute__((always_inline)) {
    const Convex& own = shape.collider->pieces().convex[0];
    return Convex{Kind::box, center,      to_mat3(inverse(shape.pose.rotation)), own.half, 0,
                  own.reach, own.polytope};
  };
  const Convex box_a = placed(a, a.pose.position - b.pose.position);
  const PairFrame frame{tolerances,
                        Mat3::identity(),
                        box_a.axes,
                        box_a.center,
                        a.travel,
                        b.travel,
                        Twist{a.travel.at(-box_a.center), a.travel.angular} - b.travel,
                        false,
                        &points,
                        &workspace,
                        true};
  collide_convex(frame, box_a, placed(b, {}));
}

}  // namespace

Tolerances tolerances_of(const MovingShape& a, const MovingShape& b, double margin) {
  const auto length_of = [](const MovingShape& shape) {
    return std::min(shape.collider->feature_size(), shape.collider->reach()) * shape.scale;
  };
  const double length = std::min(length_of(a), length_of(b));
  return {margin, 1e-3 * length, 1e-5 * length};
}

bool collide_shapes(const MovingShape& a, const MovingShape& b, const Tolerances& tolerances,
                    Workspace& workspace, std::vector<ContactPoint>& points) {
  if (a.collider->pieces().plain_box && b.collider->pieces().plain_box) {
    collide_plain_boxes(a, b, tolerances, workspace, points);
    return true;
  }
  const bool swapped = bulk(*a.collider) > bulk(*b.collider);
  const MovingShape& small = swapped ? b : a;
  const MovingShape& large = swapped ? a : b;
  const Collider::Pieces& pieces = large.collider->pieces();
  const bool one_piece = pieces.meshes.empty() && pieces.convex.size() + pieces.planes.size() == 1;
  if (one_piece && pieces.convex.empty() && small.collider->sphere_radius() > 0) {
    collide_sphere_with_plane(small, large, tolerances.margin + tolerances.slack, swapped, points);
    return true;
  }
  const Body body_a(small);
  const Body body_b(large);
  ShapePair(body_a, body_b, tolerances, swapped, workspace, points).collide();
  return one_piece && body_a.convex.size() == 1 && body_a.pieces.meshes.empty() &&
         (pieces.convex.empty() ||
          (pieces.convex[0].kind == Kind::box && body_a.convex[0].kind == Kind::box));
}

}  // namespace stiction
