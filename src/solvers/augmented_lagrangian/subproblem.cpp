#include "solvers/augmented_lagrangian/subproblem.hpp"

#include <algorithm>

#include "exec/launch.hpp"

namespace stiction::lagrangian {
namespace {

constexpr std::uint32_t most_doublings = 16;

struct RenewDuals {
  bool warm_start;
  std::size_t lasting_terms;
  Writes<Dual> duals;

  STICTION_INLINE void operator()(std::size_t at) const {
    Dual& dual = duals[at];
    if (!warm_start) dual = {};
    dual.earlier = dual.multiplier;
    dual.error = 0;
    dual.doublings = at < lasting_terms || dual.doublings == 0 ? 0 : dual.doublings - 1;
  }
};

struct StepGaps {
  Reads<Term> terms;
  Reads<Slot> slots;
  Reads<Vec3> step;
  Writes<Vec3> gap_steps;

  STICTION_INLINE void operator()(std::size_t at) const {
    gap_steps[at] = terms[at].slots.times(slots, step);
  }
};

struct Probe {
  static constexpr std::size_t grain = 8192;
  double share;
  Reads<Vec3> start;
  Reads<Vec3> shifts;
  Reads<Vec3> step;
  Writes<Vec3> probe;

  STICTION_INLINE void operator()(std::size_t at) const {
    probe[at] = start[at] + (shifts[at] + step[at] * share);
  }
};

/// The nodes' inertia, and then the terms.
struct Merit {
  static constexpr std::size_t grain = 2048;
  double share;
  double rate;
  Reads<Sym3> masses;
  Reads<Vec3> free;
  Reads<Vec3> shifts;
  Reads<Vec3> step;
  Reads<Term> terms;
  Reads<Dual> duals;
  Reads<Vec3> gap_steps;

  STICTION_INLINE double operator()(std::size_t at) const {
    if (at < step.size()) {
      const Vec3 move = step[at] * share;
      return rate * dot(masses[at] * move, shifts[at] - free[at] + move * 0.5);
    }
    at -= step.size();
    return respond<false>(terms[at], duals[at], terms[at].gap + gap_steps[at] * share).energy;
  }
};

struct TakeStep {
  static constexpr std::size_t grain = 8192;
  double share;
  Reads<Vec3> step;
  Reads<Vec3> gap_steps;
  Writes<Vec3> shifts;
  Writes<Term> terms;

  STICTION_INLINE void operator()(std::size_t at) const {
    if (at < step.size()) {
      shifts[at] += step[at] * share;
    } else {
      terms[at - step.size()].gap += gap_steps[at - step.size()] * share;
    }
  }
};

struct UpdateMultipliers {
  bool multipliers;
  double slack;
  double share;
  Reads<Vec3> gap_steps;
  Reads<Term> terms;
  Writes<Dual> duals;

  STICTION_INLINE void operator()(std::size_t at) const {
    const Term& term = terms[at];
    Dual& dual = duals[at];
    Vec3 force = respond<false>(term, dual, term.gap).force;
    dual.idle = dot(force, force) > 0 ? 0 : dual.idle + 1;
    // A contact that closed during the last Newton step had no say in it, so its force means
    // nothing.
    const Vec3 before = term.gap - gap_steps[at] * share;
    if (term.low == 0 && dot(term.normal, dual.multiplier - before * term.penalty) <= 0) force = {};
    if (!multipliers) force = {};
    const Vec3 change = force - dual.multiplier;
    const double error = norm(change) / term.penalty;
    const bool same_way = dot(change, dual.multiplier - dual.earlier) > 0;
    if (error > slack && same_way && error > 0.5 * dual.error && dual.error > 0 &&
        dual.doublings < most_doublings) {
      ++dual.doublings;
    }
    dual.earlier = dual.multiplier;
    dual.multiplier = force;
    dual.error = error;
  }
};

struct MeasureTerms {
  double slack;
  Reads<Term> terms;
  Reads<Dual> duals;

