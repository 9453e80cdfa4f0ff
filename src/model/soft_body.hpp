// A soft solid or a cloth. It also has an entry in the state's tags, poses and velocities, like any
// body: its centre of mass and mean motion, with no rotation. Its kind's shape has no parts.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "geometry/tet_mesh.hpp"
#include "math/pose.hpp"
#include "model/meshing/skin.hpp"
#include "stiction/scene.hpp"

namespace stiction {

[[nodiscard]] constexpr bool deforms(BodyType type) {
  return type == BodyType::soft || type == BodyType::cloth;
}

/// Whether forces move it.
[[nodiscard]] constexpr bool moves_freely(BodyType type) {
  return type == BodyType::rigid || deforms(type);
}

struct SurfaceAnimation;

/// A point that keeps its place beside a triangle.
struct SurfaceTie {
  IndexTriangle corners{};
  Vec3 weights;
  Vec3 offset;  ///< Along the triangle's first edge, across that, and along its normal.
};

/// Vertices that move as one. No vertex is in two pins.
struct PinModel {
  std::vector<std::uint32_t> vertices;
  Vec3 centroid;                      ///< At the start.
  Twist velocity;                     ///< Of and about the centroid.
  std::optional<std::uint32_t> body;  ///< The id of a body that they follow instead.
  Pose body_start;                    ///< That body's frame at the start.
  std::vector<SurfaceTie> ties;       ///< If that body is animated: one for each vertex.
};

/// Indices count from the body's own first vertex.
struct SoftBody {
  std::uint32_t id = 0;  ///< Also its index, unless a body before it has been taken away.
  std::uint32_t kind = 0;
  std::uint32_t first_vertex = 0;            ///< In the state's arrays.
  std::vector<Vec3> rest;                    ///< In the world, at the start.
  std::vector<double> masses;                ///< Lumped, all above zero.
  std::vector<IndexTetrahedron> tetrahedra;  ///< Of positive volume. None for cloth.
  /// A solid's boundary, facing outward, or a cloth's elements. More than two of those may share
  /// an edge, and a one-sided cloth cannot be wound consistently.
  std::vector<IndexTriangle> triangles;
  double thickness = 0;  ///< Cloth.
  /// With `model`, `young`, `poisson` and the model's own parameter set, `density` following any
  /// `mass`, and a fibre's direction as a unit vector in the world.
  Material material;
  std::vector<double> relative_moduli;  ///< Empty, or each element's over the material's.
  std::vector<PinModel> pins;
  Skin skin;   ///< The surface that was meshed. Empty if the boundary is that surface.
  Pose frame;  ///< The shape's own, at the start.
  /// Cloth: which vertex each of its mesh's became, or `no_vertex` if no face uses it.
  std::vector<std::uint32_t> of_mesh;
  std::shared_ptr<const SurfaceAnimation> animation;

  static constexpr std::uint32_t no_vertex = ~std::uint32_t{0};

  [[nodiscard]] bool is_cloth() const { return tetrahedra.empty(); }
  [[nodiscard]] std::size_t element_count() const {
    return is_cloth() ? triangles.size() : tetrahedra.size();
  }
  /// Calls visit(corners) for each tetrahedron, or each triangle of a cloth.
  template <class Visit>
  void for_each_element(const Visit& visit) const {
    if (is_cloth()) {
      for (const IndexTriangle& corners : triangles) visit(corners);
    }
    for (const IndexTetrahedron& corners : tetrahedra) visit(corners);
  }
  /// This body's part of one of the state's arrays.
  template <class Values>
  [[nodiscard]] auto own(Values& all) const {
    return std::span(all).subspan(first_vertex, rest.size());
  }
};

}  // namespace stiction
