#include "solvers/augmented_lagrangian/guides.hpp"

#include <algorithm>

#include "exec/launch.hpp"
#include "model/animation.hpp"

namespace stiction::lagrangian {
namespace {

struct AimGuides {
  bool wait;
  Reads<Guide> guides;
  Reads<Vec3> positions;
  Writes<Vec3> coasting;
  Writes<Vec3> free;
  Writes<Vec3> shifts;

  STICTION_INLINE void operator()(std::size_t at) const {
    const Guide& guide = guides[at];
    const Vec3 shift = wait ? Vec3{} : guide.target - positions[guide.vertex];
    coasting[guide.vertex] = wait ? Vec3{} : guide.travel;
    free[guide.vertex] = shift;
    shifts[guide.vertex] = shift;
  }
};

struct MeasureLag {
  Reads<Guide> guides;
  Reads<Vec3> safe;

  STICTION_INLINE Lag operator()(std::size_t at) const {
    const Guide& guide = guides[at];
    return {guide.tied ? 0 : norm(safe[guide.vertex] - guide.target), guide.vertex};
  }
};

struct Farther {
  STICTION_INLINE Lag operator()(const Lag& a, const Lag& b) const {
    return b.distance > a.distance ? b : a;
  }
};

}  // namespace

double guide_stiffness(const Model& model) {
  const auto is_solid = [](const BodyKind& kind) {
    return kind.type == BodyType::rigid || kind.type == BodyType::soft;
  };
  if (std::any_of(model.kinds.begin(), model.kinds.end(), is_solid)) return 0;
  // A few times that of a vertex of cloth.
  double stiffness = 0;
  for (const SoftBody& body : model.soft_bodies) {
    if (body.animation) continue;
    const double mass = *std::max_element(body.masses.begin(), body.masses.end());
    stiffness = std::max(stiffness, 4 * (body.material.young.value_or(0) * body.thickness +
                                         mass / (model.time_step * model.time_step)));
  }
  return stiffness;
}

void Guides::aim(const Model& model, std::int64_t steps, bool wait, Nodes& nodes) {
  host_guides_.clear();
  const auto add = [&](std::uint32_t vertex, const Vec3& from, const Vec3& to, bool tied) {
    host_guides_.push_back({vertex, to, to - from, tied});
  };
  for (const SoftBody& leader : model.soft_bodies) {
    if (!leader.animation) continue;
    before_.resize(leader.rest.size());
    after_.resize(leader.rest.size());
    animate(model, leader, static_cast<double>(steps) * model.time_step, before_);
    animate(model, leader, static_cast<double>(steps + 1) * model.time_step, after_);
    for (std::uint32_t at = 0; at < after_.size(); ++at) {
      add(leader.first_vertex + at, before_[at], after_[at], false);
    }
    for (const SoftBody& body : model.soft_bodies) {
      for (const PinModel& pin : body.pins) {
        for (std::size_t at = 0; pin.body == leader.id && at < pin.ties.size(); ++at) {
          add(body.first_vertex + pin.vertices[at], tied_point(pin.ties[at], before_),
              tied_point(pin.ties[at], after_), true);
        }
      }
    }
  }
  if (host_guides_.empty()) return;
  guides_.upload(host_guides_);
  launch(executor_, guides_.size(),
         AimGuides{wait, guides_, nodes.positions, nodes.coasting, nodes.free, nodes.shifts});
}

Lag Guides::largest_lag(const Nodes& nodes) {
  if (guides_.empty()) return {};
  return reduce(executor_, guides_.size(), Lag{}, MeasureLag{guides_, nodes.safe}, Farther{});
}

}  // namespace stiction::lagrangian
