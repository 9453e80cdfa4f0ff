#include "model/regions.hpp"

#include "math/aabb.hpp"

namespace stiction {
namespace {

Vec3 element_centroid(const SoftBody& soft, std::size_t element) {
  return soft.is_cloth() ? centroid_of(soft.rest, soft.triangles[element])
                         : centroid_of(soft.rest, soft.tetrahedra[element]);
}

}  // namespace

std::vector<double> relative_moduli(const Item& item, std::span<const Region> regions,
                                    const SoftBody& soft) {
  // Beyond this, the softer part is lost in the rounding of the stiffer.
  constexpr double widest_ratio = 1e6;
  std::vector<double> moduli(regions.empty() ? 0 : soft.element_count(), 1.0);
  for (std::size_t number = 0; number < regions.size(); ++number) {
    const Region& region = regions[number];
    const double ratio = item.positive("young", region.young) / soft.material.young.value_or(0);
    if (ratio > widest_ratio || ratio * widest_ratio < 1) {
      item.refuse("regions[{}] has {:g} times the material's `young`. Keep within {:g} times.",
                  number, ratio, widest_ratio);
    }
    const Aabb box{item.vector("min", region.min), item.vector("max", region.max)};
    bool empty = true;
    for (std::size_t element = 0; element < moduli.size(); ++element) {
      if (!box.contains(element_centroid(soft, element))) continue;
      moduli[element] = ratio;
      empty = false;
    }
    if (!empty) continue;
    item.refuse(
        "regions[{}] holds no element's centre. Its box is in the shape's frame, where the body "
        "spans {}.",
        number, span_text(bounds_of(soft.rest)));
  }
  return moduli;
}

}  // namespace stiction
