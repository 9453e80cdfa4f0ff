#include "model/soft_materials.hpp"

#include <algorithm>

namespace stiction {
namespace {

void check_curve(const Item& item, std::string_view key,
                 const std::vector<std::array<double, 2>>& curve) {
  constexpr std::array<double, 2> rest{1, 0};
  if (curve.size() < 3 || std::find(curve.begin(), curve.end(), rest) == curve.end()) {
    item.refuse("`model: spline` needs a `{}` of three or more [stretch, stress], with [1, 0].",
                key);
  }
  for (std::size_t i = 0; i < curve.size(); ++i) {
    item.positive(fmt::format("a stretch of {}", key), curve[i][0]);
    item.number(fmt::format("a stress of {}", key), curve[i][1]);
    if (i > 0 && (curve[i][0] <= curve[i - 1][0] || curve[i][1] <= curve[i - 1][1])) {
      item.refuse("stretch and stress must both rise along `{}`, but [{}, {}] follows [{}, {}].",
                  key, curve[i][0], curve[i][1], curve[i - 1][0], curve[i - 1][1]);
    }
  }
}

}  // namespace

void check_elasticity(const Item& item, const Material& material) {
  if (material.young) item.positive("young", *material.young);
  if (material.poisson && !(*material.poisson > -1 && *material.poisson < 0.5)) {
    item.refuse("`poisson` must be above -1 and below 0.5, not {}. For rubber, use 0.49.",
                *material.poisson);
  }
  item.not_negative("damping", material.damping);
  if (material.strain_limit && item.positive("strain_limit", *material.strain_limit) >= 1) {
    item.refuse("`strain_limit` is a share of the length, below 1: write 0.05 for 5%.");
  }
  const auto only_for = [&](MaterialModel model, std::string_view name, bool given,
                            std::string_view key) {
    if (given && material.model != model) item.refuse("`{}` needs `model: {}`.", key, name);
  };
  only_for(MaterialModel::polynomial, "polynomial", material.stiffening.has_value(), "stiffening");
  only_for(MaterialModel::mooney_rivlin, "mooney_rivlin", material.second_invariant.has_value(),
           "second_invariant");
  only_for(MaterialModel::spline, "spline", !material.curve.empty(), "curve");
  only_for(MaterialModel::spline, "spline", !material.area_curve.empty(), "area_curve");
  only_for(MaterialModel::spline, "spline", !material.volume_curve.empty(), "volume_curve");
  item.not_negative("stiffening", material.stiffening.value_or(0));
  if (item.not_negative("second_invariant", material.second_invariant.value_or(0)) >= 1) {
    item.refuse("`second_invariant` must be below 1.");
  }
  if (material.model == MaterialModel::spline) check_curve(item, "curve", material.curve);
  if (!material.area_curve.empty()) check_curve(item, "area_curve", material.area_curve);
  if (!material.volume_curve.empty()) check_curve(item, "volume_curve", material.volume_curve);
  if (material.fibre) {
    item.direction("direction", material.fibre->direction);
    item.positive("young", material.fibre->young);
  }
}

bool has_elasticity(const Material& material) {
  return material.young || material.poisson || material.model || material.damping != 0 ||
         material.strain_limit || material.fibre;
}

Material complete_material(const Item& body, BodyType type, Material material) {
  const bool cloth = type == BodyType::cloth;
  if (!material.young) {
    body.refuse("it needs a `material` with a stiffness, such as `young: {}`.",
                cloth ? "1e6" : "1e5");
  }
  const MaterialModel model =
      material.model.value_or(cloth ? MaterialModel::shell : MaterialModel::stable_neo_hookean);
  if (cloth != (model == MaterialModel::shell || model == MaterialModel::mass_spring)) {
    body.refuse("its material's `model` is for {}. Only cloth takes `shell` and `mass_spring`.",
                cloth ? "solids" : "cloth");
  }
  if (cloth && material.fibre) body.refuse("its material's `fibre` is for solids, not for cloth.");
  if (!cloth && material.strain_limit) body.refuse("its material's `strain_limit` is for cloth.");
  material.model = model;
  material.poisson = material.poisson.value_or(0.3);
  if (model == MaterialModel::polynomial) material.stiffening = material.stiffening.value_or(10);
  if (model == MaterialModel::mooney_rivlin) {
    material.second_invariant = material.second_invariant.value_or(0.5);
  }
  return material;
}

}  // namespace stiction
