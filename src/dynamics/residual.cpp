#include "dynamics/residual.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "dynamics/cone_errors.hpp"
#include "dynamics/couplings.hpp"
#include "dynamics/friction_frame.hpp"
#include "exec/memory.hpp"
#include "exec/reduce.hpp"

namespace stiction {
namespace {

/// Measures contacts a batch at a time.
class ConeErrors {
 public:
  // NOLINTNEXTLINE(*-member-init): only what has been written of the batch is read
  ConeErrors(bool idle, FrictionCone cone) : idle_(idle), exact_(cone == FrictionCone::exact) {}

  void include(const ConeContact& contact) {
    batch_[count_++] = contact;
    if (count_ == batch_.size()) measure();
  }

  [[nodiscard]] double largest() {
    if (count_ > 0) measure();
    return largest_;
  }

 private:
  void measure() {
    static const SimdTarget target = chosen_simd_target();
    static const auto wide = STICTION_FOR_TARGET(target, largest_cone_error);
    // A short burst of AVX-512 slows the code round it by more than it saves.
    static const auto narrow =
        STICTION_FOR_TARGET(std::min(target, SimdTarget::avx2), largest_cone_error);
    const auto kernel = count_ == batch_.size() ? wide : narrow;
    for (std::size_t at = count_; at % ConeErrorTask::widest_pack != 0; ++at)
      batch_[at] = batch_[0];
    largest_ = worse(largest_, kernel({batch_.data(), count_, idle_, exact_}));
    count_ = 0;
  }

  bool idle_;
  bool exact_;
  std::array<ConeContact, 8 * ConeErrorTask::widest_pack> batch_;
  std::size_t count_ = 0;
  double largest_ = 0;
};

/// The impulses and velocities that an error is measured at: the present ones, or none and free.
template <bool Idle>
struct Trial {
  const Problem& problem;
  FrictionCone cone;

  [[nodiscard]] const Twist& velocity(std::uint32_t body) const {
    return Idle ? problem.bodies[body].free : problem.velocities[body];
  }

  /// Laws beyond the plain cone. Torques and turning rates are brought to the units of impulse and
  /// speed by the length at which both have the same mobility.
  [[nodiscard]] double extended_error(const ContactPair& pair, std::uint32_t index,
                                      const Vec3& impulse, const Vec3& slip, double weight) const {
    const ContactLaw& law = problem.laws[pair.law];
    const Vec3& normal = problem.contacts[index].normal;
    const Sym3& a = problem.bodies[pair.a].inverse_inertia;
    const Sym3& b = problem.bodies[pair.b].inverse_inertia;
    const double length = std::sqrt(3 * weight / (a.xx + a.yy + a.zz + b.xx + b.yy + b.zz));
    const Vec3 force = impulse * weight;
    const Vec3 torque =
        Idle || problem.torques.empty() ? Vec3{} : problem.torques[index] * (weight / length);
    const Vec3 turning = (velocity(pair.a).angular - velocity(pair.b).angular) * length;
    const double pressure = std::max(0.0, dot(force, normal));

    const double rolling = rolling_error(torque, turning, normal, pressure * law.rolling / length);
    if (!law.needs_ellipsoid()) {
      return worse(rolling, coulomb_error(impulse, slip, normal, law.friction, weight, cone));
    }
    const FrictionFrame frame = friction_frame(problem, pair, normal);
    const Vec3 other = cross(normal, frame.axis);
    const Vec3 friction{dot(force, frame.axis), dot(force, other), dot(torque, normal)};
    const Vec3 motion{dot(slip, frame.axis), dot(slip, other), dot(turning, normal)};
    const Vec3 limits = Vec3{frame.along, frame.across, law.spinning / length} * pressure;
    const double normal_error = std::min(dot(force, normal), dot(slip, normal));
    const Vec3 friction_error = friction - project_on_ellipsoid(friction - motion, limits);
    return worse(rolling, std::sqrt(normal_error * normal_error + norm_squared(friction_error)));
  }

  /// The larger of `result` and the error of a pair with such a law.
  [[nodiscard]] double include_extended(double result, const ContactPair& pair) const {
    for (std::uint32_t index = pair.first; index < pair.first + pair.count; ++index) {
      const Contact& contact = problem.contacts[index];
      const Vec3 slip = contact_velocity(contact, velocity(pair.a), velocity(pair.b));
      // With no impulse, the error is at most the speed of approach.
      if (Idle && -dot(slip, contact.normal) <= result) continue;
      const double weight = mobility(problem.bodies[pair.a], contact.arm_a) +
                            mobility(problem.bodies[pair.b], contact.arm_b);
      result =
          worse(result, extended_error(pair, index, Idle ? Vec3{} : contact.impulse, slip, weight));
    }
    return result;
  }

  [[nodiscard]] double worst_pair(std::span<const std::uint32_t> pairs) const {
    double result = 0;
    ConeErrors errors(Idle, cone);
    for (const std::uint32_t index : pairs) {
      const ContactPair& pair = problem.pairs[index];
      const ContactLaw& law = problem.laws[pair.law];
      if (law.resists_turning() || law.needs_ellipsoid()) {
        result = include_extended(result, pair);
        continue;
      }
      prefetch_entries(pair.b, problem.bodies);
      if (!Idle) prefetch_entries(pair.b, problem.velocities);
      for (const Contact& contact : problem.contacts_of(pair)) {
        prefetch_entries(0, std::span(&contact, 1));
        errors.include({&contact, &problem.bodies[pair.a], &problem.bodies[pair.b],
                        &velocity(pair.a), &velocity(pair.b), law.friction});
      }
    }
    return worse(result, errors.largest());
  }

