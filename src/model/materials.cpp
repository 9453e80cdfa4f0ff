#include "model/materials.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "model/item.hpp"
#include "model/soft_materials.hpp"
#include "model/spelling.hpp"

namespace stiction {
namespace {

constexpr std::size_t most_materials = 2000;  // The table of laws grows with the square.

using Names = std::pair<std::string, std::string>;
using UsedMaterials = std::vector<std::pair<std::string, const Material*>>;

Item item_of(const std::string& name, const Material& material) {
  return {material.origin, "material " + quoted_text(name)};
}

/// For a Material or a MaterialPair.
template <class Coefficients>
void check_coefficients(const Item& item, const Coefficients& given, const Scene& scene) {
  const auto or_zero = [](const std::optional<double>& value) { return value.value_or(0); };
  item.not_negative("friction", or_zero(given.friction));
  item.not_negative("friction_across", or_zero(given.friction_across));
  item.fraction("restitution", or_zero(given.restitution));
  item.not_negative("rolling_friction", or_zero(given.rolling_friction));
  item.not_negative("spinning_friction", or_zero(given.spinning_friction));
  item.not_negative("cohesion", or_zero(given.cohesion));
  if (given.friction_across && std::none_of(scene.bodies.begin(), scene.bodies.end(),
                                            [](const Body& b) { return b.friction_axis; })) {
    item.refuse("`friction_across` acts across a body's `friction_axis`, and no body has one.");
  }
}

void check_known(const Item& item, const Scene& scene, const std::string& name) {
  if (scene.materials.contains(name)) return;
  item.refuse(
      "unknown material {}. {}", quoted_text(name),
      scene.materials.empty() ? "Define it under `materials`." : suggest(name, scene.materials));
}

std::map<Names, const MaterialPair*> check_pairs(const Scene& scene) {
  std::map<Names, const MaterialPair*> pairs;
  for (const MaterialPair& pair : scene.pairs) {
    const Item item(pair.origin, "pairs", pairs.size(), "");
    for (const std::string& name : pair.materials) check_known(item, scene, name);
    check_coefficients(item, pair, scene);
    if (!pairs.emplace(std::minmax(pair.materials[0], pair.materials[1]), &pair).second) {
      item.refuse("{} and {} are paired twice. Merge the two entries.",
                  quoted_text(pair.materials[0]), quoted_text(pair.materials[1]));
    }
  }
  return pairs;
}

ContactLaw meet(const Material& a, const Material& b, const MaterialPair& pair) {
  const auto mean = [](double x, double y) { return std::sqrt(x * y); };
  ContactLaw law;
  law.friction = pair.friction.value_or(mean(a.friction, b.friction));
  law.friction_across =
      pair.friction_across.value_or(pair.friction ? law.friction
                                                  : mean(a.friction_across.value_or(a.friction),
                                                         b.friction_across.value_or(b.friction)));
  law.restitution = pair.restitution.value_or(std::min(a.restitution, b.restitution));
  law.rolling = pair.rolling_friction.value_or(mean(a.rolling_friction, b.rolling_friction));
  law.spinning = pair.spinning_friction.value_or(mean(a.spinning_friction, b.spinning_friction));
  law.cohesion = pair.cohesion.value_or(mean(a.cohesion, b.cohesion));
  return law;
}

void check_axes(const Scene& scene) {
  const bool anisotropic =
      std::any_of(scene.pairs.begin(), scene.pairs.end(),
                  [](const MaterialPair& pair) { return pair.friction_across; }) ||
      std::any_of(scene.materials.begin(), scene.materials.end(),
                  [](const auto& entry) { return entry.second.friction_across; });
  for (std::size_t i = 0; i < scene.bodies.size() && !anisotropic; ++i) {
    if (!scene.bodies[i].friction_axis) continue;
    body_item(scene, i).refuse(
        "`friction_axis` does nothing until a material or a pair has `friction_across`.");
  }
}

void check_materials(const Scene& scene, std::vector<std::string>& warnings) {
  for (const auto& [name, material] : scene.materials) {
    const Item item = item_of(name, material);
    if (name.empty()) item.refuse("a material needs a name.");
    item.positive("density", material.density);
    check_coefficients(item, material, scene);
    check_elasticity(item, material);
    if (has_elasticity(material) &&
        std::none_of(scene.bodies.begin(), scene.bodies.end(),
                     [](const Body& body) { return deforms(body.type); })) {
      warnings.push_back(item.say(
          "elastic keys such as `young` have no effect on rigid bodies. Add `type: soft` to one."));
    }
  }
}

void build_laws(const Scene& scene, const UsedMaterials& used,
                const std::map<Names, const MaterialPair*>& pairs, Model& model) {
  const MaterialPair no_pair;
  model.material_count = static_cast<std::uint32_t>(used.size());
  for (const auto& [name, material] : used) {
    for (const auto& [other_name, other] : used) {
      const auto found = pairs.find(std::minmax(name, other_name));
      const MaterialPair& pair = found == pairs.end() ? no_pair : *found->second;
      const ContactLaw& law = model.laws.emplace_back(meet(*material, *other, pair));
      if (scene.solver.method == Method::cone && law.needs_ellipsoid()) {
        item_of(name, *material)
            .refuse("method `cone` cannot simulate `{}`. Use `method: prox`, or `auto`.",
                    law.spinning > 0 ? "spinning_friction" : "friction_across");
      }
      if (model.solver.method == Method::quasi_newton &&
          (law.needs_ellipsoid() || law.rolling > 0)) {
        item_of(name, *material)
            .refuse(
                "`rolling_friction`, `spinning_friction` and `friction_across` are for rigid "
                "bodies. Remove them.");
      }
    }
  }
}

}  // namespace

std::vector<BodyMaterial> build_materials(const Scene& scene, Model& model) {
  check_materials(scene, model.warnings);
  const std::map<Names, const MaterialPair*> pairs = check_pairs(scene);
  check_axes(scene);

  static const Material standard;
  std::map<std::string, std::uint32_t> numbers;
  UsedMaterials used;
  std::vector<BodyMaterial> of_bodies;
  for (const Body& body : scene.bodies) {
    const auto [number, fresh] = numbers.try_emplace(body.material, used.size());
    if (fresh) {
      const Item item = body_item(scene, of_bodies.size());
      if (!body.material.empty()) check_known(item, scene, body.material);
      if (used.size() == most_materials) {
        item.refuse("bodies can use at most {} materials. Share them, and set `mass` on each body.",
                    most_materials);
      }
      used.emplace_back(body.material,
                        body.material.empty() ? &standard : &scene.materials.at(body.material));
    }
    of_bodies.push_back({number->second, used[number->second].second});
  }

  build_laws(scene, used, pairs, model);
  return of_bodies;
}

}  // namespace stiction
