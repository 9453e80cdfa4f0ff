#include "collision/narrow_phase.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>

#include "collision/reduce.hpp"
#include "collision/shape_pair.hpp"
#include "collision/sphere_pair.hpp"

namespace stiction {
namespace {

// Straight paths stand in for a turn of up to this many radians.
constexpr double straight_turn = 0.35;
constexpr double slight_turn = 0.1;  // Below this they need no second look.
constexpr double most_stages = 16;

double radius_of(const MovingShape& shape) { return shape.collider->sphere_radius() * shape.scale; }

// A sphere looks the same however it turns.
double turn_squared(const MovingShape& shape) {
  return shape.collider->sphere_radius() > 0 ? 0 : norm_squared(shape.travel.angular);
}

double change_of_gap(const ContactPoint& point, const Twist& a, const Twist& b) {
  return dot(point.normal, a.at(point.arm_a) - b.at(point.arm_b));
}

// The part of the step that starts at `time` and lasts for `length`.
MovingShape stage_of(const MovingShape& shape, double time, double length) {
  const Pose pose{shape.pose.position + shape.travel.linear * time,
                  from_rotation_vector(shape.travel.angular * time) * shape.pose.rotation};
  return {shape.collider, pose, shape.travel * length, shape.scale};
}

// However they turn, the bodies stay within their reach of their centres.
bool stay_apart(const MovingShape& a, const MovingShape& b, double margin) {
  const double range =
      (a.collider->reach() * a.scale + b.collider->reach() * b.scale) * 1.001 + margin;
  const Vec3 offset = a.pose.position - b.pose.position;
  if (norm_squared(offset) <= range * range) return false;
  const Vec3 travel = a.travel.linear - b.travel.linear;
  return norm_squared(offset + travel * first_touch(offset, travel, range)) > 1.001 * range * range;
}

}  // namespace

struct NarrowPhase::Scratch {
  Workspace workspace;
  Reducer reducer;

  void collide_straight(const MovingShape& a, const MovingShape& b, double margin,
                        std::vector<ContactPoint>& points) {
    const std::size_t first = points.size();
    const Tolerances tolerances = tolerances_of(a, b, margin);
    const bool distinct = collide_shapes(a, b, tolerances, workspace, points);
    if (points.size() - first > (distinct ? 4 : 1)) {
      reducer.reduce(points, first, {a.travel, b.travel, tolerances.flush, tolerances.slack});
    }
  }

  // A body that turns can strike with a part that faced away at the start, and its points leave
  // their straight paths. This follows the true poses in stages up to the first strike that the
  // contacts from `first` on do not prevent, and adds that one as seen from its own pose.
  void collide_turning(const MovingShape& a, const MovingShape& b, double margin, double turn,
                       std::size_t first, std::vector<ContactPoint>& points) {
    const int stages = static_cast<int>(std::min(most_stages, std::ceil(turn / straight_turn)));
    const double flush = tolerances_of(a, b, margin).flush;
    const auto gap_after = [&](const ContactPoint& point, double span) {
      return point.gap + span * change_of_gap(point, a.travel, b.travel);
    };
    const std::size_t known = points.size();
    for (int stage = 1; stage <= stages && points.size() == known; ++stage) {
      const double time = static_cast<double>(stage) / stages;
      const double span = stage < stages ? 1.0 / stages : 0;
      double foreseen = 0;
      for (const ContactPoint& point : std::span(points).subspan(first)) {
        foreseen = std::min(foreseen, gap_after(point, time));
      }
      if (foreseen < -8 * margin - flush) {
        return;  // The bodies will never get to this pose.
      }
      collide_straight(stage_of(a, time, span), stage_of(b, time, span), margin, points);
      const auto needless = [&](const ContactPoint& point) {
        return gap_after(point, span) >= foreseen - margin / 4 - flush;
      };
      points.erase(std::remove_if(points.begin() + static_cast<std::ptrdiff_t>(known), points.end(),
                                  needless),
                   points.end());
      for (ContactPoint& point : std::span(points).subspan(known)) {
        point.gap = std::max(0.0, point.gap - time * change_of_gap(point, a.travel, b.travel));
      }
    }
  }
};

NarrowPhase::NarrowPhase() : scratch_(std::make_unique<Scratch>()) {}
NarrowPhase::NarrowPhase(NarrowPhase&& other) noexcept = default;
NarrowPhase& NarrowPhase::operator=(NarrowPhase&& other) noexcept = default;
NarrowPhase::~NarrowPhase() = default;

void NarrowPhase::collide(const MovingShape& a, const MovingShape& b, double margin,
                          std::vector<ContactPoint>& points) {
  const double radius_a = radius_of(a);
  const double radius_b = radius_of(b);
  if (radius_a > 0 && radius_b > 0) {
    ContactPoint point;
    if (collide_spheres(a.pose.position - b.pose.position, a.travel.linear - b.travel.linear,
                        radius_a, radius_b, margin, point)) {
      points.push_back(point);
    }
    return;
  }
  if (stay_apart(a, b, margin)) return;
  const std::size_t first = points.size();
  scratch_->collide_straight(a, b, margin, points);
  const double turn = std::max(turn_squared(a), turn_squared(b));
  if (turn > slight_turn * slight_turn) {
    scratch_->collide_turning(a, b, margin, std::sqrt(turn), first, points);
  }
  if (radius_a > 0 || radius_b > 0) {
    for (ContactPoint& point : std::span(points).subspan(first)) {
      (radius_a > 0 ? point.arm_a : point.arm_b) = point.normal * (radius_b - radius_a);
    }
  }
}

}  // namespace stiction
