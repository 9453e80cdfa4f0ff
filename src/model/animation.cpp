#include "model/animation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "collision/bvh.hpp"
#include "collision/features/proximity.hpp"
#include "geometry/mesh_edges.hpp"
#include "geometry/shells.hpp"
#include "math/single.hpp"
#include "model/given_mesh.hpp"
#include "model/item.hpp"
#include "model/meshing/surface_probe.hpp"
#include "model/population.hpp"

namespace stiction {
namespace {

Vec3 sampled(const SurfaceAnimation& animation, std::size_t sample, std::size_t vertex) {
  return animation.axes.from_file(widened(animation.cache->samples[sample][vertex]));
}

void check_animation(const Item& item, const Body& body, const shapes::Mesh& mesh) {
  if (body.motion || body.velocity != Vector3{} || body.angular_velocity != Vector3{} ||
      body.mass || body.center_of_mass || body.friction_axis || mesh.convex) {
    item.refuse(
        "a body with an `animation` takes no `motion`, `velocity`, `angular_velocity`, `mass`, "
        "`center_of_mass`, `friction_axis` or `convex`. Remove it.");
  }
  if (!mesh.triangles) item.refuse("`animation` needs a surface, and {} is none.", file_of(mesh));
  const Animation& animation = *mesh.animation;
  item.positive("frame_rate", animation.frame_rate);
  if (!animation.cache || animation.cache->samples.empty()) {
    item.refuse("`animation` has no frames.");
  }
  item.positive("frames_per_sample", animation.cache->frames_per_sample);
  for (const auto& sample : animation.cache->samples) {
    if (sample.size() != mesh.triangles->vertices.size()) {
      item.refuse("{} has {} vertices, but its animation {} has {}. Export both from one mesh.",
                  file_of(mesh), mesh.triangles->vertices.size(), animation.file, sample.size());
    }
    for (const auto& [x, y, z] : sample) item.vector("a vertex of the animation", {x, y, z});
  }
}

/// Tells whether the mesh is closed, and if so turns it outward.
bool orient_if_closed(TriangleMesh& mesh) {
  std::vector<Shell> shells = split_into_shells(mesh);
  const auto is_open = [](const Shell& shell) { return !unmatched_sides(shell).empty(); };
  if (std::any_of(shells.begin(), shells.end(), is_open)) return false;
  const std::size_t count = shells.size();
  orient_shells(mesh.vertices, shells);
  if (shells.size() != count) return false;
  mesh.triangles.clear();
  for (const Shell& shell : shells) {
    mesh.triangles.insert(mesh.triangles.end(), shell.begin(), shell.end());
  }
  return true;
}

void check_timing(const Item& item, const shapes::Mesh& mesh, const Scene& scene,
                  const SoftBody& soft, std::vector<std::string>& warnings) {
  const SurfaceAnimation& animation = *soft.animation;
  double jump = 0;
  for (std::size_t vertex = 0; vertex < soft.of_mesh.size(); ++vertex) {
    if (soft.of_mesh[vertex] == SoftBody::no_vertex) continue;
    jump = std::max(jump, norm(sampled(animation, 0, vertex) - soft.rest[soft.of_mesh[vertex]]));
  }
  if (scene.pre_roll == 0 && jump > 1e-3 * largest(bounds_of(soft.rest).size())) {
    item.refuse(
        "its animation starts {:.3g} m away from {}. Export both with the same axes and units, or "
        "give the scene a `pre_roll` in which to get there.",
        jump, file_of(mesh));
  }
  const auto samples = static_cast<double>(animation.cache->samples.size());
  if (scene.duration - scene.pre_roll > (samples + 0.5) / animation.sample_rate) {
    warnings.push_back(
        item.say("its animation ends at {:g} s, and holds its last frame after that.",
                 scene.pre_roll + (samples - 1) / animation.sample_rate));
  }
}

/// Its rows are along the first edge, across that, and along the normal.
Mat3 axes_at(const IndexTriangle& corners, std::span<const Vec3> surface) {
  const Vec3 along = normalized(surface[corners[1]] - surface[corners[0]]);
  const Vec3 normal =
      normalized(cross(along, surface[corners[2]] - surface[corners[0]]), perpendicular(along));
  return {along, cross(normal, along), normal};
}

SurfaceTie nearest_tie(const Vec3& point, const SoftBody& leader, const Bvh& tree, double reach) {
  SurfaceTie tie;
  double least = infinity;
  while (least > reach) {
    reach *= 2;
    tree.query(Aabb{point, point}.grown(reach), [&](std::uint32_t face) {
      const IndexTriangle& at = leader.triangles[face];
      const Proximity near =
          closest::vertex_face({point, leader.rest[at[0]], leader.rest[at[1]], leader.rest[at[2]]});
      if (near.distance >= least) return;
      least = near.distance;
      tie = {at, -Vec3{near.weights[1], near.weights[2], near.weights[3]}};
    });
  }
  tie.offset = axes_at(tie.corners, leader.rest) * (point - tied_point(tie, leader.rest));
  return tie;
}

}  // namespace

bool is_animated(const Body& body) {
  const auto* mesh = std::get_if<shapes::Mesh>(&body.shape);
  return body.type == BodyType::kinematic && mesh != nullptr && mesh->animation;
}

SoftBody shape_animated_body(const Item& item, const Body& body, const Scene& scene,
                             std::vector<std::string>& warnings) {
  const auto& mesh = std::get<shapes::Mesh>(body.shape);
  check_animation(item, body, mesh);
  const Triangles& given = *mesh.triangles;
  TriangleMesh surface{scaled_vertices(item, mesh, given.vertices, given.faces), given.faces};
  std::erase_if(surface.triangles, repeats_a_corner);
  const auto has_area = [&](const IndexTriangle& t) {
    return norm(vector_area(surface.vertices, t)) > 0;
  };
  if (std::none_of(surface.triangles.begin(), surface.triangles.end(), has_area)) {
    item.refuse("no triangle of {} has an area.", file_of(mesh));
  }
  const bool solid = !mesh.hollow && orient_if_closed(surface);

  SoftBody soft;
  std::vector<std::uint32_t> used(surface.vertices.size());
  std::iota(used.begin(), used.end(), 0U);
  keep_used_vertices(used, surface.triangles);
  soft.of_mesh.assign(surface.vertices.size(), SoftBody::no_vertex);
  for (const std::uint32_t vertex : used) {
    soft.of_mesh[vertex] = static_cast<std::uint32_t>(soft.rest.size());
    soft.rest.push_back(surface.vertices[vertex]);
  }
  soft.triangles = std::move(surface.triangles);
  // They only weigh its vertices in its mean motion.
  soft.masses.assign(soft.rest.size(), 1);
  const Animation& animation = *mesh.animation;
  soft.animation = std::make_shared<SurfaceAnimation>(
      SurfaceAnimation{animation.cache, axes_of(mesh),
                       animation.frame_rate / animation.cache->frames_per_sample, solid});
  check_timing(item, mesh, scene, soft, warnings);
  return soft;
}

// It takes the first half of the pre-roll to go from its mesh to the first frame.
void animate(const Model& model, const SoftBody& body, double time, std::span<Vec3> positions) {
  const SurfaceAnimation& animation = *body.animation;
  const std::size_t last = animation.cache->samples.size() - 1;
  const double place =
      std::clamp((time - model.pre_roll) * animation.sample_rate, 0.0, static_cast<double>(last));
  const auto before = static_cast<std::size_t>(place);
  const double share = place - std::floor(place);
  const double lead = 2 * time < model.pre_roll ? 2 * time / model.pre_roll : 1;
  const double eased = lead * lead * (3 - 2 * lead);
  for (std::size_t vertex = 0; vertex < body.of_mesh.size(); ++vertex) {
    const std::uint32_t own = body.of_mesh[vertex];
    if (own == SoftBody::no_vertex) continue;
    const Vec3 from = sampled(animation, before, vertex);
    const Vec3 to = sampled(animation, std::min(before + 1, last), vertex);
    positions[own] =
        body.frame * (from + (to - from) * share) * eased + body.rest[own] * (1 - eased);
  }
}

void tie_pins(Model& model) {
  for (SoftBody& body : model.soft_bodies) {
    for (PinModel& pin : body.pins) {
      const SoftBody* leader = pin.body ? find_soft_body(model, *pin.body) : nullptr;
      if (leader == nullptr) continue;
      const Bvh tree = tree_of_cells(leader->rest, leader->triangles);
      const double reach = 1e-3 * largest(bounds_of(leader->rest).size());
      for (const std::uint32_t vertex : pin.vertices) {
        pin.ties.push_back(nearest_tie(body.rest[vertex], *leader, tree, reach));
      }
    }
  }
}

Vec3 tied_point(const SurfaceTie& tie, std::span<const Vec3> surface) {
  Vec3 point = transposed(axes_at(tie.corners, surface)) * tie.offset;
  for (int corner = 0; corner < 3; ++corner) {
    point += surface[tie.corners[corner]] * tie.weights[corner];
  }
  return point;
}

}  // namespace stiction
