#pragma once

#include <cstdint>
#include <vector>

#include "model/item.hpp"
#include "model/model.hpp"

namespace stiction {

struct BodyMaterial {
  std::uint32_t index = 0;
  double density = 0;
};

/// Fills the model's contact laws, for the materials that bodies use. Returns each body's material.
[[nodiscard]] std::vector<BodyMaterial> build_materials(const Scene& scene, Model& model);

/// Refuses `young` and `poisson` that no material can have.
void check_elasticity(const Item& item, const Material& material);

}  // namespace stiction
