#include "model/shape_library.hpp"

#include <algorithm>
#include <functional>
#include <span>

#include "geometry/clump.hpp"
#include "geometry/convex_hull.hpp"
#include "geometry/regular_grids.hpp"
#include "model/meshing/mesher.hpp"

namespace stiction {
namespace {

constexpr std::size_t most_in_a_clump = 1000;

template <class Value>
void append_bytes(std::string& key, const Value& value) {
  for (const std::byte byte : std::as_bytes(std::span(&value, 1))) {
    key.push_back(static_cast<char>(byte));
  }
}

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

bool needs_volume(BodyType type) { return type == BodyType::rigid || type == BodyType::soft; }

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

/// Checks a description and lists its parts. Parts are made only if the key turns out to be new.
class ShapeLibrary::Flattener {
 public:
  Flattener(ShapeLibrary& library, const Item& body, BodyType type)
      : library_(library), body_(body), type_(type) {}

  void operator()(const shapes::Plane& plane) {
    if (needs_volume(type_)) {
      body_.refuse("a plane has no finite mass. Add `type: fixed` or `type: kinematic`.");
    }
    add('p', Plane{body_.direction("normal", plane.normal)});
  }
  void operator()(const shapes::Sphere& sphere) {
    add('s', Sphere{body_.positive("radius", sphere.radius)});
  }
  void operator()(const shapes::Box& box) {
    for (const double edge : box.size) body_.positive("size", edge);
    add('b', Box{to_vec3(box.size) * 0.5});
  }
  void operator()(const shapes::Capsule& capsule) {
    if (body_.not_negative("length", capsule.length) == 0) {
      (*this)(shapes::Sphere{capsule.radius});
    } else {
      add('c', Capsule{body_.positive("radius", capsule.radius), capsule.length / 2});
    }
  }
  void operator()(const shapes::Cylinder& cylinder) {
    add('y', Cylinder{body_.positive("radius", cylinder.radius),
                      body_.positive("length", cylinder.length) / 2});
  }

  void operator()(const shapes::Hull& hull) {
    std::vector<Vec3> points;
    append_bytes(key_ += 'h', hull.points.size());
    for (const Vector3& point : hull.points) {
      points.push_back(body_.vector("points", point));
      append_bytes(key_, point);
    }
    defer([this, points] { return hull_of(points, "`points`"); });
  }

  void operator()(const shapes::Mesh& mesh) {
    if (mesh.animation)
      body_.refuse("`animation` needs `type: kinematic`, and a mesh that is in no `compound`.");
    if (mesh.hollow && (mesh.convex || needs_volume(type_) || deforms(type_))) {
      body_.refuse("`hollow` is for the true surface of a fixed or kinematic body. Remove it.");
    }
    if (mesh.convex) {
      const TriangleMesh& used = library_.repair(body_, mesh, Holes::keep).surface.mesh;
      append_bytes(key_ += 'v', static_cast<const void*>(&used));
      defer([this, &used, &mesh] { return hull_of(used.vertices, file_of(mesh)); });
    } else {
      const Surface& surface = library_.surface(body_, mesh, type_);
      append_bytes(key_ += mesh.hollow ? 'o' : 'm', static_cast<const void*>(&surface));
      defer([&surface, &mesh] { return Surface{surface.mesh, surface.solid && !mesh.hollow}; });
    }
  }

  void operator()(const shapes::Grid& grid) {
    if (needs_volume(type_))
      body_.refuse("a `grid` has no volume. Add `type: cloth`, or use a `box`.");
    for (const double edge : grid.size) body_.positive("size", edge);
    const auto [across, along] = grid.cells;
    if (across < 1 || along < 1 ||
        2 * static_cast<double>(across) * static_cast<double>(along) > most_elements) {
      body_.refuse("`cells` must be 1 or more each way, and make at most {:g} triangles.",
                   most_elements);
    }
    append_bytes(key_ += 'g', grid);
    const std::array cells{static_cast<std::uint32_t>(across), static_cast<std::uint32_t>(along)};
    defer([&grid, cells] { return Surface{sheet_grid(grid.size, cells), false}; });
  }

  void operator()(const shapes::Compound& compound) {  // NOLINT(misc-no-recursion)
    if (compound.parts.empty())
      body_.refuse("`{}` needs at least one part.", compound.clump ? "clump" : "compound");
    if (compound.clump) begin_clump(compound.parts);
    const Pose outer = pose_;
    for (const shapes::Part& part : compound.parts) {
      pose_ = outer * Pose{body_.vector("position", part.position),
                           body_.rotation("rotation", part.rotation)};
      std::visit(*this, part.shape);
    }
    pose_ = outer;
  }

  [[nodiscard]] const std::string& key() const { return key_; }

  [[nodiscard]] Shape make() const {
    Shape shape;
    for (const auto& [pose, geometry] : parts_) shape.parts.push_back({geometry(), pose});
    return shape;
  }

