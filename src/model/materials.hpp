#pragma once

#include <cstdint>
#include <vector>

#include "model/model.hpp"

namespace stiction {

struct BodyMaterial {
  std::uint32_t index = 0;
  const Material* given = nullptr;
};

/// Fills the model's contact laws, for the materials that bodies use. Returns each body's material.
[[nodiscard]] std::vector<BodyMaterial> build_materials(const Scene& scene, Model& model);

}  // namespace stiction
