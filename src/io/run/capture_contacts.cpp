#include <algorithm>
#include <numeric>
#include <utility>

#include "io/run/capture.hpp"
#include "model/population.hpp"

namespace stiction {
namespace {

/// Finds a soft body's vertex nearest to a point, by a search outward along its longest axis.
class NearestVertex {
 public:
  explicit NearestVertex(std::span<const Vec3> points) : points_(points), order_(points.size()) {
    axis_ = largest_axis(bounds_of(points).size());
    std::iota(order_.begin(), order_.end(), 0);
    std::sort(order_.begin(), order_.end(), [&](std::uint32_t a, std::uint32_t b) {
      return points[a][axis_] < points[b][axis_];
    });
  }

  [[nodiscard]] std::uint32_t to(const Vec3& point) const {
    std::uint32_t nearest = 0;
    double least = infinity;
    const auto is_out_of_reach = [&](std::uint32_t vertex) {
      const Vec3 way = points_[vertex] - point;
      if (norm_squared(way) < least) {
        least = norm_squared(way);
        nearest = vertex;
      }
      return way[axis_] * way[axis_] >= least;
    };
    const auto middle = std::partition_point(order_.begin(), order_.end(), [&](std::uint32_t i) {
      return points_[i][axis_] < point[axis_];
    });
    for (auto above = middle; above != order_.end() && !is_out_of_reach(*above);) ++above;
    for (auto below = middle; below != order_.begin() && !is_out_of_reach(*(below - 1));) --below;
    return nearest;
  }

 private:
  std::span<const Vec3> points_;
  std::vector<std::uint32_t> order_;
  int axis_ = 0;
};

class SlipGauge {
 public:
  SlipGauge(const Model& model, const StateData& state, double velocity_error)
      : model_(model), state_(state), velocity_error_(velocity_error) {
    for (const SoftBody& soft : model.soft_bodies) {
      searches_.emplace_back(soft.own(state.vertex_positions));
    }
  }

  /// Zero if the contact sticks. It slips only if friction is at its limit and the surfaces move
  /// faster than the solve's error, or the rounding of the stored arm, could explain.
  [[nodiscard]] double speed(std::uint32_t a, std::uint32_t b,
                             const RecordedContact& contact) const {
    const BodyKind& kind_a = model_.kinds[state_.tags[a].kind];
    const BodyKind& kind_b = model_.kinds[state_.tags[b].kind];
    const ContactLaw& law = model_.laws[model_.law_index(kind_a, kind_b)];
    // The methods for bodies that deform bound friction by the normal force of the update before.
    const double nearly = model_.soft_bodies.empty() ? 0.999 : 0.9;
    const double limit = nearly * law.friction * contact.normal_force;
    if (!law.needs_ellipsoid() && norm(widened(contact.friction_force)) < limit) return 0;

    const Vec3 arm_a = widened(contact.arm);
    const Vec3 point = state_.poses[a].position + arm_a;
    const Twist of_a = motion_near(a, point);
    const Twist of_b = motion_near(b, point);
    // The arm was found before the bodies moved.
    const Vec3 arm_b =
        point - state_.poses[b].position - (of_a.linear - of_b.linear) * model_.time_step;
    const Vec3 relative =
        of_a.at(arm_a) + kind_a.surface_velocity - of_b.at(arm_b) - kind_b.surface_velocity;
    const Vec3 normal = widened(contact.normal);
    const double sliding = norm(relative - normal * dot(relative, normal));
    const double rounding = 1e-6 * (norm(relative) + norm(model_.gravity) * model_.time_step +
                                    (norm(of_a.angular) + norm(of_b.angular)) * norm(arm_a));
    return sliding > 2 * velocity_error_ + rounding ? sliding : 0;
  }

 private:
  [[nodiscard]] Twist motion_near(std::uint32_t body, const Vec3& point) const {
    const BodyTag& tag = state_.tags[body];
    if (!deforms(model_.kinds[tag.kind].type)) return state_.velocities[body];
    const SoftBody* soft = find_soft_body(model_, tag.id);
    const std::uint32_t vertex = searches_[soft - model_.soft_bodies.data()].to(point);
    return {soft->own(state_.vertex_velocities)[vertex], {}};
  }

  const Model& model_;
  const StateData& state_;
  double velocity_error_;
  std::vector<NearestVertex> searches_;  ///< For each soft body.
};

}  // namespace

void capture_contacts(const Model& model, const StateData& state, double velocity_error,
                      RecordedFrame& frame) {
  frame.contact_pairs.clear();
  frame.contacts.clear();
  const SlipGauge gauge(model, state, velocity_error);
  const auto is_soft = [&](std::uint32_t body) {
    return deforms(model.kinds[state.tags[body].kind].type);
  };
  for (const PastContact& past : state.contacts) {
    std::optional<std::uint32_t> a = state.index_of(past.a);
    std::optional<std::uint32_t> b = state.index_of(past.b);
    if (!a || !b) continue;
    RecordedContact contact{past.arm, past.normal};
    Vec3 force = past.impulse / model.time_step;
    // A body that deforms is named before one that does not.
    if (is_soft(*b) && !is_soft(*a)) {
      contact = {narrowed(widened(past.arm) + state.poses[*a].position - state.poses[*b].position),
                 narrowed(-widened(past.normal))};
      force = -force;
      std::swap(a, b);
    }
    const Vec3 normal = normalized(widened(contact.normal));
    const double pressing = dot(force, normal);
    contact.normal_force = static_cast<float>(pressing);
    contact.friction_force = narrowed(force - normal * pressing);
    contact.slip_speed = static_cast<float>(gauge.speed(*a, *b, contact));
    frame.contact_pairs.push_back({*a, *b});
    frame.contacts.push_back(contact);
  }
}

}  // namespace stiction
