#include "model/fill/dropper.hpp"

#include <algorithm>

namespace stiction::fill {
namespace {

// These two are shares of a copy's half thickness. A stride under 1 cannot jump a sheet.
constexpr double clearance_share = 1e-4;
constexpr double stride_share = 0.7;

constexpr int most_strides = 200;

double reach_of(const MovingShape& shape) { return shape.collider->reach() * shape.scale; }

double half_thickness(const MovingShape& shape) {
  return std::min(shape.collider->feature_size(), shape.collider->reach()) * shape.scale;
}

}  // namespace

Dropper::Dropper(const Shape& region, const Vec3& position, const Quat& upright, double spacing)
    : position_(position),
      down_(upright * Vec3{0, 0, -1}),
      crowd_(exact_bounds(region, {position, {}}), 2 * spacing) {
  for (const Part& part : region.parts) rooms_.emplace_back(part, upright);
}

void Dropper::look_at(const MovingShape& copy, const Neighbour& other, double range) {
  const Vec3 apart = copy.pose.position - other.center;
  const double touching = reach_of(copy) + other.reach;
  if (norm_squared(apart) >= (touching + range) * (touching + range)) return;
  if (other.is_ball && copy.collider->sphere_radius() > 0) {
    const double distance = norm(apart);
    walls_.push_back({distance > 0 ? apart / distance : -down_, distance - touching - clearance_});
    return;
  }
  points_.clear();
  narrow_phase_.collide(copy, *other.shape, range, points_);
  for (const ContactPoint& point : points_)
    walls_.push_back({point.normal, point.gap - clearance_});
}

bool Dropper::touches(const MovingShape& copy, const Neighbour& other) {
  walls_.clear();
  look_at(copy, other, clearance_);
  return std::any_of(walls_.begin(), walls_.end(), [](const Wall& wall) { return wall.room < 0; });
}

bool Dropper::drop(MovingShape& copy) {
  clearance_ = clearance_share * half_thickness(copy);
  if (crowd_.any_near(copy.pose.position, reach_of(copy) + clearance_,
                      [&](const Neighbour& other) { return touches(copy, other); })) {
    return false;
  }
  for (const Room& room : rooms_) {
    if (!room.holds(copy.pose.position - position_)) continue;
    const MovingShape walls{&room.walls(), {position_, {}}, {}};
    const Neighbour around{position_, infinity, &walls};
    if (touches(copy, around)) continue;
    settle(copy, around);
    crowd_.add(copy);
    return true;
  }
  return false;
}

/// Each stride follows the planes that part the copy from its neighbours. Those of a concave
/// neighbour can mislead, so a stride that ends in an overlap is taken back.
void Dropper::settle(MovingShape& copy, const Neighbour& room) {
  double stride = stride_share * half_thickness(copy);
  const double leash = 2 * stride;  // How far the copy may go before `near_` is out of date.
  Vec3& position = copy.pose.position;
  Vec3 safe = position;
  Vec3 listed_at;
  for (int count = 0; count < most_strides && stride > clearance_; ++count) {
    if (count == 0 || norm(position - listed_at) + stride > leash) {
      listed_at = position;
      near_.assign(1, room);
      crowd_.any_near(position, reach_of(copy) + leash + clearance_, [&](const Neighbour& other) {
        near_.push_back(other);
        return false;
      });
    }
    walls_.clear();
    for (const Neighbour& other : near_) look_at(copy, other, stride + clearance_);
    if (std::any_of(walls_.begin(), walls_.end(),
                    [&](const Wall& wall) { return wall.room < -clearance_; })) {
      position = safe;
      stride /= 2;
      continue;
    }
    safe = position;
    const Vec3 shift = slide(walls_, down_, stride, clearance_);
    if (dot(shift, down_) < clearance_) break;
    position += shift;
  }
  position = safe;
}

}  // namespace stiction::fill
