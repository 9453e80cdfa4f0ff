#include "collision/collider.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <variant>

#include "collision/convex_cover.hpp"
#include "collision/pieces.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/flatten.hpp"
#include "geometry/mass.hpp"
#include "geometry/polygon.hpp"
#include "geometry/tessellate.hpp"

namespace stiction {
namespace {

using Kind = Convex::Kind;

// Twice the volume over the area is half the thickness of a slab, and the radius of a rod.
double half_thickness(const TriangleMesh& mesh) {
  double area = 0;
  for (const IndexTriangle& triangle : mesh.triangles) {
    area += norm(vector_area(mesh.vertices, triangle));
  }
  const double half_width = -largest(-bounds_of(mesh.vertices).size()) / 2;
  const double estimate = 2 * mass_properties(mesh).volume / area;
  return estimate > 0 ? std::min(estimate, half_width) : half_width;
}

// The solid at that pose, if rounding has folded its faces and they can be made flat.
std::optional<TriangleMesh> with_flat_faces(const TriangleMesh& solid, const Pose& pose) {
  constexpr std::size_t most_triangles = 3000;
  constexpr double most_move = 2e-3;  // Of half the thickness.
  if (solid.triangles.size() > most_triangles) {
    return std::nullopt;
  }
  TriangleMesh mesh = solid;
  for (Vec3& vertex : mesh.vertices) {
    vertex = pose * vertex;
  }
  std::optional<std::vector<Vec3>> flat = flatten_faces(mesh, most_move * half_thickness(mesh));
  if (!flat) {
    return std::nullopt;
  }
  mesh.vertices = std::move(*flat);
  return mesh;
}

// Adds one part's pieces, and returns the part's feature size.
class PartBuilder {
 public:
  PartBuilder(Collider::Pieces& pieces, const Pose& pose)
      : pieces_(pieces), pose_(pose), axes_(transposed(to_mat3(pose.rotation))) {}

  double operator()(const Plane& plane) const {
    const Vec3 normal = normalized(pose_.rotation * plane.normal);
    pieces_.planes.push_back({normal, dot(normal, pose_.position)});
    return infinity;
  }

  double operator()(const Sphere& sphere) const { return (*this)(Capsule{sphere.radius, 0}); }

  double operator()(const Capsule& capsule) const {
    add({.kind = capsule.half_length > 0 ? Kind::capsule : Kind::sphere,
         .half = {0, 0, capsule.half_length},
         .rounding = capsule.radius,
         .reach = capsule.half_length + capsule.radius});
    return capsule.radius;
  }

  double operator()(const Cylinder& cylinder) const {
    add({.kind = Kind::cylinder,
         .half = {cylinder.radius, cylinder.radius, cylinder.half_length},
         .reach = std::hypot(cylinder.radius, cylinder.half_length)});
    return std::min(cylinder.radius, cylinder.half_length);
  }

  double operator()(const Box& box) const {
    return add_box(box_round({-box.half_size, box.half_size}));
  }

  double operator()(const ConvexHull& hull) const {
    const std::optional<TriangleMesh> flat =
        with_flat_faces(tessellate(Shape{{Part{hull, {}}}}), pose_);
    std::optional<ConvexHull> merged = flat ? convex_hull(flat->vertices) : std::nullopt;
    return merged ? PartBuilder(pieces_, {}).add_hull(std::move(*merged)) : add_hull(hull);
  }

  double operator()(const Surface& surface) const {
    std::optional<TriangleMesh> flat =
        surface.solid ? with_flat_faces(surface.mesh, pose_) : std::nullopt;
    return flat ? PartBuilder(pieces_, {}).add_surface({std::move(*flat), true})
                : add_surface(surface);
  }

 private:
  [[nodiscard]] double add_hull(ConvexHull hull) const {
    if (const std::optional<Convex> box = as_box(hull)) {
      return add_box(*box);
    }
    Convex piece{.kind = Kind::hull};
    for (const Vec3& vertex : hull.vertices) {
      piece.center += vertex / static_cast<double>(hull.vertices.size());
    }
    for (Vec3& vertex : hull.vertices) {
      vertex -= piece.center;
      piece.half = max(piece.half, abs(vertex));
      piece.reach = std::max(piece.reach, norm(vertex));
    }
    for (ConvexHull::Face& face : hull.faces) {
      face.offset -= dot(face.normal, piece.center);
    }
    piece.polytope = &pieces_.polytopes.emplace_back(std::move(hull));
    add(piece);
    return piece.polytope->width() / 2;
  }

