#include "model/units.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "model/spelling.hpp"

namespace stiction {
namespace {

// m. A part drawn in millimetres is rarely smaller than the first; terrain is often the second.
constexpr double longest_moving_mesh = 10;
constexpr double longest_fixed_mesh = 100;

constexpr double densest_in_grams = 23;  // Osmium, in g/cm^3.

const shapes::Mesh* unscaled_mesh(const shapes::Any& shape) {  // NOLINT(misc-no-recursion)
  if (const auto* mesh = std::get_if<shapes::Mesh>(&shape)) {
    return abs(to_vec3(mesh->scale)) == Vec3{1, 1, 1} ? mesh : nullptr;
  }
  if (const auto* compound = std::get_if<shapes::Compound>(&shape)) {
    for (const shapes::Part& part : compound->parts) {
      if (const shapes::Mesh* mesh = unscaled_mesh(part.shape)) return mesh;
    }
  }
  return nullptr;
}

/// As in "3,000 t".
std::string readable_mass(double kilograms) {
  if (kilograms < 10'000) return fmt::format("{:.4g} kg", kilograms);
  std::string digits = fmt::format("{:.0f}", kilograms / 1000);
  for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
  return digits + " t";
}

void warn_of_size(const shapes::Mesh& mesh, const BodyKind& kind, Model& model) {
  Aabb box;
  for (const auto& face : mesh.triangles->faces) {
    for (const std::uint32_t corner : face) box.include(to_vec3(mesh.triangles->vertices[corner]));
  }
  const double length = largest(box.size());
  const bool rigid = kind.type == BodyType::rigid;
  if (length <= (rigid ? longest_moving_mesh : longest_fixed_mesh)) return;
  model.warnings.push_back(fmt::format(
      "{} is {:.4g} m long{}. If {} is in millimetres, add `scale: 0.001`.", quoted_text(kind.name),
      length, rigid ? " and weighs " + readable_mass(kind.mass) : "",
      mesh.file.empty() ? "its mesh" : mesh.file));
}

}  // namespace

void warn_of_units(const Scene& scene, Model& model) {
  const double gravity = norm(model.gravity);
  if (std::abs(gravity / 981 - 1) < 0.03 || std::abs(gravity / 9810 - 1) < 0.03) {
    model.warnings.push_back(fmt::format(
        "`gravity` is {:.4g} m/s^2. Lengths are in metres, so the Earth's is 9.81.", gravity));
  }
  std::set<std::pair<std::uint32_t, BodyType>> seen_shapes;
  std::set<std::string> seen_materials{""};
  for (std::size_t i = 0; i < scene.bodies.size(); ++i) {
    const Body& body = scene.bodies[i];
    const shapes::Mesh* mesh = unscaled_mesh(body.shape);
    if (mesh != nullptr && seen_shapes.emplace(model.kinds[i].shape, body.type).second) {
      warn_of_size(*mesh, model.kinds[i], model);
    }
    if (body.type != BodyType::rigid || body.mass) continue;
    if (!seen_materials.insert(body.material).second) continue;
    const double density = scene.materials.at(body.material).density;
    if (density < densest_in_grams) {
      model.warnings.push_back(fmt::format(
          "material {} has a density of {} kg/m^3. If that is in g/cm^3, write `density: {:g}`.",
          quoted_text(body.material), density, 1000 * density));
    }
  }
}

}  // namespace stiction
