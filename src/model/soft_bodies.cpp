#include "model/soft_bodies.hpp"

#include <algorithm>
#include <numeric>

#include "geometry/tessellate.hpp"
#include "model/animation.hpp"
#include "model/meshing/mesher.hpp"
#include "model/pins.hpp"
#include "model/regions.hpp"
#include "model/soft_materials.hpp"
#include "model/vertex_groups.hpp"

namespace stiction {
namespace {

/// Leaves each vertex's share of the volume in `masses`.
void shape_solid(const Item& item, const Body& body, ShapeLibrary& shapes, SoftBody& soft,
                 std::vector<std::string>& warnings) {
  if (body.resolution && *body.resolution < 1) {
    item.refuse("`resolution` must be 1 or more, not {}.", *body.resolution);
  }
  const auto* mesh = std::get_if<shapes::Mesh>(&body.shape);
  MeshedSolid meshed;
  if (mesh != nullptr && mesh->tetrahedra && !mesh->convex && !mesh->hollow && !body.resolution) {
    meshed.solid = shapes.solid(item, *mesh);
  } else {
    meshed = mesh_solid(item, shapes.make(item, body.shape, body.type), body.resolution, warnings);
  }
  soft.rest = std::move(meshed.solid.mesh.vertices);
  soft.tetrahedra = std::move(meshed.solid.mesh.tetrahedra);
  soft.triangles = std::move(meshed.solid.boundary);
  soft.skin = std::move(meshed.skin);
  soft.masses.resize(soft.rest.size());
  for (const IndexTetrahedron& tet : soft.tetrahedra) {
    for (const std::uint32_t corner : tet) soft.masses[corner] += tet_volume(soft.rest, tet) / 4;
  }
}

void shape_cloth(const Item& item, const Body& body, ShapeLibrary& shapes, SoftBody& soft) {
  if (!std::holds_alternative<shapes::Grid>(body.shape) &&
      !std::holds_alternative<shapes::Mesh>(body.shape)) {
    item.refuse("the `shape` of cloth is a `grid` or a `mesh`.");
  }
  if (!body.thickness) item.refuse("cloth needs a `thickness`, such as 0.001.");
  soft.thickness = item.positive("thickness", *body.thickness);
  TriangleMesh mesh = tessellate(shapes.make(item, body.shape, body.type));
  soft.rest = std::move(mesh.vertices);
  soft.triangles = std::move(mesh.triangles);
  trace_vertices(body, soft);
  soft.masses.resize(soft.rest.size());
  for (const IndexTriangle& triangle : soft.triangles) {
    const double share = norm(vector_area(soft.rest, triangle)) * soft.thickness / 3;
    for (const std::uint32_t corner : triangle) soft.masses[corner] += share;
  }
}

void append_vertices(const SoftBody& soft, StateData& state) {
  const Vec3 center = state.poses[soft.id].position;
  for (const Vec3& point : soft.rest) {
    state.vertex_positions.push_back(point);
    state.vertex_velocities.push_back(state.velocities[soft.id].at(point - center));
  }
  for (const PinModel& pin : soft.pins) {
    const Twist& motion = pin.body ? state.velocities[*pin.body] : pin.velocity;
    const Vec3& pivot = pin.body ? pin.body_start.position : pin.centroid;
    for (const std::uint32_t vertex : pin.vertices) {
      soft.own(state.vertex_velocities)[vertex] = motion.at(soft.rest[vertex] - pivot);
    }
  }
}

}  // namespace

SoftBody shape_soft_body(const Item& item, const Body& body, const Material& material,
                         ShapeLibrary& shapes, BodyKind& kind, Model& model) {
  SoftBody soft;
  soft.material = complete_material(item, body.type, material);
  if (body.type == BodyType::cloth) {
    shape_cloth(item, body, shapes, soft);
  } else {
    shape_solid(item, body, shapes, soft, model.warnings);
  }
  const double volume = std::accumulate(soft.masses.begin(), soft.masses.end(), 0.0);
  if (!(*std::min_element(soft.masses.begin(), soft.masses.end()) > 0)) {
    item.refuse("`shape` is too thin, or too small for its place, to have a volume.");
  }
  soft.relative_moduli = relative_moduli(item, body.regions, soft);
  if (body.mass) soft.material.density = item.positive("mass", *body.mass) / volume;
  kind.mass = body.mass.value_or(soft.material.density * volume);
  for (std::size_t i = 0; i < soft.rest.size(); ++i) {
    kind.center += soft.rest[i] * (soft.masses[i] / volume);
    soft.masses[i] *= soft.material.density;
  }
  kind.shape = shapes.add_empty();
  if (material.restitution > 0) {
    model.warnings.push_back(
        item.say("`restitution` has no effect on it: it bounces by its elasticity and `damping`."));
  }
  return soft;
}

void place_soft_bodies(const Scene& scene, const std::map<std::uint32_t, SoftBody>& shaped,
                       World& world) {
  StateData& state = world.state;
  double elements = 0;
  for (const auto& [kind, soft] : shaped) {
    elements += static_cast<double>(state.emitted[kind] * soft.element_count());
    if (elements <= most_elements) continue;
    body_item(scene, kind)
        .refuse("it brings the scene to {:.3g} elements, and the most is {:g}. Use fewer `copies`.",
                elements, most_elements);
  }
  for (const BodyTag& tag : state.tags) {
    const auto found = shaped.find(tag.kind);
    if (found == shaped.end()) continue;
    SoftBody soft = found->second;
    soft.id = tag.id;
    soft.kind = tag.kind;
    soft.first_vertex = static_cast<std::uint32_t>(state.vertex_positions.size());
    Pose& pose = state.poses[tag.id];
    soft.frame = pose * Pose{-world.model.kinds[tag.kind].center, {}};
    for (Vec3& point : soft.rest) point = soft.frame * point;
    if (std::optional<Fibre>& fibre = soft.material.fibre) {
      fibre->direction = to_array(pose.rotation * normalized(to_vec3(fibre->direction)));
    }
    pose.rotation = {};
    const Item item = body_item(scene, tag.kind);
    if (largest(abs(pose.position)) > 1e9 * largest(bounds_of(soft.rest).size())) {
      item.refuse("it is too small for its `position`: rounding would crush it.");
    }
    pin_vertices(item, scene.bodies[tag.kind], world, soft);
    if (soft.animation) {
      std::vector<std::uint32_t>& all = soft.pins.emplace_back().vertices;
      all.resize(soft.rest.size());
      std::iota(all.begin(), all.end(), 0U);
    }
    append_vertices(soft, state);
    world.model.soft_bodies.push_back(std::move(soft));
  }
  tie_pins(world.model);
}

}  // namespace stiction
