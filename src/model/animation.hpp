// Kinematic surfaces that follow a point cache, and the points that are tied to them.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "model/mesh_axes.hpp"
#include "model/model.hpp"

namespace stiction {

class Item;

struct SurfaceAnimation {
  std::shared_ptr<const PointCache> cache;
  MeshAxes axes;
  double sample_rate = 0;  ///< 1/s
  bool solid = false;      ///< The surface is closed, and faces outward.
};

[[nodiscard]] bool is_animated(const Body& body);

[[nodiscard]] inline bool is_free_cloth(const BodyKind& kind) {
  return kind.type == BodyType::cloth && !kind.animated;
}

[[nodiscard]] inline bool is_solid(const SoftBody& body) {
  return body.animation ? body.animation->solid : !body.is_cloth();
}

/// In the shape's own frame. Nothing is welded, since what touches at first may part later.
[[nodiscard]] SoftBody shape_animated_body(const Item& item, const Body& body, const Scene& scene,
                                           std::vector<std::string>& warnings);

/// Where the body's vertices belong at `time`, in the world.
void animate(const Model& model, const SoftBody& body, double time, std::span<Vec3> positions);

/// Ties each pin that follows an animated body to the nearest triangles of it.
void tie_pins(Model& model);

[[nodiscard]] Vec3 tied_point(const SurfaceTie& tie, std::span<const Vec3> surface);

}  // namespace stiction
