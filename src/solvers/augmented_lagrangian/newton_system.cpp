#include "solvers/augmented_lagrangian/newton_system.hpp"

#include <bit>

#include "exec/algorithms.hpp"
#include "exec/launch.hpp"
#include "linalg/block_diagonal.hpp"

namespace stiction::lagrangian {
namespace {

struct AddMasses {
  static constexpr std::size_t grain = 8192;
  double rate;  ///< One over the step squared.
  Reads<Sym3> masses;
  Writes<Mat3> diagonal;

  STICTION_INLINE void operator()(std::size_t at) const {
    diagonal[at] += Mat3::identity(masses[at].xx * rate);
  }
};

struct MeasureFirmness {
  static constexpr std::size_t grain = 8192;
  double rate;
  Firmness factors;
  Reads<double> free_masses;
  Reads<std::uint8_t> thin;
  Reads<Sym3> masses;
  Reads<Mat3> diagonal;
  Reads<std::uint8_t> held;
  Writes<double> firmness;

  STICTION_INLINE double operator()(std::size_t at) const {
    const bool soft = at < diagonal.size();
    const Mat3 block = soft ? diagonal[at] : to_mat3(masses[at]) * rate;
    firmness[at] = trace(block) / 3 *
                   (!soft           ? factors.rigid
                    : thin[at] != 0 ? factors.cloth
                                    : factors.solid);
    if (soft) firmness[at] = smaller(firmness[at], factors.most * free_masses[at] * rate);
    return held[at] != 0 ? 0 : largest({block.x.x, block.y.y, block.z.z});
  }
};

struct Respond {
  static constexpr std::size_t grain = 512;
  Reads<Term> terms;
  Reads<Dual> duals;
  Writes<Spring> springs;
  Writes<Vec3> forces;
  Writes<std::uint32_t> engaged;
  Writes<std::uint32_t> slot_counts;
  double foresight;

  STICTION_INLINE void operator()(std::size_t at) const {
    const Term& term = terms[at];
    Response response = respond<true>(term, duals[at], term.gap);
    // A contact that is about to close lends the matrix some stiffness, and no force, so that the
    // step does not run into it and get cut short for every body.
    const double clear = dot(term.normal, term.gap - duals[at].multiplier / term.penalty);
    if (term.low == 0 && term.high > 0 && clear >= 0 && clear < 10 * foresight) {
      const double share = foresight / (foresight + clear);
      response.stiffness += outer(term.normal, term.normal * (term.penalty * share * share));
    }
    const bool acts = trace(response.stiffness) > 0 || norm_squared(response.force) > 0;
    springs[at] = {
        terms[at].slots, to_sym3(response.stiffness),
        terms[at].normal * std::sqrt(larger(0.0, dot(terms[at].normal, response.force)))};
    forces[at] = response.force;
    slot_counts[at] = acts ? terms[at].slots.count : 0;
    engaged[at] = slot_counts[at] > 0 ? 1 : 0;
    if (slot_counts[at] == 0) springs[at].slots.count = 0;
  }
};

struct PackEngaged {
  Reads<Spring> all_springs;
  Reads<Vec3> all_forces;
  Reads<Slot> all_slots;
  Reads<std::uint32_t> places;
  Reads<std::uint32_t> slot_places;
  Writes<Spring> springs;
  Writes<Vec3> forces;
  Writes<Slot> slots;
  Writes<std::uint64_t> keys;
  Writes<std::uint32_t> order;
  Writes<std::uint32_t> owners;

  STICTION_INLINE void operator()(std::size_t at) const {
    const SlotRange from = all_springs[at].slots;
    if (from.count == 0) return;
    springs[places[at]] = {
        {slot_places[at], from.count}, all_springs[at].stiffness, all_springs[at].rocking};
    forces[places[at]] = all_forces[at];
    for (std::uint32_t slot = 0; slot < from.count; ++slot) {
      const std::uint32_t to = slot_places[at] + slot;
      slots[to] = all_slots[from.first + slot];
      keys[to] = slots[to].index;
      order[to] = to;
      owners[to] = places[at];
    }
  }
};

/// One index more than there are slots.
struct ListByNode {
  static constexpr std::size_t grain = 4096;
  Reads<std::uint64_t> keys;
  Reads<std::uint32_t> order;
  Reads<std::uint32_t> owners;
  Reads<Slot> slots;
  Writes<Slot> node_slots;
  Writes<std::uint32_t> starts;

