#include "collision/grains/shape_set.hpp"

#include <variant>

#include "collision/polygon_mesh.hpp"
#include "geometry/shape.hpp"
#include "geometry/tessellate.hpp"

namespace stiction::grains {
namespace {

template <class Item>
std::uint32_t next_index(const std::vector<Item>& items) {
  return static_cast<std::uint32_t>(items.size());
}

struct PieceList {
  std::vector<BoxNode> leaves;  ///< Of the present shape.
  std::vector<Primitive> primitives;
  std::vector<Face> faces;
  std::vector<FaceSide> sides;
  std::vector<Vec3> spokes;

  void add(const Plane& plane, const Part& part) {
    const Vec3 z = normalized(plane.normal);
    const Vec3 x = perpendicular(z);
    place({.kind = Primitive::Kind::plane, .axes = {x, cross(z, x), z}}, part);
  }
  void add(const Sphere& sphere, const Part& part) { place({.rounding = sphere.radius}, part); }
  void add(const Box& box, const Part& part) { place({.half = box.half_size}, part); }
  void add(const Capsule& capsule, const Part& part) {
    place({.half = {0, 0, capsule.half_length}, .rounding = capsule.radius}, part);
  }
  void add(const Cylinder& cylinder, const Part& part) {
    place({Primitive::Kind::cylinder, {cylinder.radius, cylinder.radius, cylinder.half_length}},
          part);
  }
  void add(const ConvexHull& /*hull*/, const Part& part) {
    add_mesh(PolygonMesh({tessellate(part), true}, {}));
  }
  void add(const Surface& surface, const Part& part) { add_mesh(PolygonMesh(surface, part.pose)); }

  void place(Primitive primitive, const Part& part) {
    primitive.center = part.pose.position;
    primitive.axes = primitive.axes * transposed(to_mat3(part.pose.rotation));
    leaves.push_back({exact_bounds({{part}}, {}), next_index(primitives)});
    primitives.push_back(primitive);
  }

  void add_mesh(const PolygonMesh& mesh) {
    for (const PolygonMesh::Polygon& polygon : mesh.polygons) {
      BoxNode leaf{.item = next_index(faces) | ShapeView::face_bit};
      faces.push_back({polygon.normal, next_index(sides), static_cast<std::uint16_t>(polygon.count),
                       static_cast<std::uint16_t>(mesh.solid)});
      for (std::uint32_t index = polygon.first; index < polygon.end(); ++index) {
        const PolygonMesh::Side& side = mesh.sides[index];
        const PolygonMesh::Vertex& vertex = mesh.vertices[side.vertex];
        const Vec3 front =
            side.fold == PolygonMesh::Fold::valley ? -polygon.normal : polygon.normal;
        leaf.box.include(mesh.corners[index]);
        sides.push_back({mesh.corners[index], side.inward, side.wing, front,
                         PolygonMesh::normal_beyond(side, front), mesh.outward(polygon, side),
                         vertex.outward, next_index(spokes) + vertex.first_spoke,
                         vertex.spoke_count, side.owns_edge});
      }
      leaves.push_back(leaf);
    }
    spokes.insert(spokes.end(), mesh.spokes.begin(), mesh.spokes.end());
  }
};

}  // namespace

ShapeSet::ShapeSet(Executor& executor, std::span<const Shape* const> shapes)
    : nodes_(executor),
      primitives_(executor),
      faces_(executor),
      sides_(executor),
      spokes_(executor) {
  PieceList pieces;
  std::vector<BoxNode> nodes;
  for (const Shape* shape : shapes) {
    pieces.leaves.clear();
    if (shape != nullptr) {
      for (const Part& part : shape->parts) {
        std::visit([&](const auto& geometry) { pieces.add(geometry, part); }, part.geometry);
      }
    }
    const std::uint32_t first = next_index(nodes);
    append_tree(pieces.leaves, nodes);
    trees_.push_back({first, next_index(nodes) - first});
  }
  nodes_.upload(nodes);
  primitives_.upload(pieces.primitives);
  faces_.upload(pieces.faces);
  sides_.upload(pieces.sides);
  spokes_.upload(pieces.spokes);
}

}  // namespace stiction::grains
