#include "model/vertex_groups.hpp"

#include <algorithm>
#include <numeric>

#include "collision/bvh.hpp"
#include "model/mesh_axes.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

const std::vector<std::uint32_t>& group_of(const Item& item, const Body& body,
                                           const std::string& name) {
  const auto* mesh = std::get_if<shapes::Mesh>(&body.shape);
  std::vector<std::string> known;
  if (mesh != nullptr && mesh->triangles) {
    for (const auto& [group, vertices] : mesh->triangles->layout.groups) {
      if (group == name) return vertices;
      known.push_back(group);
    }
  }
  item.refuse("a pin holds the unknown group {}. {}", quoted_text(name),
              known.empty() ? "The mesh has none: export it as OBJ, with its vertex groups."
                            : suggest(name, known));
}

}  // namespace

void trace_vertices(const Body& body, SoftBody& cloth) {
  const auto* mesh = std::get_if<shapes::Mesh>(&body.shape);
  if (mesh == nullptr || !mesh->triangles) {
    cloth.of_mesh.resize(cloth.rest.size());
    std::iota(cloth.of_mesh.begin(), cloth.of_mesh.end(), 0U);
    return;
  }
  std::vector<Aabb> boxes;
  boxes.reserve(cloth.rest.size());
  for (const Vec3& point : cloth.rest) boxes.push_back({point, point});
  Bvh tree;
  tree.build(boxes);
  // Repair moves no vertex, and welds none to one that is as far as this.
  const double reach = 4e-6 * norm(bounds_of(cloth.rest).size());
  for (const Vector3& given : mesh->triangles->vertices) {
    const Vec3 point = axes_of(*mesh).from_file(to_vec3(given));
    std::uint32_t& nearest = cloth.of_mesh.emplace_back(SoftBody::no_vertex);
    tree.query(Aabb{point, point}.grown(reach), [&](std::uint32_t own) {
      if (nearest == SoftBody::no_vertex ||
          norm(cloth.rest[own] - point) < norm(cloth.rest[nearest] - point)) {
        nearest = own;
      }
    });
  }
}

std::vector<bool> named_vertices(const Item& item, const Body& body, const Pin& pin,
                                 const SoftBody& soft) {
  if (!soft.is_cloth()) item.refuse("`group` and `vertices` pin cloth. Pin a solid with a box.");
  if (pin.min != Vector3{} || pin.max != Vector3{} ||
      (!pin.group.empty() && !pin.vertices.empty())) {
    item.refuse("a pin takes one of a box, a `group` and `vertices`. Give each a pin of its own.");
  }
  std::vector<bool> named(soft.rest.size());
  for (const std::uint32_t vertex :
       pin.group.empty() ? pin.vertices : group_of(item, body, pin.group)) {
    if (vertex >= soft.of_mesh.size()) {
      item.refuse("a pin holds vertex {}, but the mesh has {}, counted from 0.", vertex,
                  soft.of_mesh.size());
    }
    if (soft.of_mesh[vertex] != SoftBody::no_vertex) named[soft.of_mesh[vertex]] = true;
  }
  if (std::find(named.begin(), named.end(), true) == named.end()) {
    item.refuse("a pin holds only vertices that no face uses.");
  }
  return named;
}

}  // namespace stiction
