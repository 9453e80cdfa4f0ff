// The surfaces of one recorded frame in the world, and which of them the scene lets overlap.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "io/recording/contents.hpp"
#include "model/model.hpp"

namespace stiction {

/// What all frames share.
struct VerifiedScene {
  VerifiedScene(const RecordingHeader& recorded, const Model& built);

  const RecordingHeader& header;
  const Model& model;
  /// For each shape. Those of a body that deforms join its own vertices, since contact acts on its
  /// elements and not on a finer skin.
  std::vector<std::vector<IndexTriangle>> triangles;
  /// For each soft body of the model and each vertex: the id that it follows, `world_id` for any
  /// other pin, or `unpinned`.
  std::vector<std::vector<std::uint32_t>> leaders;
  static constexpr std::uint32_t unpinned = world_id - 1;
};

struct PlacedBody {
  RecordedBody tag;
  BodyType type = BodyType::rigid;
  bool solid = true;
  std::vector<Vec3> vertices;                ///< A sphere has its centre alone.
  std::span<const IndexTriangle> triangles;  ///< None for a sphere.
  std::span<const std::uint32_t> leaders;    ///< None unless it deforms.
  std::vector<RecordedPlane> planes;
  double radius = 0;    ///< Of a sphere.
  double rounding = 0;  ///< m: well above what placing it in the world can move a vertex.

  [[nodiscard]] std::array<Vec3, 3> corners(std::uint32_t face) const {
    const IndexTriangle& at = triangles[face];
    return {vertices[at[0]], vertices[at[1]], vertices[at[2]]};
  }
  /// The vertex is bonded to `other`, or is pinned while nothing moves `other` either.
  [[nodiscard]] bool is_fastened(std::uint32_t vertex, const PlacedBody& other) const;
};

[[nodiscard]] std::vector<PlacedBody> place_bodies(const VerifiedScene& scene,
                                                   const RecordedFrame& frame);

/// Whether the scene asks that two bodies, or a body and itself, never cross.
[[nodiscard]] bool must_not_cross(const Model& model, const PlacedBody& a, const PlacedBody& b);

}  // namespace stiction