  [[nodiscard]] double add_surface(const Surface& surface) const {
    PolygonMesh mesh(surface, pose_);
    const std::vector<ConvexHull> cover = convex_cover(mesh);
    if (cover.empty()) {
      pieces_.meshes.push_back(std::move(mesh));
      return surface.solid ? half_thickness(surface.mesh) : infinity;
    }
    double size = infinity;
    for (const ConvexHull& hull : cover) {
      size = std::min(size, PartBuilder(pieces_, {}).add_hull(hull));
    }
    return size;
  }

  // Boxes have a faster routine.
  static std::optional<Convex> as_box(const ConvexHull& hull) {
    if (hull.vertices.size() != 8 || hull.faces.size() != 6) {
      return std::nullopt;
    }
    const Vec3& x = hull.faces[0].normal;
    const Vec3 y = normalized(hull.vertices[hull.corners[hull.faces[0].first + 1]] -
                              hull.vertices[hull.corners[hull.faces[0].first]]);
    const Vec3 z = normalized(cross(x, y));
    const Mat3 axes{x, cross(z, x), z};
    Aabb own;
    for (const Vec3& vertex : hull.vertices) {
      own.include(axes * vertex);
    }
    Convex box = box_round(own);
    for (const Vec3& vertex : hull.vertices) {
      if (norm(abs(axes * vertex - box.center) - box.half) > 1e-11 * box.reach) {
        return std::nullopt;
      }
    }
    box.center = axes.transposed_times(box.center);
    box.axes = axes;
    return box;
  }

  [[nodiscard]] double add_box(Convex box) const {
    box.polytope = &pieces_.polytopes.emplace_back(Box{box.half});
    add(box);
    return -largest(-box.half);
  }

  void add(Convex piece) const {
    piece.center = pose_ * piece.center;
    piece.axes = piece.axes * axes_;
    pieces_.convex.push_back(piece);
  }

  Collider::Pieces& pieces_;
  Pose pose_;
  Mat3 axes_;
};

double reach_of(const Convex& piece) {
  if (piece.polytope == nullptr) {
    return norm(piece.center) + piece.reach;
  }
  double reach = 0;
  for (const Vec3& vertex : piece.polytope->vertices()) {
    reach = std::max(reach, norm(piece.place(vertex)));
  }
  return reach;
}

Aabb bounds_of_plane(const HalfSpace& plane, const Pose& pose) {
  Aabb box{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
  const Vec3 normal = pose.rotation * plane.normal;
  const int axis = largest_axis(abs(normal));
  if (normal[(axis + 1) % 3] == 0 && normal[(axis + 2) % 3] == 0) {
    (normal[axis] > 0 ? box.high : box.low)[axis] =
        pose.position[axis] + normal[axis] * plane.offset;
  }
  return box;
}

}  // namespace

Collider::Collider(const Shape& shape) : feature_size_(infinity) {
  auto pieces = std::make_shared<Pieces>();
  for (const Part& part : shape.parts) {
    feature_size_ =
        std::min(feature_size_, std::visit(PartBuilder(*pieces, part.pose), part.geometry));
  }
  std::vector<Aabb> boxes;
  for (const Convex& piece : pieces->convex) {
    boxes.push_back(piece.bounds());
    pieces->bounds.include(boxes.back());
    reach_ = std::max(reach_, reach_of(piece));
  }
  pieces->tree.build(boxes);
  for (const PolygonMesh& mesh : pieces->meshes) {
    pieces->bounds.include(mesh.bounds);
    for (const Vec3& corner : mesh.corners) {
      reach_ = std::max(reach_, norm(corner));
    }
  }
  if (!pieces->planes.empty()) {
    reach_ = infinity;
  }
  if (shape.parts.size() == 1 && pieces->convex.size() == 1 && pieces->convex[0].center == Vec3{}) {
    const Convex& only = pieces->convex[0];
    if (only.kind == Kind::sphere) sphere_radius_ = only.rounding;
    pieces->plain_box =
        only.kind == Kind::box && only.axes.x == Vec3{1, 0, 0} && only.axes.y == Vec3{0, 1, 0};
  }
  pieces_ = std::move(pieces);
}

Aabb Collider::bounds(const Pose& pose) const {
  Aabb box = Aabb{pose.position, pose.position}.grown(reach_);
  if (sphere_radius_ > 0) {
    return box;
  }
  Aabb turned;
  if (pieces_->bounds.low.x <= pieces_->bounds.high.x) {
    const Mat3 rotation = to_mat3(pose.rotation);
    const Vec3 center = pose.position + rotation * pieces_->bounds.center();
    const Vec3 half =
        Mat3{abs(rotation.x), abs(rotation.y), abs(rotation.z)} * (pieces_->bounds.size() * 0.5);
    turned = {max(box.low, center - half), min(box.high, center + half)};
  }
  for (const HalfSpace& plane : pieces_->planes) {
    turned.include(bounds_of_plane(plane, pose));
  }
  return turned;
}

}  // namespace stiction
