#include "io/fclib/sweeps.hpp"

#include <algorithm>

#include "dynamics/delassus.hpp"
#include "dynamics/projections.hpp"
#include "solvers/cone/cone.hpp"
#include "solvers/prox/prox.hpp"

namespace stiction::fclib {
namespace {

using newton::BodyDelassus;

constexpr Vec3 normal{1, 0, 0};
constexpr double rollback = 0.9;
// Smaller steps would shrink the changes without shrinking the error.
constexpr double least_gain = 0.8;

}  // namespace

Sweeps::Sweeps(const System& system, Method method)
    : system_(system), method_(method), impulses_(system.free.size()) {
  for (const Mat3& block : system.blocks) {
    auto summary = summarise(block, normal);
    // An equality has no tangents, nor has a joint limit.
    if (summary.tangent <= 0) summary = {summary.normal, summary.normal, 0, 3 * summary.normal};
    const double step = cone_step(summary);
    steps_.push_back(method == Method::cone ? StepSizes{step, step} : prox_steps(summary));
  }
  if (const auto* bodies = std::get_if<BodyDelassus>(&system.delassus)) {
    motion_.resize(bodies->bodies + 1);
  }
}

Vec3 Sweeps::velocity(std::size_t law) const {
  const auto* const bodies = std::get_if<BodyDelassus>(&system_.delassus);
  const auto at = [&](std::uint32_t row) {
    if (bodies == nullptr) {
      return system_.free[row] +
             std::get<newton::MatrixDelassus>(system_.delassus).matrix().row_times(row, impulses_);
    }
    const BodyDelassus::Link& link = bodies->links[law];
    return system_.free[row] + dot(bodies->rows[row].a, motion_[std::min(link.a, bodies->bodies)]) +
           dot(bodies->rows[row].b, motion_[std::min(link.b, bodies->bodies)]);
  };
  const std::uint32_t first = system_.laws[law].first;
  if (system_.laws[law].size() == 1) return {at(first), 0, 0};
  return {at(first), at(first + 1), at(first + 2)};
}

void Sweeps::push(std::size_t law, const Vec3& change) {
  const auto* const bodies = std::get_if<BodyDelassus>(&system_.delassus);
  if (bodies == nullptr) return;
  const BodyDelassus::Link& link = bodies->links[law];
  int axis = 0;
  for (std::uint32_t row = system_.laws[law].first; row < link.end_row; ++row, ++axis) {
    motion_[std::min(link.a, bodies->bodies)] += bodies->rows[row].a * change[axis];
    motion_[std::min(link.b, bodies->bodies)] += bodies->rows[row].b * change[axis];
  }
}

Vec3 Sweeps::projected(std::size_t law, const Vec3& impulse, const Vec3& velocity) const {
  const double step = gain_ * steps_[law].normal;
  if (system_.laws[law].size() == 1) return impulse - velocity * step;
  const double friction = system_.laws[law].balls[0].coefficient;
  if (method_ == Method::cone) {
    const Vec3 shifted = velocity + normal * (friction * norm(tangential(velocity, normal)));
    return project_on_cone(impulse - shifted * step, normal, friction);
  }
  const double pressure = std::max(0.0, impulse.x - velocity.x * step);
  const Vec3 slip = velocity + system_.blocks[law].column(0) * (pressure - impulse.x);
  const Vec3 trial = tangential(impulse - slip * (gain_ * steps_[law].tangent), normal);
  return normal * pressure + project_on_ball(trial, friction * pressure);
}

double Sweeps::update_all() {
  double largest_change = 0;
  for (std::size_t index = 0; index < system_.laws.size(); ++index) {
    const newton::Law& law = system_.laws[index];
    double* const rows = &impulses_[law.first];
    const bool contact = law.size() > 1;
    const Vec3 before = contact ? Vec3{rows[0], rows[1], rows[2]} : Vec3{rows[0], 0, 0};
    const Vec3 after = projected(index, before, velocity(index));
    if (after == before) continue;
    std::copy_n(to_array(after).begin(), law.size(), rows);
    push(index, after - before);
    largest_change = std::max(largest_change, largest(abs(after - before)) * law.mobility);
  }
  return largest_change;
}

void Sweeps::sweep() {
  if (method_ != Method::prox || gain_ * rollback < least_gain) {
    update_all();
    return;
  }
  std::vector<double> impulses = impulses_;
  std::vector<linalg::Vec6> motion = motion_;
  const double change = update_all();
  if (change <= accepted_change_) {
    accepted_change_ = change;
    return;
  }
  std::copy(impulses.begin(), impulses.end(), impulses_.begin());
  motion_ = std::move(motion);
  gain_ *= rollback;
}

}  // namespace stiction::fclib