  STICTION_INLINE TermErrors operator()(std::size_t at) const {
    const Term& term = terms[at];
    const Vec3 change = respond<false>(term, duals[at], term.gap).force - duals[at].multiplier;
    if (term.smoothing > 0) return {std::abs(dot(change, term.normal)) / term.penalty};
    const double slip = term.bound > 0 ? norm(across(term.gap, term.normal)) : 0;
    return {norm(change) / term.penalty, slip < 3 * slack ? slip : 0};
  }
};

struct WorseErrors {
  STICTION_INLINE TermErrors operator()(const TermErrors& a, const TermErrors& b) const {
    return {Worst{}(a.error, b.error), larger(a.doubtful_slip, b.doubtful_slip)};
  }
};

STICTION_INLINE Imbalance weighed(const Sym3& mass, const Vec3& motion) {
  return {dot(motion, mass * motion), (mass.xx + mass.yy + mass.zz) / 3};
}

struct SumRuns {
  static constexpr std::size_t grain = 64;
  Reads<NodeRun> runs;
  Reads<Sym3> masses;
  Reads<Vec3> step;
  Writes<Imbalance> sums;

  STICTION_INLINE void operator()(std::size_t at) const {
    Imbalance sum;
    for (std::uint32_t node = runs[at].first; node < runs[at].first + runs[at].count; ++node) {
      sum = sum + weighed(masses[node], step[node]);
    }
    sums[at] = sum;
  }
};

/// The soft bodies, and then the rigid nodes.
struct BodyStep {
  Reads<NodeRun> runs_of_body;
  Reads<Imbalance> sums;
  Reads<Vec3> rigid_steps;

  STICTION_INLINE double operator()(std::size_t at) const {
    if (at >= runs_of_body.size()) return norm(rigid_steps[at - runs_of_body.size()]);
    Imbalance sum;
    for (std::uint32_t run = 0; run < runs_of_body[at].count; ++run) {
      sum = sum + sums[runs_of_body[at].first + run];
    }
    return std::sqrt(sum.squares / sum.mass);
  }
};

struct SumRunForces {
  static constexpr std::size_t grain = 64;
  Reads<NodeRun> runs;
  Reads<Vec3> forces;
  Writes<Vec3> sums;

  STICTION_INLINE void operator()(std::size_t at) const {
    Vec3 sum;
    for (std::uint32_t node = 0; node < runs[at].count; ++node)
      sum += forces[runs[at].first + node];
    sums[at] = sum;
  }
};

/// The net force on each soft body over its mass. A stiff pad cannot move without its finger, and
/// is so light that a force which matters to neither would seem to throw it.
struct BodyAcceleration {
  double span;
  Reads<NodeRun> runs_of_body;
  Reads<Backing> backings;
  Reads<Imbalance> masses;
  Reads<Vec3> forces;

  STICTION_INLINE double operator()(std::size_t at) const {
    Vec3 force;
    double mass = smaller(backings[at].mass, backings[at].stiffness * span * span);
    for (std::uint32_t run = 0; run < runs_of_body[at].count; ++run) {
      force += forces[runs_of_body[at].first + run];
      mass += masses[runs_of_body[at].first + run].mass;
    }
    return norm(force) / mass;
  }
};

struct RigidAcceleration {
  Reads<Sym3> masses;
  Reads<Vec3> forces;

  STICTION_INLINE double operator()(std::size_t at) const {
    const double mass = (masses[at].xx + masses[at].yy + masses[at].zz) / 3;
    return mass > 0 ? norm(forces[at]) / mass : 0;
  }
};

struct NodeStep {
  static constexpr std::size_t grain = 8192;
  Reads<Vec3> step;

  STICTION_INLINE double operator()(std::size_t at) const { return norm_squared(step[at]); }
};

struct StiffnessOverMass {
  static constexpr std::size_t grain = 8192;
  Reads<Sym3> masses;
  Reads<Mat3> diagonal;

  STICTION_INLINE double operator()(std::size_t at) const {
    return masses[at].xx > 0 ? trace(diagonal[at]) / (3 * masses[at].xx) : 0;
  }
};

struct BodyTurn {
  NodeView nodes;
  Reads<Vec3> step;