  STICTION_INLINE void operator()(std::size_t at) const {
    const std::size_t last = at < keys.size() ? keys[at] + 1 : starts.size();
    for (std::size_t node = at == 0 ? 0 : keys[at - 1] + 1; node < last; ++node) {
      starts[node] = static_cast<std::uint32_t>(at);
    }
    if (at == keys.size()) return;
    node_slots[at] = slots[order[at]];
    node_slots[at].index = owners[order[at]];
  }
};

struct AssembleNodes {
  NodeView nodes;
  double rate;
  Reads<Sym3> masses;
  Reads<Vec3> free;
  Reads<Vec3> elastic_gradient;
  Reads<Mat3> diagonal;
  Reads<std::uint32_t> starts;
  Reads<Slot> node_slots;
  Reads<Spring> springs;
  Reads<Vec3> forces;
  Writes<Vec3> force;
  Writes<Sym3> body_blocks;
  Writes<Sym3> inverse_blocks;

  STICTION_INLINE Imbalance operator()(std::size_t at) const {
    const bool soft = at < nodes.soft_count;
    if (nodes.held[at] != 0) {
      force[at] = {};
      inverse_blocks[at] = {};
      if (!soft) body_blocks[at - nodes.soft_count] = {};
      return {};
    }
    Vec3 sum = masses[at] * (free[at] - nodes.shifts[at]) * rate;
    if (soft) sum -= elastic_gradient[at];
    Mat3 own = soft ? diagonal[at] : to_mat3(masses[at]) * rate;
    Mat3 block;
    for (std::uint32_t entry = starts[at]; entry < starts[at + 1]; ++entry) {
      const Slot& slot = node_slots[entry];
      sum += slot.transposed_times(forces[slot.index]);
      block += slot.felt(springs[slot.index].stiffness);
      if (slot.form == Slot::Form::weight) {
        const Vec3& rocking = springs[slot.index].rocking;
        block +=
            outer(rocking, rocking * (slot.value.y * slot.value.y + slot.value.z * slot.value.z));
      }
      if (slot.form != Slot::Form::arm) continue;
      // A force that pulls on an arm turns the body back, like a spring.
      const double pull = dot(forces[slot.index], slot.value);
      if (pull <= 0) continue;
      own += (Mat3::identity() - outer(slot.value, slot.value / norm_squared(slot.value))) *
             (pull / nodes.bodies[(at - nodes.soft_count) / 2].length);
    }
    force[at] = sum;
    if (!soft) body_blocks[at - nodes.soft_count] = to_sym3(own);
    inverse_blocks[at] = to_sym3(inverse(own + block));
    const double mass = (masses[at].xx + masses[at].yy + masses[at].zz) / 3;
    return {norm_squared(sum) / (mass * rate * rate), soft && nodes.driven[at] != 0 ? 0 : mass};
  }
};

struct MeasureRelease {
  double share;
  Reads<Term> terms;
  Reads<Dual> duals;
  Reads<Vec3> gap_steps;
  Reads<Spring> all_springs;
  Reads<std::uint32_t> places;
  Writes<Vec3> forces;

  STICTION_INLINE void operator()(std::size_t at) const {
    if (all_springs[at].slots.count == 0) return;
    Vec3& force = forces[places[at]];
    const Vec3 on_line = force - all_springs[at].stiffness * gap_steps[at] * share;
    const bool pushed = dot(force, force) > 0;
    force = pushed ? respond<false>(terms[at], duals[at], terms[at].gap).force - on_line : Vec3{};
  }
};

struct GatherRelease {
  static constexpr std::size_t grain = 4096;
  Reads<std::uint32_t> starts;
  Reads<Slot> node_slots;
  Reads<Vec3> forces;
  Writes<Vec3> released;

  STICTION_INLINE void operator()(std::size_t at) const {
    Vec3 sum;
    for (std::uint32_t entry = starts[at]; entry < starts[at + 1]; ++entry) {
      sum += node_slots[entry].transposed_times(forces[node_slots[entry].index]);
    }
    released[at] = sum;
  }
};

struct StretchSprings {
  static constexpr std::size_t grain = 2048;
  Reads<Spring> springs;
  Reads<Slot> slots;
  Reads<Vec3> x;
  Writes<SpringForce> reactions;

  STICTION_INLINE void operator()(std::size_t at) const {
    const Spring& spring = springs[at];
    Vec3 gap;
    double first = 0;
    double second = 0;
    for (std::uint32_t index = 0; index < spring.slots.count; ++index) {
      const Slot& slot = slots[spring.slots.first + index];
      gap += slot.times(x[slot.index]);
      if (slot.form != Slot::Form::weight) continue;
      const double lift = dot(spring.rocking, x[slot.index]);
      first += lift * slot.value.y;
      second += lift * slot.value.z;
    }
    reactions[at] = {spring.stiffness * gap, spring.rocking * first, spring.rocking * second};
  }
};

struct GatherForces {
  static constexpr std::size_t grain = 4096;
  std::uint32_t soft_count;
  Reads<Sym3> body_blocks;
  Reads<std::uint32_t> starts;
  Reads<Slot> node_slots;
  Reads<SpringForce> reactions;
  Reads<Vec3> x;
  Writes<Vec3> y;

