#include "simulation/vertex_collider.hpp"

#include <algorithm>

#include "collision/way_out.hpp"

namespace stiction {

using quasi_newton::HalfSpace;

VertexCollider::VertexCollider(const Model& model, const SoftBody& body,
                               std::span<const std::uint8_t> held)
    : model_(model), body_(body), sphere_(Shape{{Part{Sphere{1}, {}}}}) {
  for (const auto& triangle : body.triangles) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      if (held[triangle[corner]] == 0) surface_.push_back(triangle[corner]);
      spacing_ += norm(body.rest[triangle[corner]] - body.rest[triangle[(corner + 1) % 3]]);
    }
  }
  std::sort(surface_.begin(), surface_.end());
  surface_.erase(std::unique(surface_.begin(), surface_.end()), surface_.end());
  spacing_ /= 3 * static_cast<double>(body.triangles.size());
  radius_ = std::max(body.thickness / 2, 0.01 * spacing_);
  margin_ = 0.1 * spacing_;
}

/// Calls visit(vertex, point).
template <class Visit>
void VertexCollider::sweep(const Obstacle& obstacle, std::span<const std::uint32_t> vertices,
                           std::span<const Vec3> from, std::span<const Vec3> to, double margin,
                           const Visit& visit) {
  const Aabb box = obstacle.box.grown(radius_ + margin);
  // A vertex that rested on a sheet with no skin could not tell which side it came from.
  const double skin = obstacle.sheet ? 0 : radius_ - body_.thickness / 2;
  for (const std::uint32_t vertex : vertices) {
    if (!box.overlaps({min(from[vertex], to[vertex]), max(from[vertex], to[vertex])})) continue;
    points_.clear();
    const Vec3 lift = way_out(obstacle.shape, from[vertex], radius_, spacing_ + radius_);
    const Vec3 start = from[vertex] + lift;
    narrow_phase_.collide({&sphere_, {start, {}}, {to[vertex] - start, {}}, radius_},
                          obstacle.shape, margin, points_);
    for (ContactPoint& point : points_) {
      point.gap += skin - dot(point.normal, lift);
      visit(vertex, point);
    }
  }
}

HalfSpace VertexCollider::half_space(const Obstacle& obstacle, std::uint32_t vertex,
                                     const Vec3& start, const ContactPoint& point) const {
  const Vec3 belt = obstacle.kind->surface_velocity * model_.time_step;
  const Vec3 carried =
      obstacle.shape.travel.at(point.arm_b) + belt - point.normal * dot(belt, point.normal);
  // Leaving a deep overlap in one step would throw the body.
  const double gap = std::max(point.gap, -0.05 * spacing_);
  const ContactLaw& law = model_.laws[model_.law_index(model_.kinds[body_.kind], *obstacle.kind)];
  return {vertex, obstacle.id, point.normal, start + carried, gap, law.friction};
}

void VertexCollider::find(std::span<const Obstacle> obstacles, std::span<const Vec3> from,
                          std::span<const Vec3> to, std::vector<HalfSpace>& contacts) {
  contacts.clear();
  swept_to_.assign(to.begin(), to.end());
  for (const Obstacle& obstacle : obstacles) {
    sweep(obstacle, surface_, from, to, margin_,
          [&](std::uint32_t vertex, const ContactPoint& point) {
            contacts.push_back(half_space(obstacle, vertex, from[vertex], point));
          });
  }
}

bool VertexCollider::add_missed(std::span<const Obstacle> obstacles, std::span<const Vec3> from,
                                std::span<const Vec3> to, std::vector<HalfSpace>& contacts) {
  strayed_.clear();
  for (const std::uint32_t vertex : surface_) {
    if (norm_squared(to[vertex] - swept_to_[vertex]) <= margin_ * margin_) continue;
    strayed_.push_back(vertex);
    swept_to_[vertex] = to[vertex];
  }
  bool urgent = false;
  for (const Obstacle& obstacle : obstacles) {
    sweep(obstacle, strayed_, from, to, margin_,
          [&](std::uint32_t vertex, const ContactPoint& point) {
            const HalfSpace found = half_space(obstacle, vertex, from[vertex], point);
            const auto [first, last] =
                std::equal_range(contacts.begin(), contacts.end(), found, comes_before);
            const auto same = [&](const HalfSpace& known) {
              return dot(known.normal, found.normal) > 0.999 && known.gap < found.gap + radius_;
            };
            if (std::any_of(first, last, same)) return;
            urgent |= found.gap + dot(found.normal, to[vertex] - found.origin) < 0;
            contacts.insert(last, found);
          });
  }
  return urgent;
}

double VertexCollider::overlap(const Obstacle& obstacle, std::span<const Vec3> positions) {
  // The skin over a sheet is not part of the body.
  const double skin = obstacle.sheet ? radius_ - body_.thickness / 2 : 0;
  double deepest = 0;
  sweep(obstacle, surface_, positions, positions, 0.01 * radius_,
        [&](std::uint32_t /*vertex*/, const ContactPoint& point) {
          deepest = std::max(deepest, -point.gap - skin);
        });
  return deepest;
}

}  // namespace stiction
