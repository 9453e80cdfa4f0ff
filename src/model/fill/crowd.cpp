#include "model/fill/crowd.hpp"

#include <cmath>

namespace stiction::fill {
namespace {

constexpr double most_cells = 1.6e7;
constexpr std::size_t most_cells_of_a_body = 4096;

}  // namespace

Crowd::Crowd(const Aabb& space, double cell_size) : space_(space), cell_size_(cell_size) {
  const Vec3 size = space.size();
  const auto along = [&](int axis) { return std::floor(size[axis] / cell_size_) + 1; };
  while (along(0) * along(1) * along(2) > most_cells) cell_size_ *= 1.25;
  for (int axis = 0; axis < 3; ++axis) counts_[axis] = static_cast<std::size_t>(along(axis));
  heads_.resize(counts_[0] * counts_[1] * counts_[2]);
}

std::array<std::size_t, 3> Crowd::cell_of(const Vec3& point) const {
  const Vec3 cell = (point - space_.low) * (1 / cell_size_);
  const auto along = [&](int axis) {
    return static_cast<std::size_t>(
        std::clamp(cell[axis], 0.0, static_cast<double>(counts_[axis] - 1)));
  };
  return {along(0), along(1), along(2)};
}

void Crowd::add(const MovingShape& shape) {
  const Vec3& center = shape.pose.position;
  const double radius = shape.collider->sphere_radius() * shape.scale;
  const Aabb box =
      radius > 0 ? Aabb{center, center}.grown(radius) : shape.collider->bounds(shape.pose);
  if (!box.overlaps(space_)) return;
  const auto member = static_cast<std::uint32_t>(members_.size());
  members_.push_back({{center, radius > 0 ? radius : shape.collider->reach(),
                       &shapes_.emplace_back(shape), radius > 0}});
  std::size_t cells = 0;
  if (any_cell(box, [&](std::size_t /*cell*/) { return ++cells > most_cells_of_a_body; })) {
    vast_.push_back(member);
    return;
  }
  any_cell(box, [&](std::size_t cell) {
    links_.push_back({member, heads_[cell]});
    heads_[cell] = static_cast<std::uint32_t>(links_.size() - 1);
    return false;
  });
}

}  // namespace stiction::fill
