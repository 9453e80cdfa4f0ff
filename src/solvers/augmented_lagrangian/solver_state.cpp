// What passes between the solver's own memory and a state.
#include <algorithm>

#include "dynamics/deformable/contact_log.hpp"
#include "dynamics/deformable/soft_motion.hpp"
#include "model/animation.hpp"
#include "solvers/augmented_lagrangian/solver.hpp"

namespace stiction::lagrangian {
namespace {

/// A FeatureContact's mode is its doublings, plus this times its idle updates.
constexpr std::uint32_t idle_unit = 256;

}  // namespace

void Solver::load(const StateData& state) {
  if (surface_.follow(state) || nodes_.start.empty()) {
    collider_.set_surface(surface_.features());
    nodes_.set_surface(surface_.features(), surface_.local_points());
    links_.set_bonds(model_, state, nodes_);
  }
  nodes_.positions.upload(state.vertex_positions);
  nodes_.velocities.upload(state.vertex_velocities);

  std::vector<std::pair<std::uint64_t, const FeatureContact*>> contacts;
  for (const FeatureContact& contact : state.feature_contacts) {
    if (const auto pair = surface_.pair_of(contact)) contacts.emplace_back(pair->key, &contact);
  }
  std::sort(contacts.begin(), contacts.end());
  std::vector<Dual> duals(links_.first_row());
  for (std::size_t bond = 0; bond < std::min(duals.size(), state.bond_forces.size()); ++bond) {
    duals[bond].multiplier = state.bond_forces[bond];
  }
  terms_.lasting_terms = duals.size();
  std::vector<ActivePair> pairs;
  for (const auto& [key, contact] : contacts) {
    pairs.push_back({{key}});
    duals.push_back({.multiplier = contact->force,
                     .doublings = contact->mode % idle_unit,
                     .idle = contact->mode / idle_unit});
    if (active_.terms_per_pair() > 1) duals.push_back({contact->torque});
  }
  active_.pairs.upload(pairs);
  terms_.duals.upload(duals);
}

void Solver::store(StateData& state) {
  nodes_.positions.download(state.vertex_positions);
  nodes_.velocities.download(state.vertex_velocities);
  for (const SoftBody& body : model_.soft_bodies) summarise_motion(body, state);
  terms_.duals.download(host_duals_);
  state.contact_forces.assign(state.body_count(), {});
  pin_forces_.assign(state.body_count(), {});
  store_contacts(state);
  store_pin_forces(state);
}

void Solver::store_contacts(StateData& state) {
  active_.pairs.download(host_pairs_);
  state.contacts.clear();
  state.feature_contacts.clear();
  for (std::size_t index = 0; index < host_pairs_.size(); ++index) {
    const ActivePair& pair = host_pairs_[index];
    const std::size_t term = terms_.lasting_terms + index * active_.terms_per_pair();
    FeatureContact& contact = state.feature_contacts.emplace_back(surface_.lasting(pair.pair));
    contact.mode = host_duals_[term].doublings + idle_unit * host_duals_[term].idle;
    contact.force = host_duals_[term].multiplier;
    if (active_.terms_per_pair() > 1) contact.torque = host_duals_[term + 1].multiplier;
    const std::uint32_t a = *state.index_of(contact.a);
    const std::uint32_t b = *state.index_of(contact.b);
    log_contact({a, b, pair.point, pair.normal, contact.force}, model_.time_step, state);
    // A push on a pinned vertex goes straight to the pin.
    pin_forces_[a] -= contact.force * pair.held_a;
    pin_forces_[b] += contact.force * pair.held_b;
  }
  sort_contacts(state);
}

void Solver::store_pin_forces(StateData& state) {
  reactions_.download(host_reactions_);
  const std::span cloth_duals =
      std::span(host_duals_).subspan(links_.bonds().size(), links_.cloth().size());
  links_.cloth().relieve(cloth_duals, host_reactions_);
  state.bond_forces.clear();
  state.pin_forces.clear();
  std::size_t pin_index = 0;
  for (const SoftBody& body : model_.soft_bodies) {
    Vec3 total = pin_forces_[*state.index_of(body.id)];
    for (const PinModel& pin : body.pins) {
      const bool bonded = nodes_.is_bonded(pin_index++);
      Vec3 force;
      for (const std::uint32_t vertex : pin.vertices) {
        force +=
            bonded
                ? state.bond_forces.emplace_back(host_duals_[state.bond_forces.size()].multiplier)
                : body.own(host_reactions_)[vertex];
      }
      total += force;
      if (const auto other = pin.body ? state.index_of(*pin.body) : std::nullopt) {
        state.contact_forces[*other] -= force;
      }
    }
    state.pin_forces.push_back(body.animation ? Vec3{} : total);
  }
  for (const Dual& dual : cloth_duals) state.bond_forces.push_back(dual.multiplier);
}

std::vector<std::array<std::uint32_t, 2>> Solver::pressed_cloth(const StateData& state) {
  active_.pairs.download(host_pairs_);
  std::vector<std::array<std::uint32_t, 2>> found;
  for (const ActivePair& pair : host_pairs_) {
    const FeatureContact ids = surface_.lasting(pair.pair);
    std::array bodies{*state.index_of(ids.a), *state.index_of(ids.b)};
    const auto kind = [&](int side) -> const BodyKind& {
      return model_.kinds[state.tags[bodies[side]].kind];
    };
    if (is_free_cloth(kind(0))) std::swap(bodies[0], bodies[1]);
    if ((kind(0).animated || kind(0).type == BodyType::kinematic) && is_free_cloth(kind(1)))
      found.push_back(bodies);
  }
  std::sort(found.begin(), found.end());
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

void Solver::remember() {
  remembered_.positions.assign(nodes_.positions);
  remembered_.velocities.assign(nodes_.velocities);
  remembered_.pairs.assign(active_.pairs);
  remembered_.duals.assign(terms_.duals);
  remembered_.reactions.assign(reactions_);
  remembered_.lasting_terms = terms_.lasting_terms;
}

void Solver::recall() {
  nodes_.positions.assign(remembered_.positions);
  nodes_.velocities.assign(remembered_.velocities);
  active_.pairs.assign(remembered_.pairs);
  terms_.duals.assign(remembered_.duals);
  reactions_.assign(remembered_.reactions);
  terms_.lasting_terms = remembered_.lasting_terms;
}

}  // namespace stiction::lagrangian
