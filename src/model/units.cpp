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

constexpr double densest_in_grams = 23;     // Osmium, in g/cm^3.
constexpr double softest_in_pascals = 500;  // Softer than brain tissue.

const shapes::Mesh* unscaled_mesh(const shapes::Any& shape) {  // NOLINT(misc-no-recursion)
  if (const auto* mesh = std::get_if<shapes::Mesh>(&shape)) {
    return mesh->scale ? nullptr : mesh;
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
  const auto include = [&](const std::vector<Vector3>& vertices, const auto& cells) {
    for (const auto& cell : cells) {
      for (const std::uint32_t corner : cell) box.include(to_vec3(vertices[corner]));
    }
  };
  if (mesh.triangles) include(mesh.triangles->vertices, mesh.triangles->faces);
  if (mesh.tetrahedra) include(mesh.tetrahedra->vertices, mesh.tetrahedra->cells);
  const double length = largest(box.size());
  const bool moves = moves_freely(kind.type) && !kind.animated;
  if (length <= (moves ? longest_moving_mesh : longest_fixed_mesh)) return;
  model.warnings.push_back(fmt::format(
      "{} is {:.4g} m long{}. If {} is in millimetres, add `scale: 0.001`.", quoted_text(kind.name),
      length, moves ? " and weighs " + readable_mass(kind.mass) : "",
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
    if (!moves_freely(body.type) || body.mass) continue;
    if (!seen_materials.insert(body.material).second) continue;
    const double density = scene.materials.at(body.material).density;
    if (density < densest_in_grams) {
      model.warnings.push_back(fmt::format(
          "material {} has a density of {} kg/m^3. If that is in g/cm^3, write `density: {:g}`.",
          quoted_text(body.material), density, 1000 * density));
    }
    const double young = scene.materials.at(body.material).young.value_or(infinity);
    if (deforms(body.type) && young < softest_in_pascals) {
      model.warnings.push_back(
          fmt::format("material {} has a `young` of {} Pa. If that is in MPa, write `young: {:g}`.",
                      quoted_text(body.material), young, 1e6 * young));
    }
  }
}

}  // namespace stiction
