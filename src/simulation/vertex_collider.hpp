// Finds the half-spaces that keep the surface vertices of one soft body or cloth out of the fixed
// and kinematic bodies. Each vertex is a small sphere, swept along its path.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "collision/narrow_phase.hpp"
#include "model/model.hpp"
#include "model/state.hpp"
#include "solvers/quasi_newton/half_spaces.hpp"

namespace stiction {

/// A fixed or kinematic body over one step.
struct Obstacle {
  std::uint32_t id = 0;
  const BodyKind* kind = nullptr;
  MovingShape shape;
  Aabb box;            ///< Holds all its travel.
  bool sheet = false;  ///< Some part of it has no inside.
};

class VertexCollider {
 public:
  VertexCollider(const Model& model, const SoftBody& body, std::span<const std::uint8_t> held);

  /// Replaces `contacts` by those near the paths, in order of body and vertex.
  void find(std::span<const Obstacle> obstacles, std::span<const Vec3> from,
            std::span<const Vec3> to, std::vector<quasi_newton::HalfSpace>& contacts);
  /// Follows `find`. Adds the half-spaces that the solved paths would leave, and says if it did.
  bool add_missed(std::span<const Obstacle> obstacles, std::span<const Vec3> from,
                  std::span<const Vec3> to, std::vector<quasi_newton::HalfSpace>& contacts);
  /// m: of the deepest vertex, with the obstacle standing still.
  [[nodiscard]] double overlap(const Obstacle& obstacle, std::span<const Vec3> positions);

  /// m: the mean length of the surface's edges.
  [[nodiscard]] double spacing() const { return spacing_; }

 private:
  template <class Visit>
  void sweep(const Obstacle& obstacle, std::span<const std::uint32_t> vertices,
             std::span<const Vec3> from, std::span<const Vec3> to, double margin,
             const Visit& visit);
  [[nodiscard]] quasi_newton::HalfSpace half_space(const Obstacle& obstacle, std::uint32_t vertex,
                                                   const Vec3& start,
                                                   const ContactPoint& point) const;

  const Model& model_;
  const SoftBody& body_;
  std::vector<std::uint32_t> surface_;  ///< Without the held vertices, which nothing can push.
  double spacing_ = 0;
  double radius_ = 0;
  double margin_ = 0;
  Collider sphere_;
  NarrowPhase narrow_phase_;
  std::vector<ContactPoint> points_;
  std::vector<Vec3> swept_to_;
  std::vector<std::uint32_t> strayed_;
};

[[nodiscard]] inline bool comes_before(const quasi_newton::HalfSpace& a,
                                       const quasi_newton::HalfSpace& b) {
  return a.body != b.body ? a.body < b.body : a.vertex < b.vertex;
}

}  // namespace stiction
