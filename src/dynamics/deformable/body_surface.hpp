// The features of one shape or one deformable body, and their place among a scene's.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "collision/features/surface.hpp"
#include "model/model.hpp"

namespace stiction {

struct BodySurface {
  FeatureSurface features;
  std::vector<Vec3> local_points;  ///< In the body's frame. None if it deforms.
  /// For each vertex, in the same frame or the world: a tiny move into the solid. Zero on sheets.
  std::vector<Vec3> shrinks;
};

/// `offset` is the scene's, if it gives one. Planes take `plane_offset` otherwise.
[[nodiscard]] BodySurface shape_surface(const Shape& shape, std::optional<double> offset,
                                        double plane_offset);
[[nodiscard]] BodySurface soft_surface(const SoftBody& soft, std::span<const Vec3> positions,
                                       std::optional<double> offset);

/// A run of each of a FeatureSurface's lists.
struct FeatureRun {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
};

struct BodyFeatures {
  FeatureRun vertices;
  FeatureRun edges;
  FeatureRun triangles;
  FeatureRun planes;
};

BodyFeatures append_features(const FeatureSurface& part, FeatureSurface& whole);

}  // namespace stiction