  STICTION_INLINE double operator()(std::size_t at) const {
    const NodeBody& body = nodes.bodies[at];
    return body.ball ? 0 : norm(step[nodes.node_of(at) + 1]) / body.length;
  }
};

/// The elastic forces' work over a step, as `squares`.
struct ElasticWork {
  static constexpr std::size_t grain = 8192;
  Reads<Sym3> masses;
  Reads<Vec3> gradient;
  Reads<Vec3> step;
  Reads<std::uint8_t> driven;

  STICTION_INLINE Imbalance operator()(std::size_t at) const {
    if (driven[at] != 0) return {};
    return {dot(gradient[at], step[at]), masses[at].xx};
  }
};

struct MotionScale {
  static constexpr std::size_t grain = 8192;
  Reads<Sym3> masses;
  Reads<Vec3> shifts;
  Reads<Vec3> coasting;
  Reads<std::uint8_t> driven;

  STICTION_INLINE Imbalance operator()(std::size_t at) const {
    if (at < driven.size() && driven[at] != 0) return {};
    Imbalance sum = weighed(masses[at], shifts[at] - coasting[at]);
    sum.squares += 1e-4 * weighed(masses[at], shifts[at]).squares;
    return sum;
  }
};

}  // namespace

Subproblem::Subproblem(Executor& executor, ElementSet& elements, Nodes& nodes, Terms& terms,
                       const Study& study, std::optional<double> shortest_edge)
    : system(executor, nodes, terms),
      elastic_gradient(executor),
      executor_(executor),
      elements_(elements),
      nodes_(nodes),
      terms_(terms),
      study_(study),
      shortest_edge_(shortest_edge),
      pcg_(executor),
      momentum_(executor, nodes),
      step_(executor),
      gap_steps_(executor),
      probe_(executor),
      run_sums_(executor),
      run_forces_(executor) {
  elastic_gradient.resize(nodes.soft_count);
  probe_.resize(nodes.soft_count);
  run_sums_.resize(nodes.runs.size());
}

void Subproblem::begin_step(const Problem& problem, bool warm_start) {
  momentum_.set_mechanisms(problem);
  launch(executor_, terms_.duals.size(),
         RenewDuals{warm_start, terms_.lasting_terms, terms_.duals});
  elastic_energy_ = elements_.evaluate(nodes_.trial, elastic_gradient);
  step_.resize(nodes_.size());
  drift_ = infinity;
}

// A move of d strains an edge by up to d / l, and changes the stiffness by that share. Until this
// is as much as a node's inertia, even the softest mode has much the same Newton step.
void Subproblem::differentiate() {
  if (shortest_edge_ && drift_ < *shortest_edge_ * inertia_share_) return;
  linalg::BlockMatrix& hessian = elements_.differentiate(nodes_.trial);
  system.set_elasticity(hessian);
  if (!shortest_edge_) return;
  const double rate = 1 / (nodes_.span * nodes_.span);
  inertia_share_ = rate / reduce(executor_, nodes_.soft_count, 100 * rate,
                                 StiffnessOverMass{nodes_.masses, hessian.diagonal()}, Worst{});
  drift_ = 0;
}

NewtonStep Subproblem::descend(const LinearAccuracy& accuracy, double foresight) {
  const double imbalance = system.assemble(elastic_gradient, foresight);
  if (!(imbalance > 1e-9 * accuracy.enough)) {
    gap_steps_.assign_zeros(terms_.terms.size());
    return {imbalance};
  }
  const double share =
      std::clamp(accuracy.enough / imbalance, accuracy.least_share, accuracy.most_share);
  constexpr int most_linear_iterations = 5000;
  NewtonStep step;
  step.linear_iterations =
      pcg_.solve(system, system.force, step_, share, most_linear_iterations).iterations;
  momentum_.correct(system, step_);
  step.size = step_size();
  if (!std::isfinite(step.size)) return step;

  gap_steps_.resize(terms_.terms.size());
  launch(executor_, gap_steps_.size(), StepGaps{terms_.terms, terms_.slots, step_, gap_steps_});
  const auto place_probe = [&] {
    launch(executor_, probe_.size(), Probe{step.share, nodes_.start, nodes_.shifts, step_, probe_});
  };
  place_probe();
  // The terms are linear in a body's turn, which says nothing beyond half a radian.
  const NodeView nodes = nodes_.view();
  const double turn = reduce(executor_, nodes.bodies.size(), 0.5, BodyTurn{nodes, step_}, Worst{});
  step.share = std::min(0.5 / turn, elements_.upright_fraction(nodes_.trial, probe_));
  if (step.share < 1) place_probe();
  const double elastic_before = elastic_energy_;
  const double before = elastic_before + merit_at(0);
  // At a minimum only rounding error tells the two apart.
  const double rounding = 1e-14 * (elements_.energy_scale() + std::abs(before));
  for (;; step.share /= 2, place_probe()) {
    elastic_energy_ = elements_.evaluate(probe_, elastic_gradient);
    if (elastic_energy_ + merit_at(step.share) <= before + rounding || step.share < 1e-9) break;
  }
  launch(executor_, step_.size() + gap_steps_.size(),
         TakeStep{step.share, step_, gap_steps_, nodes_.shifts, terms_.terms});
  nodes_.place_trial();
  share_ = step.share;
  if (shortest_edge_) {
    drift_ +=
        share_ * std::sqrt(reduce(executor_, nodes_.soft_count, 0.0, NodeStep{step_}, Worst{}));
  }
  step.relaxed = relaxed_motion(elastic_before - rounding);
  step.released = released_motion();
  return step;
}

double Subproblem::merit_at(double share) {
  return reduce(executor_, step_.size() + gap_steps_.size(), 0.0,
                Merit{share, 1 / (nodes_.span * nodes_.span), nodes_.masses, nodes_.free,
                      nodes_.shifts, step_, terms_.terms, terms_.duals, gap_steps_},
                Sum{});
}

double Subproblem::relaxed_motion(double energy_before) {
  const Imbalance work =
      reduce(executor_, nodes_.soft_count, Imbalance{},
             ElasticWork{nodes_.masses, elastic_gradient, step_, nodes_.driven}, Sum{});
  const double energy = energy_before - elastic_energy_ + share_ * work.squares;
  return work.mass > 0 && energy > 0 ? nodes_.span * std::sqrt(2 * energy / work.mass) : 0;
}

double Subproblem::released_motion() {
  system.find_released(gap_steps_, share_, step_);
  run_forces_.resize(run_sums_.size());
  launch(executor_, run_forces_.size(), SumRunForces{nodes_.runs, step_, run_forces_});
  const std::size_t first = nodes_.soft_count;
  const std::size_t rigid = step_.size() - first;
  const double soft = reduce(
      executor_, nodes_.runs_of_body.size(), 0.0,
      BodyAcceleration{nodes_.span, nodes_.runs_of_body, nodes_.backings, run_sums_, run_forces_},
      Worst{});
  return nodes_.span * nodes_.span *
         reduce(executor_, rigid, soft,
                RigidAcceleration{nodes_.masses.view().part(first, rigid),
                                  step_.view().part(first, rigid)},
                Worst{});
}

double Subproblem::step_size() {
  launch(executor_, run_sums_.size(), SumRuns{nodes_.runs, nodes_.masses, step_, run_sums_});
  const std::size_t rigid = step_.size() - nodes_.soft_count;
  return reduce(
      executor_, nodes_.runs_of_body.size() + rigid, 0.0,
      BodyStep{nodes_.runs_of_body, run_sums_, step_.view().part(nodes_.soft_count, rigid)},
      Worst{});
}

void Subproblem::update_multipliers(double slack) {
  launch(
      executor_, terms_.terms.size(),
      UpdateMultipliers{study_.multipliers, slack, share_, gap_steps_, terms_.terms, terms_.duals});
}

TermErrors Subproblem::term_errors(double slack) {
  return reduce(executor_, terms_.terms.size(), TermErrors{},
                MeasureTerms{slack, terms_.terms, terms_.duals}, WorseErrors{});
}

double Subproblem::motion_scale() {
  const Imbalance sums =
      reduce(executor_, nodes_.size(), Imbalance{},
             MotionScale{nodes_.masses, nodes_.shifts, nodes_.coasting, nodes_.driven}, Sum{});
  return sums.mass > 0 ? std::sqrt(sums.squares / sums.mass) : 0;
}

}  // namespace stiction::lagrangian
