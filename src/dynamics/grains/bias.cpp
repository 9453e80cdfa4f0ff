#include "dynamics/grains/bias.hpp"

#include "dynamics/contact_rules.hpp"
#include "dynamics/grains/residual.hpp"
#include "exec/launch.hpp"

namespace stiction::grains {
namespace {

struct Ruled {
  ProblemView problem;
  StepRules rules;

  /// A belt runs along its surface, whichever way that faces.
  [[nodiscard]] STICTION_INLINE double belt_speed(const GrainContact& contact) const {
    return dot(contact.normal, rules.kinds[problem.bodies[contact.a].kind].belt -
                                   rules.kinds[problem.bodies[contact.b].kind].belt);
  }
  [[nodiscard]] STICTION_INLINE double stabilised_depth(const GrainContact& contact) const {
    if (!rules.stabilised) return 0;
    return contact_rules::stabilised_depth(norm(rules.gravity), rules.time_step, contact.size);
  }
};

struct CloseGap : Ruled {
  STICTION_INLINE void operator()(std::size_t index) const {
    GrainContact& contact = problem.contacts[index];
    const bool idle =
        std::abs(contact.gap) < 1e-8 * contact.size || -contact.gap > stabilised_depth(contact);
    contact.bias = (idle ? 0 : contact.gap) / rules.time_step - belt_speed(contact);
  }
};

struct Bounce : Ruled {
  Reads<Twist> start;
  STICTION_INLINE std::uint32_t operator()(std::size_t index) const {
    GrainContact& contact = problem.contacts[index];
    const double restitution = problem.laws[contact.law].restitution;
    if (restitution == 0 || dot(contact.impulse, contact.normal) <= 0) return 0;
    const auto approach = [&](Reads<Twist> velocities) {
      return -dot(contact.normal,
                  problem.motion(contact, velocities[contact.a], velocities[contact.b]));
    };
    const double belt = belt_speed(contact);
    const double before = approach(start);
    const contact_rules::Impact impact{before, approach(problem.free) + belt - before, contact.gap};
    if (!impact.bounces(norm(rules.gravity), rules.time_step)) return 0;
    contact.bias = -impact.rebound(restitution, rules.time_step, 0) - belt;
    return 1;
  }
};

struct BounceWork : Ruled {
  Reads<GrainContact> contacts_before;
  Reads<Mover> movers_before;

  [[nodiscard]] STICTION_INLINE Twist mean_of(std::uint32_t body) const {
    return (problem.free[body] + movers_before[body].velocity) * 0.5;
  }
  [[nodiscard]] STICTION_INLINE Twist change_of(std::uint32_t body) const {
    return (problem.movers[body].velocity - movers_before[body].velocity) * 0.5;
  }
  STICTION_INLINE Vec3 operator()(std::size_t index) const {
    const GrainContact& contact = problem.contacts[index];
    const GrainContact& before = contacts_before[index];
    const Twist mean_a = mean_of(contact.a);
    const Twist mean_b = mean_of(contact.b);
    const Twist change_a = change_of(contact.a);
    const Twist change_b = change_of(contact.b);
    Vec3 work =
        contact_rules::blended_work(before.impulse, contact.impulse,
                                    problem.motion(contact, mean_a, mean_b),
                                    problem.motion(contact, change_a, change_b)) +
        contact_rules::blended_work(before.torque, contact.torque, mean_a.angular - mean_b.angular,
                                    change_a.angular - change_b.angular);
    // A bounce rightly returns the energy of the last bit of the fall too.
    if (problem.movers[contact.b].inverse_mass == 0 && contact.gap > 0 && contact.bias < 0) {
      work.x -= dot(contact.impulse, contact.normal) * norm(rules.gravity) * rules.time_step / 2;
    }
    return work;
  }
};

struct BlendImpulse {
  Writes<GrainContact> contacts;
  Reads<GrainContact> before;
  double kept;
  STICTION_INLINE void operator()(std::size_t index) const {
    GrainContact& contact = contacts[index];
    contact.impulse = before[index].impulse * (1 - kept) + contact.impulse * kept;
    contact.torque = before[index].torque * (1 - kept) + contact.torque * kept;
  }
};

struct IsDeep : Ruled {
  STICTION_INLINE std::uint32_t operator()(std::size_t index) const {
    const GrainContact& contact = problem.contacts[index];
    const double tolerated = contact_rules::tolerated_depth(contact.size, rules.bulk);
    return -problem.gap_after(contact) > larger(tolerated, stabilised_depth(contact)) ? 1 : 0;
  }
};

struct AimApart : Ruled {
  STICTION_INLINE void operator()(std::size_t index) const {
    GrainContact& contact = problem.contacts[index];
    contact.bias = contact_rules::parting_gap(problem.gap_after(contact), contact.gap, contact.size,
                                              rules.bulk) /
                   rules.time_step;
  }
};

}  // namespace

void close_gaps(Executor& executor, const ProblemView& problem, const StepRules& rules) {
  launch(executor, problem.contacts.size(), CloseGap{{problem, rules}});
}

bool bounce(Executor& executor, const ProblemView& problem, const StepRules& rules,
            Reads<Twist> start_velocities) {
  return reduce(executor, problem.contacts.size(), 0U, Bounce{{problem, rules}, start_velocities},
                Sum{}) > 0;
}

void limit_bounce(Executor& executor, const ProblemView& problem, const StepRules& rules,
                  Reads<GrainContact> contacts_before, Reads<Mover> movers_before) {
  const double kept = contact_rules::share_without_work(
      reduce(executor, problem.contacts.size(), Vec3{},
             BounceWork{{problem, rules}, contacts_before, movers_before}, Sum{}));
  if (kept == 1) return;
  launch(executor, problem.contacts.size(), BlendImpulse{problem.contacts, contacts_before, kept});
  update_velocities(executor, problem);
}

bool has_deep_overlaps(Executor& executor, const ProblemView& problem, const StepRules& rules) {
  return reduce(executor, problem.contacts.size(), 0U, IsDeep{{problem, rules}}, Sum{}) > 0;
}

void prepare_to_part(Executor& executor, const ProblemView& problem, const StepRules& rules) {
  launch(executor, problem.contacts.size(), AimApart{{problem, rules}});
  clear_impulses(executor, problem);
  executor.clear(problem.free.data(), problem.free.size() * sizeof(Twist));
}

}  // namespace stiction::grains
