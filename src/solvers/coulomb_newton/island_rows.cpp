#include "solvers/coulomb_newton/island_rows.hpp"

#include <algorithm>
#include <cmath>

#include "dynamics/couplings.hpp"
#include "dynamics/friction_frame.hpp"
#include "dynamics/residual.hpp"

namespace stiction::newton {
namespace {

using Link = BodyDelassus::Link;

// Cholesky's factor, with zero columns for the axes about which a body cannot turn.
Mat3 lower_root(const Sym3& a) {
  const auto root = [](double square) { return std::sqrt(std::max(square, 0.0)); };
  const auto over = [](double x, double pivot) { return pivot > 0 ? x / pivot : 0; };
  const double xx = root(a.xx);
  const double yx = over(a.xy, xx);
  const double zx = over(a.xz, xx);
  const double yy = root(a.yy - yx * yx);
  const double zy = over(a.yz - yx * zx, yy);
  return {{xx, 0, 0}, {yx, yy, 0}, {zx, zy, root(a.zz - zx * zx - zy * zy)}};
}

double trace(const Sym3& a) { return a.xx + a.yy + a.zz; }

/// Of a Row or a RowCoupling. If no impulse moves it, it keeps the one that it has.
template <class Bounded>
Law bounded_law(std::size_t row, const Bounded& given, double mobility, double impulse) {
  const auto first = static_cast<std::uint32_t>(row);
  if (mobility <= 0) return {first, 1, {}, impulse, impulse, given.compliance};
  return {first, mobility, {}, given.low, given.high, given.compliance};
}

}  // namespace

void IslandRows::gather_pattern(const Problem& problem, const Island& island) {
  if (nodes_.size() < problem.bodies.size()) nodes_.resize(problem.bodies.size());
  delassus.bodies = 0;
  for (const std::uint32_t body : island.bodies) nodes_[body] = delassus.bodies++;
  const auto node = [&](std::uint32_t body) {
    return problem.bodies[body].moves() ? nodes_[body] : Link::immovable;
  };
  delassus.links.clear();
  for (const std::uint32_t pair : island.pairs) {
    delassus.links.push_back({node(problem.pairs[pair].a), node(problem.pairs[pair].b)});
  }
  for (const std::uint32_t block : island.blocks) {
    if (is_coupled(problem, block)) break;
    const RowBlock& joint = problem.blocks[block];
    delassus.links.push_back({node(joint.a), node(joint.b), 0, 0, joint.locked});
  }
  delassus.shares.clear();
  delassus.share_starts.assign(1, 0);
  for (const std::uint32_t coupling : island.couplings) {
    for (const RowBlock& term : blocks_of(problem, problem.couplings[coupling])) {
      for (const std::uint32_t body : {node(term.a), node(term.b)}) {
        if (body != Link::immovable &&
            std::none_of(delassus.shares.begin() + delassus.share_starts.back(),
                         delassus.shares.end(),
                         [&](const BodyDelassus::Share& share) { return share.body == body; })) {
          delassus.shares.push_back({body});
        }
      }
    }
    delassus.share_starts.push_back(static_cast<std::uint32_t>(delassus.shares.size()));
  }
}

IslandRows::Ends IslandRows::ends(const Problem& problem, std::uint32_t a, std::uint32_t b,
                                  const Link& link) const {
  const auto root = [&](std::uint32_t node) {
    return node == Link::immovable ? MassRoot{} : roots_[node];
  };
  return {problem.bodies[a], problem.bodies[b], root(link.a), root(link.b)};
}

STICTION_INLINE void IslandRows::add_row(const Ends& ends, const Twist& on_a, const Twist& on_b,
                                         double bias, double impulse) {
  delassus.rows.push_back(
      {{on_a.linear * ends.root_a.linear, ends.root_a.angular.transposed_times(on_a.angular)},
       {on_b.linear * ends.root_b.linear, ends.root_b.angular.transposed_times(on_b.angular)}});
  free.push_back(dot(on_a, ends.a.free) + dot(on_b, ends.b.free) + bias);
  impulses.push_back(impulse);
}

void IslandRows::add_contact(const Problem& problem, const ContactPair& pair, std::uint32_t index,
                             const Ends& ends) {
  const Contact& contact = problem.contacts[index];
  const ContactLaw& materials = problem.laws[pair.law];
  const Twist start{contact.impulse, problem.torques.empty() ? Vec3{} : problem.torques[index]};
  // A row acts by `scale` times a unit force or torque.
  const auto add = [&](const Twist& unit, double scale, double bias) {
    const Twist action = unit * scale;
    actions_.push_back(action);
    add_row(ends, {action.linear, cross(contact.arm_a, action.linear) + action.angular},
            {-action.linear, cross(action.linear, contact.arm_b) - action.angular}, bias,
            scale > 0 ? dot(start, unit) / scale : 0);
  };
  Law law{static_cast<std::uint32_t>(free.size()),
          mobility(ends.a, contact.arm_a) + mobility(ends.b, contact.arm_b)};
  add({contact.normal, {}}, 1, contact.bias);

  const FrictionFrame frame = friction_frame(problem, pair, contact.normal);
  const Vec3 other = cross(contact.normal, frame.axis);
  // At this length a torque's row is as mobile as a force's.
  const double length =
      materials.resists_turning()
          ? std::sqrt(3 * law.mobility /
                      (trace(ends.a.inverse_inertia) + trace(ends.b.inverse_inertia)))
          : 1;
  const double widest = std::max({frame.along, frame.across, materials.spinning / length});
  if (widest > 0) {
    law.balls[0] = {materials.spinning > 0 ? 3U : 2U, widest};
    add({frame.axis, {}}, frame.along / widest, 0);
    add({other, {}}, frame.across / widest, 0);
    if (materials.spinning > 0) add({{}, contact.normal}, materials.spinning / widest, 0);
  }
  if (materials.rolling > 0) {
    law.balls[1] = {2, materials.rolling / length};
    add({{}, frame.axis}, length, 0);
    add({{}, other}, length, 0);
  }
  laws.push_back(law);
}

void IslandRows::add_joint_row(const Row& row, const Ends& ends) {
  add_row(ends, row.on_a, row.on_b, row.bias, row.impulse);
  const BodyDelassus::Jacobian& added = delassus.rows.back();
  laws.push_back(bounded_law(free.size() - 1, row,
                             dot(added.a, added.a) + dot(added.b, added.b) + row.compliance,
                             row.impulse));
}

void IslandRows::add_coupling(const Problem& problem, const RowCoupling& coupling,
                              std::size_t wide_row) {
  const auto add = [&](std::uint32_t body, const Twist& side) {
    if (!problem.bodies[body].moves()) return;
    BodyDelassus::Share* share = &delassus.shares[delassus.share_starts[wide_row]];
    while (share->body != nodes_[body]) ++share;
    const MassRoot& root = roots_[share->body];
    share->entries += {side.linear * root.linear, root.angular.transposed_times(side.angular)};
  };
  for (const RowBlock& term : blocks_of(problem, coupling)) {
    add(term.a, problem.rows[term.first + coupling.row].on_a);
    add(term.b, problem.rows[term.first + coupling.row].on_b);
  }
  double mobility = coupling.compliance;
  for (const BodyDelassus::Share& share : delassus.shares_of(wide_row))
    mobility += dot(share.entries, share.entries);
  impulses.push_back(impulse_of(problem, coupling));
  laws.push_back(bounded_law(free.size(), coupling, mobility, impulses.back()));
  free.push_back(coupled_speed(problem, coupling,
                               [&](std::uint32_t body) { return problem.bodies[body].free; }));
}

void IslandRows::gather(const Problem& problem, const Island& island) {
  gather_pattern(problem, island);
  roots_.clear();
  for (const std::uint32_t index : island.bodies) {
    const ProblemBody& body = problem.bodies[index];
    roots_.push_back({std::sqrt(body.inverse_mass), lower_root(body.inverse_inertia)});
  }
  delassus.rows.clear();
  laws.clear();
  free.clear();
  impulses.clear();
  actions_.clear();
  auto link = delassus.links.begin();
  const auto end_link = [&] {
    link->end_law = static_cast<std::uint32_t>(laws.size());
    link->end_row = static_cast<std::uint32_t>(free.size());
    ++link;
  };
  for (const std::uint32_t index : island.pairs) {
    const ContactPair& pair = problem.pairs[index];
    const Ends bodies = ends(problem, pair.a, pair.b, *link);
    for (std::uint32_t i = 0; i < pair.count; ++i)
      add_contact(problem, pair, pair.first + i, bodies);
    end_link();
  }
  for (const std::uint32_t index : island.blocks) {
    if (is_coupled(problem, index)) break;
    const RowBlock& block = problem.blocks[index];
    const Ends bodies = ends(problem, block.a, block.b, *link);
    for (const Row& row : problem.rows_of(block)) add_joint_row(row, bodies);
    end_link();
  }
  for (std::size_t wide_row = 0; wide_row < island.couplings.size(); ++wide_row)
    add_coupling(problem, problem.couplings[island.couplings[wide_row]], wide_row);
}

void IslandRows::scatter(Problem& problem, const Island& island) const {
  auto law = laws.begin();
  std::uint32_t row = 0;
  for (const std::uint32_t index : island.pairs) {
    const ContactPair& pair = problem.pairs[index];
    for (std::uint32_t contact = pair.first; contact < pair.first + pair.count; ++contact, ++law) {
      Twist sum;
      for (; row < law->first + law->size(); ++row) sum += actions_[row] * impulses[row];
      problem.contacts[contact].impulse = sum.linear;
      if (!problem.torques.empty()) problem.torques[contact] = sum.angular;
    }
  }
  for (const std::uint32_t index : island.blocks) {
    if (is_coupled(problem, index)) break;
    for (Row& joint_row : problem.rows_of(problem.blocks[index])) {
      joint_row.impulse = impulses[row++];
    }
  }
  for (const std::uint32_t index : island.couplings)
    set_impulse(problem, problem.couplings[index], impulses[row++]);
}

double& IslandRows::bias_of(Problem& problem, const Island& island, std::uint32_t row) const {
  if (row >= delassus.rows.size())
    return problem.couplings[island.couplings[row - delassus.rows.size()]].bias;
  const auto link = static_cast<std::size_t>(
      std::partition_point(delassus.links.begin(), delassus.links.end(),
                           [&](const Link& other) { return other.end_row <= row; }) -
      delassus.links.begin());
  const RowBlock& block = problem.blocks[island.blocks[link - island.pairs.size()]];
  return problem.rows[block.first + row - delassus.first_row(link)].bias;
}

}  // namespace stiction::newton
