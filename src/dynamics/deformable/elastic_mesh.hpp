// A body of the model, as its elements see it.
#pragma once

#include "elasticity/element_list.hpp"
#include "model/soft_body.hpp"

namespace stiction {

[[nodiscard]] inline ElasticMesh elastic_mesh(const SoftBody& body,
                                              std::span<const std::uint8_t> held = {}) {
  return {body.rest, body.tetrahedra, body.triangles, body.thickness, held, body.relative_moduli};
}

}  // namespace stiction