  STICTION_INLINE void operator()(std::size_t at) const {
    if (at < soft_count && starts[at] == starts[at + 1]) return;
    Vec3 sum = at < soft_count ? y[at] : body_blocks[at - soft_count] * x[at];
    for (std::uint32_t entry = starts[at]; entry < starts[at + 1]; ++entry) {
      const Slot& slot = node_slots[entry];
      const SpringForce& reaction = reactions[slot.index];
      sum += slot.transposed_times(reaction.force);
      if (slot.form != Slot::Form::weight) continue;
      sum += reaction.first_tilt * slot.value.y + reaction.second_tilt * slot.value.z;
    }
    y[at] = sum;
  }
};

}  // namespace

NewtonSystem::NewtonSystem(Executor& executor, Nodes& nodes, Terms& terms)
    : force(executor),
      executor_(executor),
      nodes_(nodes),
      terms_(terms),
      all_springs_(executor),
      all_forces_(executor),
      places_(executor),
      slot_places_(executor),
      springs_(executor),
      forces_(executor),
      reactions_(executor),
      slots_(executor),
      keys_(executor),
      order_(executor),
      owners_(executor),
      node_slots_(executor),
      node_starts_(executor),
      body_blocks_(executor),
      inverse_blocks_(executor) {}

void NewtonSystem::set_elasticity(linalg::BlockMatrix& hessian) {
  hessian_ = &hessian;
  launch(executor_, nodes_.soft_count,
         AddMasses{1 / (nodes_.span * nodes_.span), nodes_.masses, hessian.diagonal()});
}

double NewtonSystem::measure_firmness(const Firmness& factors, Reads<double> free_masses) {
  return reduce(executor_, nodes_.size(), 0.0,
                MeasureFirmness{1 / (nodes_.span * nodes_.span), factors, free_masses, nodes_.thin,
                                nodes_.masses, hessian_->diagonal(), nodes_.held, nodes_.firmness},
                Worst{});
}

void NewtonSystem::list_engaged_terms(double foresight) {
  const std::size_t count = terms_.terms.size();
  all_springs_.resize(count);
  all_forces_.resize(count);
  places_.resize(count);
  slot_places_.resize(count);
  launch(executor_, count,
         Respond{terms_.terms, terms_.duals, all_springs_, all_forces_, places_, slot_places_,
                 foresight});
  const std::size_t engaged = exclusive_scan(executor_, places_);
  const std::size_t slots = exclusive_scan(executor_, slot_places_);
  springs_.resize(engaged);
  forces_.resize(engaged);
  reactions_.resize(engaged);
  slots_.resize(slots);
  keys_.resize(slots);
  order_.resize(slots);
  owners_.resize(slots);
  node_slots_.resize(slots);
  node_starts_.resize(nodes_.size() + 1);
  launch(executor_, count,
         PackEngaged{all_springs_, all_forces_, terms_.slots, places_, slot_places_, springs_,
                     forces_, slots_, keys_, order_, owners_});
  sort_by_key(executor_, keys_, order_, static_cast<int>(std::bit_width(nodes_.size())));
  launch(executor_, slots + 1,
         ListByNode{keys_, order_, owners_, slots_, node_slots_, node_starts_});
}

double NewtonSystem::assemble(Reads<Vec3> elastic_gradient, double foresight) {
  list_engaged_terms(foresight);
  force.resize(nodes_.size());
  inverse_blocks_.resize(nodes_.size());
  body_blocks_.resize(nodes_.size() - nodes_.soft_count);
  const Imbalance sums =
      reduce(executor_, nodes_.size(), Imbalance{},
             AssembleNodes{nodes_.view(), 1 / (nodes_.span * nodes_.span), nodes_.masses,
                           nodes_.free, elastic_gradient, hessian_->diagonal(), node_starts_,
                           node_slots_, springs_, forces_, force, body_blocks_, inverse_blocks_},
             Sum{});
  return sums.mass > 0 ? std::sqrt(sums.squares / sums.mass) : 0;
}

void NewtonSystem::find_released(Reads<Vec3> gap_steps, double share, Writes<Vec3> released) {
  launch(
      executor_, terms_.terms.size(),
      MeasureRelease{share, terms_.terms, terms_.duals, gap_steps, all_springs_, places_, forces_});
  launch(executor_, nodes_.size(), GatherRelease{node_starts_, node_slots_, forces_, released});
}

void NewtonSystem::multiply(Reads<Vec3> x, Writes<Vec3> y) {
  hessian_->multiply(x, y);
  launch(executor_, springs_.size(), StretchSprings{springs_, slots_, x, reactions_});
  launch(
      executor_, nodes_.size(),
      GatherForces{nodes_.soft_count, body_blocks_, node_starts_, node_slots_, reactions_, x, y});
}

void NewtonSystem::precondition(Reads<Vec3> r, Writes<Vec3> z) {
  linalg::multiply_blocks(executor_, inverse_blocks_, r, z);
}

}  // namespace stiction::lagrangian
