#include "model/mesh_library.hpp"

#include <algorithm>

#include "model/given_mesh.hpp"

namespace stiction {
namespace {

TriangleMesh scaled_mesh(const Item& body, const shapes::Mesh& mesh) {
  if (!mesh.triangles || mesh.triangles->faces.empty()) {
    body.refuse("{} has no triangles.", file_of(mesh));
  }
  const Triangles& given = *mesh.triangles;
  TriangleMesh result{scaled_vertices(body, mesh, given.vertices, given.faces), given.faces};
  if (const Vec3 scale = axes_of(mesh).scale; scale.x * scale.y * scale.z < 0) {
    for (IndexTriangle& triangle : result.triangles) std::swap(triangle[1], triangle[2]);
  }
  return result;
}

std::string key_of(const shapes::Mesh& mesh) {
  std::string key;
  append_bytes(key, static_cast<const void*>(mesh.triangles.get()));
  append_bytes(key, static_cast<const void*>(mesh.tetrahedra.get()));
  append_bytes(key, to_array(axes_of(mesh).scale));
  append_bytes(key, mesh.up);
  return key;
}

/// In the file's own coordinates, where the user will look for them.
std::string describe_open_edges(const RepairedMesh& repaired, const MeshAxes& axes) {
  const auto point = [&](const Vec3& p) {
    const Vec3 given = axes.to_file(p);
    return fmt::format("({:.6g}, {:.6g}, {:.6g})", given.x, given.y, given.z);
  };
  constexpr std::size_t most_listed = 3;
  const auto& edges = repaired.open_edges;
  std::string text = fmt::format("{} open edges: ", edges.size());
  for (std::size_t i = 0; i < std::min(edges.size(), most_listed); ++i) {
    text += fmt::format("{}{} to {}", i == 0 ? "" : ", ", point(edges[i][0]), point(edges[i][1]));
  }
  return text + (edges.size() > most_listed ? " and more" : "");
}

std::string describe_repairs(const RepairedMesh& repaired, const MeshAxes& axes) {
  std::string text;
  const auto mention = [&](std::size_t count, std::string_view verb, std::string_view noun) {
    if (count == 0) return;
    text += fmt::format("{}{} {} {}{}", text.empty() ? "" : "; ", verb, count, noun,
                        count == 1 ? "" : "s");
  };
  mention(repaired.repeated_triangles, "dropped", "repeated triangle");
  mention(repaired.turned_triangles, "turned over", "inward triangle");
  mention(repaired.capped_holes, "capped", "hole");
  if (repaired.capped_holes > 0) text += " with " + describe_open_edges(repaired, axes);
  return text;
}

}  // namespace

void MeshLibrary::pass_on_notes(const shapes::Mesh& mesh) {
  for (const std::string& note : mesh.notes) {
    std::string warning = fmt::format("{}: {}.", file_of(mesh), note);
    if (std::find(warnings_.begin(), warnings_.end(), warning) != warnings_.end()) continue;
    warnings_.push_back(std::move(warning));
  }
}

const SolidMesh& MeshLibrary::solid(const Item& body, const shapes::Mesh& mesh) {
  const std::string key = key_of(mesh);
  if (const auto known = solids_.find(key); known != solids_.end()) return known->second;
  if (mesh.triangles) body.refuse("{} has `triangles` and `tetrahedra`. Give one.", file_of(mesh));
  pass_on_notes(mesh);
  return solids_[key] = repair_tetrahedra(body, mesh, warnings_);
}

const RepairedMesh& MeshLibrary::repair(const Item& body, const shapes::Mesh& mesh, Holes holes) {
  std::string key = key_of(mesh);
  append_bytes(key, holes);
  if (const auto known = repairs_.find(key); known != repairs_.end()) return known->second;

  pass_on_notes(mesh);
  const auto boundary = [&](const SolidMesh& s) {
    return TriangleMesh{s.mesh.vertices, s.boundary};
  };
  const RepairedMesh& repaired = repairs_[key] =
      repair_mesh(mesh.tetrahedra ? boundary(solid(body, mesh)) : scaled_mesh(body, mesh), holes);
  if (repaired.surface.mesh.triangles.empty()) {
    body.refuse("no triangle of {} has an area.", file_of(mesh));
  }
  const std::string repairs = describe_repairs(repaired, axes_of(mesh));
  if (repaired.surface.solid && !mesh.convex && !mesh.hollow && !repairs.empty()) {
    warnings_.push_back(fmt::format("repaired {}: {}.", file_of(mesh), repairs));
  }
  return repaired;
}

const Surface& MeshLibrary::surface(const Item& body, const shapes::Mesh& mesh, BodyType type) {
  const Surface& as_drawn = repair(body, mesh, Holes::keep).surface;
  if (type == BodyType::cloth && mesh.triangles) {
    const std::size_t faces = mesh.triangles->faces.size();
    const std::size_t vertices = mesh.triangles->vertices.size();
    if (as_drawn.mesh.triangles.size() != faces || as_drawn.mesh.vertices.size() != vertices) {
      warnings_.push_back(fmt::format(
          "repaired {}: with what was repeated, flat or unused gone, it has {} of {} vertices and "
          "{} of {} triangles.",
          file_of(mesh), as_drawn.mesh.vertices.size(), vertices, as_drawn.mesh.triangles.size(),
          faces));
    }
  }
  if (as_drawn.solid || !needs_volume(type)) return as_drawn;
  const RepairedMesh& capped = repair(body, mesh, Holes::cap);
  if (!capped.surface.solid) {
    body.refuse(
        "{} encloses no volume, so a {} body made of it has no mass. It {}. Close the mesh or "
        "give it thickness, use its hull with `convex: true`, or make the body {}.",
        file_of(mesh), type == BodyType::soft ? "soft" : "rigid",
        capped.open_edges.empty() ? "is flat" : "has " + describe_open_edges(capped, axes_of(mesh)),
        type == BodyType::soft ? "cloth" : "fixed or kinematic");
  }
  return capped.surface;
}

}  // namespace stiction
