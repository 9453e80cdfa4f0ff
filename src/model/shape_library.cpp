#include "model/shape_library.hpp"

#include <functional>
#include <span>

#include "geometry/convex_hull.hpp"

namespace stiction {
namespace {

template <class Value>
void append_bytes(std::string& key, const Value& value) {
  for (const std::byte byte : std::as_bytes(std::span(&value, 1))) {
    key.push_back(static_cast<char>(byte));
  }
}

std::string file_of(const shapes::Mesh& mesh) { return mesh.file.empty() ? "the mesh" : mesh.file; }

TriangleMesh scaled_mesh(const Item& body, const shapes::Mesh& mesh) {
  if (!mesh.triangles || mesh.triangles->faces.empty()) {
    body.refuse("{} has no triangles.", file_of(mesh));
  }
  const Vec3 scale = body.vector("scale", mesh.scale);
  if (scale.x * scale.y * scale.z == 0) body.refuse("`scale` cannot be zero along any axis.");
  TriangleMesh result{{}, mesh.triangles->faces};
  const std::string key = "a vertex of " + file_of(mesh);
  for (const Vector3& vertex : mesh.triangles->vertices) {
    result.vertices.push_back(body.vector(key, to_array(scaled(to_vec3(vertex), scale))));
  }
  for (auto& triangle : result.triangles) {
    for (const std::uint32_t corner : triangle) {
      if (corner < result.vertices.size()) continue;
      body.refuse("{} has {} vertices, but a face uses index {}.", file_of(mesh),
                  result.vertices.size(), corner);
    }
    if (scale.x * scale.y * scale.z < 0) std::swap(triangle[1], triangle[2]);
  }
  return result;
}

/// In the file's own coordinates, where the user will look for them.
std::string describe_open_edges(const RepairedMesh& repaired, const Vector3& scale) {
  const auto point = [&](const Vec3& p) {
    return fmt::format("({:.6g}, {:.6g}, {:.6g})", p.x / scale[0], p.y / scale[1], p.z / scale[2]);
  };
  constexpr std::size_t most_listed = 3;
  const auto& edges = repaired.open_edges;
  std::string text = fmt::format("{} open edges: ", edges.size());
  for (std::size_t i = 0; i < std::min(edges.size(), most_listed); ++i) {
    text += fmt::format("{}{} to {}", i == 0 ? "" : ", ", point(edges[i][0]), point(edges[i][1]));
  }
  return text + (edges.size() > most_listed ? " and more" : "");
}

std::string describe_repairs(const RepairedMesh& repaired, const Vector3& scale) {
  std::string text;
  const auto mention = [&](std::size_t count, std::string_view verb, std::string_view noun) {
    if (count == 0) return;
    text += fmt::format("{}{} {} {}{}", text.empty() ? "" : "; ", verb, count, noun,
                        count == 1 ? "" : "s");
  };
  mention(repaired.repeated_triangles, "dropped", "repeated triangle");
  mention(repaired.turned_triangles, "turned over", "inward triangle");
  mention(repaired.capped_holes, "capped", "hole");
  if (repaired.capped_holes > 0) text += " with " + describe_open_edges(repaired, scale);
  return text;
}

}  // namespace

/// Checks a description and lists its parts. Parts are made only if the key turns out to be new.
class ShapeLibrary::Flattener {
 public:
  Flattener(ShapeLibrary& library, const Item& body, BodyType type)
      : library_(library), body_(body), type_(type) {}

  void operator()(const shapes::Plane& plane) {
    if (type_ == BodyType::rigid) {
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
    if (mesh.hollow && (mesh.convex || type_ == BodyType::rigid)) {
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

  void operator()(const shapes::Compound& compound) {  // NOLINT(misc-no-recursion)
    if (compound.parts.empty()) body_.refuse("`compound` needs at least one part.");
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

 private:
  using MakeGeometry = std::function<decltype(Part::geometry)()>;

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
  Pose pose_;
  std::string key_;
  std::vector<std::pair<Pose, MakeGeometry>> parts_;
};

const RepairedMesh& ShapeLibrary::repair(const Item& body, const shapes::Mesh& mesh, Holes holes) {
  std::string key;
  append_bytes(key, static_cast<const void*>(mesh.triangles.get()));
  append_bytes(key, mesh.scale);
  append_bytes(key, holes);
  if (const auto known = repairs_.find(key); known != repairs_.end()) return known->second;

  const RepairedMesh& repaired = repairs_[key] = repair_mesh(scaled_mesh(body, mesh), holes);
  if (repaired.surface.mesh.triangles.empty()) {
    body.refuse("no triangle of {} has an area.", file_of(mesh));
  }
  const std::string repairs = describe_repairs(repaired, mesh.scale);
  if (repaired.surface.solid && !mesh.convex && !mesh.hollow && !repairs.empty()) {
    model_.warnings.push_back(fmt::format("repaired {}: {}.", file_of(mesh), repairs));
  }
  return repaired;
}

const Surface& ShapeLibrary::surface(const Item& body, const shapes::Mesh& mesh, BodyType type) {
  const Surface& as_drawn = repair(body, mesh, Holes::keep).surface;
  if (as_drawn.solid || type != BodyType::rigid) return as_drawn;
  const RepairedMesh& capped = repair(body, mesh, Holes::cap);
  if (!capped.surface.solid) {
    body.refuse(
        "{} encloses no volume, so a rigid body made of it has no mass. It {}. Close the mesh or "
        "give it thickness, use its hull with `convex: true`, or make the body fixed or kinematic.",
        file_of(mesh),
        capped.open_edges.empty() ? "is flat" : "has " + describe_open_edges(capped, mesh.scale));
  }
  return capped.surface;
}

ShapeLibrary::Entry ShapeLibrary::add(const Item& body, const shapes::Any& shape, BodyType type) {
  Flattener flat(*this, body, type);
  std::visit(flat, shape);
  if (const auto known = entries_.find(flat.key()); known != entries_.end()) return known->second;

  Shape made = flat.make();
  const Entry entry{static_cast<std::uint32_t>(model_.shapes.size()), mass_properties(made)};
  if (entry.mass) {
    const Mat3 proportions = entry.mass->inertia * (1 / trace(entry.mass->inertia));
    if (!(entry.mass->volume > 0 && determinant(proportions) > 0)) {
      body.refuse("`shape` is too thin, or too small for its place, to have a volume and inertia.");
    }
    for (Part& part : made.parts) part.pose.position -= entry.mass->center;
  }
  model_.colliders.emplace_back(made);
  model_.shapes.push_back(std::move(made));
  return entries_[flat.key()] = entry;
}

}  // namespace stiction
