// Finds a start from which no surface that makes pairs crosses or touches another.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include "dynamics/deformable/body_surface.hpp"
#include "model/state.hpp"

namespace stiction {

/// A scene at its start, before anything is exempt.
struct StartingScene {
  const Model& model;
  const StateData& state;
  const FeatureSurface& surface;
  std::span<const BodyFeatures> bodies;
  std::span<const Vec3> positions;
  std::span<const Vec3> shrinks;  ///< As BodySurface's, in the world.

  [[nodiscard]] BodyType type(std::uint32_t body) const {
    const BodyKind& kind = model.kinds[state.tags[body].kind];
    return kind.animated ? BodyType::kinematic : kind.type;
  }
};

/// Bodies are named by their index at the start. Only vertices that deform ignore a body.
struct Exemptions {
  std::vector<std::array<std::uint32_t, 2>> ignored;  ///< Sorted: a vertex and a body.
  std::vector<std::array<std::uint32_t, 2>> apart;    ///< Sorted, the lower first.

  [[nodiscard]] bool ignores(std::uint32_t vertex, std::uint32_t body) const {
    return std::binary_search(ignored.begin(), ignored.end(), std::array{vertex, body});
  }
};

struct SceneStart {
  std::vector<Vec3> parted;
  Exemptions exempt;
  std::vector<double> own_clearances;  ///< For each vertex that deforms.
  std::vector<std::string> warnings;
};

[[nodiscard]] SceneStart examine_start(const StartingScene& scene);

/// Adds to what the surface exempts, which must ignore nothing yet.
void apply_exemptions(const Exemptions& exempt, FeatureSurface& surface);

}  // namespace stiction