  /// Of the shape that `make` gave.
  [[nodiscard]] std::optional<MassProperties> mass_of(const Shape& shape) const {
    std::optional<MassProperties> mass = mass_properties(shape);
    for (const auto& [first, count] : clumps_) {
      if (mass) mass = without_overlaps(*mass, std::span(shape.parts).subspan(first, count));
    }
    return mass;
  }

 private:
  using MakeGeometry = std::function<decltype(Part::geometry)()>;

  void begin_clump(const std::vector<shapes::Part>& parts) {
    if (parts.size() > most_in_a_clump) {
      body_.refuse("a `clump` has at most {} spheres, not {}.", most_in_a_clump, parts.size());
    }
    for (const shapes::Part& part : parts) {
      if (!std::holds_alternative<shapes::Sphere>(part.shape)) {
        body_.refuse("a `clump` is made of spheres. Use a `compound` for other shapes.");
      }
    }
    clumps_.push_back({parts_.size(), parts.size()});
    append_bytes(key_ += 'u', parts.size());
  }

  template <class Primitive>
  void add(char tag, const Primitive& primitive) {
    append_bytes(key_ += tag, primitive);
    defer([primitive] { return primitive; });
  }

  void defer(MakeGeometry geometry) {
    append_bytes(key_, pose_);
    parts_.emplace_back(pose_, std::move(geometry));
  }

  [[nodiscard]] ConvexHull hull_of(std::span<const Vec3> points, std::string_view what) const {
    std::optional<ConvexHull> hull = convex_hull(points);
    if (!hull) {
      body_.refuse("the hull of {} is flat. It needs four points that are not in one plane.", what);
    }
    return std::move(*hull);
  }

  ShapeLibrary& library_;
  const Item& body_;
  BodyType type_;
  std::vector<std::array<std::size_t, 2>> clumps_;  ///< The first part of each, and its count.
  Pose pose_;
  std::string key_;
  std::vector<std::pair<Pose, MakeGeometry>> parts_;
};

void ShapeLibrary::pass_on_notes(const shapes::Mesh& mesh) {
  for (const std::string& note : mesh.notes) {
    std::string warning = fmt::format("{}: {}.", file_of(mesh), note);
    std::vector<std::string>& warnings = model_.warnings;
    if (std::find(warnings.begin(), warnings.end(), warning) != warnings.end()) continue;
    warnings.push_back(std::move(warning));
  }
}

const SolidMesh& ShapeLibrary::solid(const Item& body, const shapes::Mesh& mesh) {
  const std::string key = key_of(mesh);
  if (const auto known = solids_.find(key); known != solids_.end()) return known->second;
  if (mesh.triangles) body.refuse("{} has `triangles` and `tetrahedra`. Give one.", file_of(mesh));
  pass_on_notes(mesh);
  return solids_[key] = repair_tetrahedra(body, mesh, model_.warnings);
}

const RepairedMesh& ShapeLibrary::repair(const Item& body, const shapes::Mesh& mesh, Holes holes) {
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
    model_.warnings.push_back(fmt::format("repaired {}: {}.", file_of(mesh), repairs));
  }
  return repaired;
}

const Surface& ShapeLibrary::surface(const Item& body, const shapes::Mesh& mesh, BodyType type) {
  const Surface& as_drawn = repair(body, mesh, Holes::keep).surface;
  if (type == BodyType::cloth && mesh.triangles) {
    const std::size_t faces = mesh.triangles->faces.size();
    const std::size_t vertices = mesh.triangles->vertices.size();
    if (as_drawn.mesh.triangles.size() != faces || as_drawn.mesh.vertices.size() != vertices) {
      model_.warnings.push_back(fmt::format(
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

Shape ShapeLibrary::make(const Item& body, const shapes::Any& shape, BodyType type) {
  Flattener flat(*this, body, type);
  std::visit(flat, shape);
  return flat.make();
}

std::uint32_t ShapeLibrary::add_empty() {
  model_.colliders.emplace_back(model_.shapes.emplace_back());
  return static_cast<std::uint32_t>(model_.shapes.size() - 1);
}

ShapeLibrary::Entry ShapeLibrary::add(const Item& body, const shapes::Any& shape, BodyType type,
                                      const std::optional<Vec3>& center) {
  Flattener flat(*this, body, type);
  std::visit(flat, shape);
  std::string key = flat.key();
  if (center) append_bytes(key += '@', *center);
  if (const auto known = entries_.find(key); known != entries_.end()) return known->second;

  Shape made = flat.make();
  const Entry entry{static_cast<std::uint32_t>(model_.shapes.size()), flat.mass_of(made)};
  if (entry.mass) {
    const Mat3 proportions = entry.mass->inertia * (1 / trace(entry.mass->inertia));
    if (!(entry.mass->volume > 0 && determinant(proportions) > 0)) {
      body.refuse("`shape` is too thin, or too small for its place, to have a volume and inertia.");
    }
    for (Part& part : made.parts) part.pose.position -= center.value_or(entry.mass->center);
  }
  model_.colliders.emplace_back(made);
  model_.shapes.push_back(std::move(made));
  return entries_[key] = entry;
}

}  // namespace stiction
