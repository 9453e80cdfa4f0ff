#include "solvers/augmented_lagrangian/links.hpp"

#include "exec/launch.hpp"

namespace stiction::lagrangian {
namespace {

constexpr std::uint32_t bond_slots = ClothTerm::most_slots;
// A row that never lets go has no active set to upset, so it can be far stiffer than a contact.
constexpr double bond_firmness = 10;
constexpr double locked_firmness = 1000;
constexpr double bounded_firmness = 10;

struct LineariseLinks {
  NodeView nodes;
  std::size_t cloth_count;
  Reads<Bond> bonds;
  Reads<LinkRow> rows;
  Reads<Dual> duals;
  Writes<Term> terms;
  Writes<Slot> slots;

  [[nodiscard]] STICTION_INLINE Term of_bond(std::size_t at) const {
    const Bond& bond = bonds[at];
    Term term{{static_cast<std::uint32_t>(at) * bond_slots, 0}};
    term.high = 0;
    if (bond.body == no_body) return term;
    const Vec3 point = nodes.bodies[bond.body].end * bond.point;
    slots[term.slots.first + term.slots.count++] = {bond.vertex, Slot::Form::weight, {1, 0, 0}};
    nodes.add_body(bond.body, point, -1, term.slots, slots);
    term.gap = nodes.trial[bond.vertex] - point;
    term.penalty = bond_firmness;
    term.low = -infinity;
    term.high = term.bound = infinity;
    return term;
  }

  [[nodiscard]] STICTION_INLINE Term of_row(const LinkRow& row) const {
    Term term = row.term;
    term.gap = term.slots.times(slots, nodes.shifts) + Vec3{row.bias, 0, 0};
    return term;
  }

  STICTION_INLINE void operator()(std::size_t at) const {
    Term term = at < bonds.size() ? of_bond(at) : of_row(rows[at - bonds.size()]);
    if (at >= bonds.size()) at += cloth_count;
    term.penalty *= doubled(series_stiffness(term.slots, slots, nodes.firmness), duals[at]);
    terms[at] = term;
  }
};

}  // namespace

Links::Links(Executor& executor, Terms& terms)
    : executor_(executor),
      terms_(terms),
      cloth_(executor),
      bonds_(executor),
      rows_(executor),
      spare_duals_(executor) {}

void Links::set_bonds(const Model& model, const StateData& state, const Nodes& nodes) {
  host_bonds_.clear();
  std::size_t pin_index = 0;
  for (const SoftBody& body : model.soft_bodies) {
    for (const PinModel& pin : body.pins) {
      if (!nodes.is_bonded(pin_index++)) continue;
      for (const std::uint32_t vertex : pin.vertices) {
        host_bonds_.push_back({body.first_vertex + vertex,
                               state.index_of(pin.body.value_or(world_id)).value_or(no_body),
                               inverse(pin.body_start) * body.rest[vertex]});
      }
    }
  }
  bonds_.upload(host_bonds_);
  cloth_.set(model);
}

template <class Visit>
void Links::for_each_row(const Problem& problem, const Visit& visit) {
  const std::size_t joints =
      problem.couplings.empty() ? problem.blocks.size() : problem.couplings.front().first;
  for (std::uint32_t block = 0; block < joints; ++block) {
    const RowBlock& own = problem.blocks[block];
    for (std::uint32_t at = 0; at < own.count; ++at) {
      const Row& row = problem.rows[own.first + at];
      visit(RowCoupling{block, 1, at, row.bias, row.compliance, row.low, row.high});
    }
  }
  for (const RowCoupling& coupling : problem.couplings) visit(coupling);
}

void Links::begin_step(const Problem& problem, const Nodes& nodes) {
  host_duals_.clear();
  for_each_row(problem, [&](const RowCoupling& row) {
    const double impulse = problem.rows[problem.blocks[row.first].first + row.row].impulse;
    host_duals_.push_back({{impulse / nodes.span, 0, 0}});
  });
  const std::size_t lasting = first_row() + host_duals_.size();
  if (lasting != terms_.lasting_terms) {
    const std::size_t others = terms_.duals.size() - terms_.lasting_terms;
    spare_duals_.assign(terms_.duals.view().part(terms_.lasting_terms, others));
    terms_.duals.resize(lasting + others);
    if (others > 0) {
      executor_.copy(terms_.duals.view().part(lasting, others).data(), spare_duals_.view().data(),
                     others * sizeof(Dual));
    }
    terms_.lasting_terms = lasting;
  }
  terms_.duals.upload(host_duals_, first_row());
  set_rows(problem, nodes);
}

void Links::set_rows(const Problem& problem, const Nodes& nodes) {
  const auto first_slot = static_cast<std::uint32_t>(first_row() * bond_slots);
  const double span = nodes.span;
  host_rows_.clear();
  host_slots_.clear();
  for_each_row(problem, [&](const RowCoupling& coupling) {
    LinkRow& link = host_rows_.emplace_back();
    link.bias = coupling.bias * span;
    const auto add = [&](std::uint32_t body, const Twist& rate) {
      if (!problem.bodies[body].moves()) {
        link.bias += dot(rate, problem.velocities[body]) * span;
        return;
      }
      const std::uint32_t node = nodes.soft_count + 2 * body;
      host_slots_.push_back({node, Slot::Form::row, rate.linear});
      host_slots_.push_back({node + 1, Slot::Form::row, rate.angular / nodes.length_of(body)});
    };
    const auto first = static_cast<std::uint32_t>(host_slots_.size());
    for (const RowBlock& block :
         std::span(problem.blocks).subspan(coupling.first, coupling.count)) {
      add(block.a, problem.rows[block.first + coupling.row].on_a);
      add(block.b, problem.rows[block.first + coupling.row].on_b);
    }
    Term& term = link.term;
    term.slots = {first_slot + first, static_cast<std::uint32_t>(host_slots_.size()) - first};
    term.low = coupling.low / span;
    term.high = coupling.high / span;
    term.compliance = coupling.compliance * span * span;
    term.penalty =
        term.high == infinity && term.low == -infinity ? locked_firmness : bounded_firmness;
  });
  rows_.upload(host_rows_);
  terms_.lasting_slots = first_slot + host_slots_.size();
  terms_.slots.resize(terms_.lasting_slots);
  terms_.slots.upload(host_slots_, first_slot);
}

void Links::read_impulses(Problem& problem, double span) {
  terms_.duals.download(host_duals_, first_row());
  std::size_t index = 0;
  for_each_row(problem, [&](const RowCoupling& coupling) {
    const double impulse = host_duals_[index++].multiplier.x * span;
    for (const RowBlock& block :
         std::span(problem.blocks).subspan(coupling.first, coupling.count)) {
      problem.rows[block.first + coupling.row].impulse = impulse;
    }
  });
}

void Links::linearise(const Nodes& nodes) {
  terms_.terms.resize(terms_.duals.size());
  cloth_.linearise(nodes, bonds_.size(), terms_);
  launch(executor_, terms_.lasting_terms - cloth_.size(),
         LineariseLinks{nodes.view(), cloth_.size(), bonds_, rows_, terms_.duals, terms_.terms,
                        terms_.slots});
}

}  // namespace stiction::lagrangian