  /// For a Row or a RowCoupling, whose `speed` has the bias in it. The mobility is found only if
  /// the error could pass `result`.
  template <class Law, class Mobility>
  [[nodiscard]] static double include(double result, const Law& law, double speed, double impulse,
                                      const Mobility& find_mobility) {
    speed += law.compliance * impulse;
    const bool inside = impulse >= law.low && impulse <= law.high;
    if (inside && (std::abs(speed) <= result || impulse == (speed > 0 ? law.low : law.high)))
      return result;
    const double weight = find_mobility();
    if (!(weight > 0)) return result;
    // Of a soft row's error, only this share moves the bodies.
    const double share = 1 - law.compliance / weight;
    return worse(result, share * std::abs(std::clamp(speed, (impulse - law.high) * weight,
                                                     (impulse - law.low) * weight)));
  }

  [[nodiscard]] double include(double result, const RowBlock& block) const {
    for (const Row& row : problem.rows_of(block)) {
      const double speed =
          dot(row.on_a, velocity(block.a)) + dot(row.on_b, velocity(block.b)) + row.bias;
      result = include(result, row, speed, Idle ? 0 : row.impulse, [&] {
        return mobility(problem.bodies[block.a], problem.bodies[block.b], row);
      });
    }
    return result;
  }

  [[nodiscard]] double include(double result, const RowCoupling& coupling) const {
    const double speed =
        coupled_speed(problem, coupling, [&](std::uint32_t body) { return velocity(body); });
    return include(result, coupling, speed, Idle ? 0 : impulse_of(problem, coupling),
                   [&] { return mobility(problem, coupling); });
  }

  [[nodiscard]] double error(const Island& island) const {
    double result = reduce_chunks(
        island.pairs.size(), 0.0,
        [&](std::size_t begin, std::size_t end) {
          return worst_pair(island.pairs.subspan(begin, end - begin));
        },
        worse);
    for (const std::uint32_t block : island.blocks) {
      if (!is_coupled(problem, block)) result = include(result, problem.blocks[block]);
    }
    for (const std::uint32_t coupling : island.couplings)
      result = include(result, problem.couplings[coupling]);
    return result;
  }
};

/// For some consecutive bodies of the island. Impulses are summed first, in place of the
/// velocities. Bodies that do not move belong to no island and are never written.
void update_some_velocities(Problem& problem, const Island& island,
                            std::span<const std::uint32_t> bodies) {
  const auto owns = [&, low = bodies.front(), high = bodies.back()](std::uint32_t body) {
    return low <= body && body <= high && problem.bodies[body].moves();
  };
  for (const std::uint32_t body : bodies) problem.velocities[body] = {};
  for (std::size_t at = 0; at < island.pairs.size(); ++at) {
    if (at + prefetch_lead < island.pairs.size()) {
      const std::uint32_t later = island.pairs[at + prefetch_lead];
      prefetch_pair(problem, later, problem.velocities);
      __builtin_prefetch(&problem.bodies[problem.pairs[later].b].inverse_mass);
    }
    const ContactPair& pair = problem.pairs[island.pairs[at]];
    const bool owns_a = owns(pair.a);
    const bool owns_b = owns(pair.b);
    if (!owns_a && !owns_b) continue;
    Vec3 impulse;
    Vec3 moment_a;
    Vec3 moment_b;
    for (const Contact& contact : problem.contacts_of(pair)) {
      impulse += contact.impulse;
      moment_a += cross(contact.arm_a, contact.impulse);
      moment_b += cross(contact.impulse, contact.arm_b);
    }
    for (std::uint32_t offset = 0; !problem.torques.empty() && offset < pair.count; ++offset) {
      moment_a += problem.torques[pair.first + offset];
      moment_b -= problem.torques[pair.first + offset];
    }
    if (owns_a) problem.velocities[pair.a] += {impulse, moment_a};
    if (owns_b) problem.velocities[pair.b] += {-impulse, moment_b};
  }
  for (const std::uint32_t block_index : island.blocks) {
    const RowBlock& block = problem.blocks[block_index];
    for (const Row& row : problem.rows_of(block)) {
      if (owns(block.a)) problem.velocities[block.a] += row.on_a * row.impulse;
      if (owns(block.b)) problem.velocities[block.b] += row.on_b * row.impulse;
    }
  }
  for (const std::uint32_t index : bodies) {
    const ProblemBody& body = problem.bodies[index];
    problem.velocities[index] = body.free + body.response(problem.velocities[index]);
  }
}

}  // namespace

void update_velocities(Problem& problem, const Island& island) {
  // Each body sums its impulses in the same order however the bodies are shared out.
  const std::size_t count = island.bodies.size();
  const std::size_t parts = count < 2048 ? 1 : std::min<std::size_t>(thread_count(), 8);
  for_each_chunk(count, chunk_count(count, parts),
                 [&](std::size_t /*part*/, std::size_t begin, std::size_t end) {
                   update_some_velocities(problem, island,
                                          island.bodies.subspan(begin, end - begin));
                 });
}

double velocity_error(const Problem& problem, const Island& island, FrictionCone cone) {
  return Trial<false>{problem, cone}.error(island);
}

double idle_error(const Problem& problem, const Island& island) {
  return Trial<true>{problem, FrictionCone::exact}.error(island);
}

}  // namespace stiction
