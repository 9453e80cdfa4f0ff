#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>

#include "geometry/tessellate.hpp"
#include "io/robot/mjcf.hpp"
#include "math/turn.hpp"
#include "model/spelling.hpp"

namespace stiction::robot {
namespace {

constexpr int ellipsoid_segments = 32;

shapes::Hull ellipsoid(const Vec3& radii) {
  shapes::Hull hull;
  for (const Vec3& point : tessellate(Part{Sphere{1}}, ellipsoid_segments).vertices)
    hull.points.push_back({point.x * radii.x, point.y * radii.y, point.z * radii.z});
  return hull;
}

/// The true one's, which its hull falls short of.
Inertial ellipsoid_inertial(const shapes::Part& part) {
  Vec3 radii;
  for (const Vector3& point : std::get<shapes::Hull>(part.shape).points)
    radii = max(radii, to_vec3(point));
  const double volume = 4 * std::numbers::pi / 3 * radii.x * radii.y * radii.z;
  const Mat3 squares = Mat3::diagonal(radii) * Mat3::diagonal(radii);
  return Pose{to_vec3(part.position), to_quat(part.rotation)} *
         Inertial{volume, {}, (Mat3::identity(trace(squares)) - squares) * (volume / 5)};
}

std::uint32_t mask(const Attributes& given, std::string_view name) {
  const double value = given.number(name).value_or(1);
  if (value != std::floor(value) || std::abs(value) > 0xFFFFFFFF)
    given.item().refuse("`{}` must be a whole number of 32 bits, not {}.", name, value);
  return static_cast<std::uint32_t>(static_cast<std::int64_t>(value));
}

}  // namespace

shapes::Any MjcfReader::read_mesh(const Attributes& geom) {
  const Element& asset = *named(geom.item(), meshes_, "mesh", geom.required("mesh"));
  const Attributes given = with_defaults(asset, "mesh", "main", geom.owner());
  const Vec3 scale = given.vector("scale", {1, 1, 1});
  if (const std::vector<double> values = given.list("vertex"); !values.empty()) {
    if (values.size() % 3 != 0) given.item().refuse("`vertex` needs three numbers for each.");
    shapes::Hull hull;
    for (std::size_t at = 0; at < values.size(); at += 3)
      hull.points.push_back(
          {values[at] * scale.x, values[at + 1] * scale.y, values[at + 2] * scale.z});
    return hull;
  }
  std::filesystem::path file = beside("", given.required("file"));
  if (compiler_.strip_paths) file = file.filename();
  const std::string path = beside(options_.file, (compiler_.mesh_folder / file).string());
  return assets_.mesh(given.item(), {&path, 1}, "", scale, options_.convex.value_or(true));
}

shapes::Part MjcfReader::read_shape(const Attributes& given, const Pose& frame) {
  const std::string_view type =
      given.word("type", {"sphere", "plane", "capsule", "ellipsoid", "cylinder", "box", "mesh"});
  const Item item = given.item();
  Pose pose{given.vector("pos"), orientation(given)};
  Vector3 size{};
  given.read_leading("size", size);
  if (std::array<double, 6> ends{}; given.read("fromto", ends)) {
    const Vec3 from{ends[0], ends[1], ends[2]};
    const Vec3 to{ends[3], ends[4], ends[5]};
    pose = {(from + to) / 2, turn_z_to(item.direction("fromto", to_array(from - to)))};
    const double half = norm(to - from) / 2;
    size = {size[0], type == "capsule" || type == "cylinder" ? half : size[0], half};
  }
  const auto half = [&](std::size_t axis) { return item.positive("size", size[axis]); };
  const auto make = [&]() -> shapes::Any {
    if (type == "mesh") return read_mesh(given);
    if (given.find("mesh") != nullptr) {
      robot_.notes.push_back(item.say("a {} is not fitted to a mesh: the mesh stands in.", type));
      return read_mesh(given);
    }
    if (type == "plane") return shapes::Plane{};
    if (type == "sphere") return shapes::Sphere{half(0)};
    if (type == "capsule") return shapes::Capsule{half(0), 2 * half(1)};
    if (type == "cylinder") return shapes::Cylinder{half(0), 2 * half(1)};
    if (type == "box") return shapes::Box{{2 * half(0), 2 * half(1), 2 * half(2)}};
    return ellipsoid({half(0), half(1), half(2)});
  };
  return placed(make(), frame * pose);
}

Inertial MjcfReader::read_geoms(std::span<const Nested> inner, bool wanted, Link& link) {
  const std::string owner = "link " + quoted_text(link.name);
  link.contact_type = link.contact_affinity = 0;
  std::vector<std::pair<Attributes, Pose>> visuals;
  Inertial total;
  for (const Nested& one : inner) {
    if (one.element->tag != "geom") continue;
    const Attributes given = with_defaults(*one.element, "geom", one.class_name, owner);
    if (const std::string type = given.text("type"); type == "hfield" || type == "sdf") {
      robot_.notes.push_back(given.item().say("ignored a geom of type {}.", type));
      continue;
    }
    const double group = given.number("group").value_or(0);
    const std::optional<double> mass = given.number("mass");
    const double density = given.number("density").value_or(1000);
    const bool weighs = wanted && given.item().not_negative("mass", mass.value_or(density)) > 0 &&
                        group >= compiler_.inertia_groups[0] &&
                        group <= compiler_.inertia_groups[1];
    if (weighs) {
      const shapes::Part part = read_shape(given, one.frame);
      const Inertial unit = given.text("type") == "ellipsoid" && given.find("mesh") == nullptr
                                ? ellipsoid_inertial(part)
                                : solid_inertial(given.item(), {&part, 1});
      if (unit.mass > 0) total = total + unit * (mass ? *mass / unit.mass : density);
    }
    const std::uint32_t type = mask(given, "contype");
    const std::uint32_t affinity = mask(given, "conaffinity");
    if ((type | affinity) == 0 && !paired_geoms_.contains(given.text("name"))) {
      visuals.emplace_back(given, one.frame);
      continue;
    }
    link.parts.push_back(read_shape(given, one.frame));
    link.collide = true;
    link.contact_type |= type;
    link.contact_affinity |= affinity;
    const std::vector<double> friction = given.list("friction");
    link.friction = std::max(link.friction.value_or(0), friction.empty() ? 1 : friction[0]);
    more_friction_ = more_friction_ || friction.size() > 1;
  }
  for (const auto& visual : visuals) {
    if (link.collide ||
        refusal_of([&] { link.parts.push_back(read_shape(visual.first, visual.second)); })) {
      visual.first.layers().back()->dismiss();
      ++visual_geoms_;
    }
  }
  total.origin = link.origin;
  return total;
}

}  // namespace stiction::robot
