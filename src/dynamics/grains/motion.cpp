#include "dynamics/grains/motion.hpp"

#include <bit>

#include "dynamics/grains/search.hpp"
#include "exec/algorithms.hpp"
#include "exec/launch.hpp"

namespace stiction::grains {
namespace {

struct PredictTravel {
  ProblemView problem;
  StepRules rules;
  Reads<Twist> velocities;
  Reads<Vec3> forces;
  STICTION_INLINE void operator()(std::size_t index) const {
    Twist velocity = velocities[index];
    if (problem.bodies[index].is_grain() && forces[index] == Vec3{}) {
      velocity.linear += rules.gravity * rules.time_step;
    }
    problem.travel[index] = velocity * rules.time_step;
  }
};

struct SetFreeMotion {
  ProblemView problem;
  StepRules rules;
  Reads<Twist> velocities;
  Reads<SetLoad> set_loads;

  [[nodiscard]] STICTION_INLINE Twist load_on(const GrainBody& body) const {
    const std::size_t place = count_leading(
        set_loads.size(), [&](std::size_t index) { return set_loads[index].body < body.id; });
    const bool set = place < set_loads.size() && set_loads[place].body == body.id;
    return set ? set_loads[place].load : rules.kinds[body.kind].load;
  }
  STICTION_INLINE void operator()(std::size_t index) const {
    const GrainBody& body = problem.bodies[index];
    Twist velocity = velocities[index];
    if (body.is_grain()) {
      const Twist load = load_on(body);
      velocity += Twist{load.linear * body.inverse_mass + rules.gravity,
                        load.angular * body.inverse_inertia} *
                  rules.time_step;
    }
    velocity.linear += rules.kinds[body.kind].belt;
    problem.free[index] = velocity;
    problem.movers[index] = {velocity, body.inverse_mass, body.inverse_inertia};
  }
};

struct TakeTravel {
  ProblemView problem;
  double time_step;
  STICTION_INLINE void operator()(std::size_t index) const {
    const Mover& mover = problem.movers[index];
    if (mover.inverse_mass > 0) problem.travel[index] = mover.velocity * time_step;
  }
};

/// The next state starts as a copy of the present one.
struct MoveBody {
  ProblemView problem;
  Reads<Placement> placements;
  double time_step;
  Writes<Pose> poses;
  Writes<Twist> velocities;
  Writes<Vec3> forces;
  STICTION_INLINE void operator()(std::size_t index) const {
    const GrainBody& body = problem.bodies[index];
    forces[index] = problem.impulse_on(index).linear * (1 / time_step);
    if (body.is_grain()) {
      const Twist& travel = problem.travel[index];
      Pose& pose = poses[index];
      pose.position += travel.linear;
      if (travel.angular != Vec3{}) {
        pose.rotation = normalized(from_rotation_vector(travel.angular) * pose.rotation);
      }
      velocities[index] = problem.movers[index].velocity;
    } else if (body.obstacle < placements.size()) {
      poses[index] = placements[body.obstacle].pose;
      velocities[index] = placements[body.obstacle].velocity;
    }
  }
};

/// Counts the contacts that carry force. The others sort last.
struct KeyByIds {
  ProblemView problem;
  unsigned bits;
  Writes<std::uint64_t> keys;
  Writes<std::uint32_t> order;
  STICTION_INLINE std::uint32_t operator()(std::size_t index) const {
    const GrainContact& contact = problem.contacts[index];
    const bool carries = contact.impulse != Vec3{};
    keys[index] = carries ? id_key(problem.bodies[contact.a].id, problem.bodies[contact.b].id, bits)
                          : ~std::uint64_t{0};
    order[index] = static_cast<std::uint32_t>(index);
    return carries ? 1 : 0;
  }
};

struct Remember {
  ProblemView problem;
  Reads<std::uint32_t> order;
  Writes<PastContact> past;
  Writes<Vec3> torques;
  STICTION_INLINE void operator()(std::size_t index) const {
    const GrainContact& contact = problem.contacts[order[index]];
    const std::uint32_t a = problem.bodies[contact.a].id;
    const std::uint32_t b = problem.bodies[contact.b].id;
    const double sign = a < b ? 1 : -1;
    const Vec3 arm = a < b ? contact.normal * -contact.radius_a : problem.obstacle_arm(contact);
    past[index] = {smaller(a, b), larger(a, b), narrowed(arm), narrowed(contact.normal * sign),
                   contact.impulse * sign};
    if (!torques.empty()) torques[index] = contact.torque * sign;
  }
};

struct ShiftBody {
  Reads<Mover> movers;
  double time_step;
  Writes<Pose> poses;
  STICTION_INLINE void operator()(std::size_t index) const {
    poses[index].position += movers[index].velocity.linear * time_step;
  }
};

struct EnergyOf {
  Reads<GrainBody> bodies;
  Reads<Pose> poses;
  Reads<Twist> velocities;
  Vec3 gravity;
  STICTION_INLINE double operator()(std::size_t index) const {
    const GrainBody& body = bodies[index];
    if (!body.is_grain()) return 0;
    const Twist& velocity = velocities[index];
    return (norm_squared(velocity.linear) / 2 - dot(gravity, poses[index].position)) /
               body.inverse_mass +
           norm_squared(velocity.angular) / (2 * body.inverse_inertia);
  }
};

}  // namespace

void predict_travel(const GrainState& state, const StepRules& rules, GrainProblem& problem) {
  problem.resize(state.size());
  launch(problem.executor, state.size(),
         PredictTravel{problem.view(state), rules, state.velocities, state.forces});
}

void set_free_motion(const GrainState& state, const StepRules& rules, Reads<SetLoad> set_loads,
                     GrainProblem& problem) {
  launch(problem.executor, state.size(),
         SetFreeMotion{problem.view(state), rules, state.velocities, set_loads});
}

void take_solved_travel(const GrainState& state, double time_step, GrainProblem& problem) {
  launch(problem.executor, state.size(), TakeTravel{problem.view(state), time_step});
}

void move_bodies(const GrainState& now, Reads<Placement> placements, double time_step,
                 GrainProblem& problem, GrainState& next) {
  next.bodies.assign(now.bodies);
  next.poses.assign(now.poses);
  next.velocities.assign(now.velocities);
  next.forces.resize(now.size());
  launch(
      problem.executor, now.size(),
      MoveBody{problem.view(now), placements, time_step, next.poses, next.velocities, next.forces});
}

void remember_impulses(const GrainState& now, std::uint64_t id_limit, bool torques,
                       GrainProblem& problem, GrainState& next) {
  const std::size_t count = problem.contacts.size();
  const auto bits = static_cast<unsigned>(std::bit_width(id_limit));
  problem.keys.resize(count);
  problem.order.resize(count);
  const std::size_t kept =
      reduce(problem.executor, count, 0U,
             KeyByIds{problem.view(now), bits, problem.keys, problem.order}, Sum{});
  sort_by_key(problem.executor, problem.keys, problem.order, static_cast<int>(2 * bits));
  next.past.resize(kept);
  next.past_torques.resize(torques ? kept : 0);
  launch(problem.executor, kept,
         Remember{problem.view(now), problem.order, next.past, next.past_torques});
}

void shift_bodies(double time_step, GrainProblem& problem, GrainState& state) {
  launch(problem.executor, state.size(), ShiftBody{problem.movers, time_step, state.poses});
}

double total_energy(Executor& executor, const GrainState& state, const Vec3& gravity) {
  return reduce(executor, state.size(), 0.0,
                EnergyOf{state.bodies, state.poses, state.velocities, gravity}, Sum{});
}

}  // namespace stiction::grains
