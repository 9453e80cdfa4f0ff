#include "solvers/coulomb_newton/mechanism.hpp"

#include <algorithm>

#include "dynamics/couplings.hpp"

namespace stiction::newton {
namespace {

// Of a row's mobility between free bodies. Joints can leave a row with none.
constexpr double least_mobility = 1e-6;

bool same_line(const BodyDelassus::Jacobian& a, const BodyDelassus::Jacobian& b) {
  for (std::size_t axis = 0; axis < linalg::block_size; ++axis) {
    if (a.a[axis] != b.a[axis] || a.b[axis] != b.b[axis]) return false;
  }
  return true;
}

}  // namespace

bool Mechanism::plan(const Problem& problem, const Island& island, const IslandRows& rows) {
  tree_.plan(rows.delassus);
  auto lines = static_cast<double>(island.couplings.size());
  for (const std::uint32_t pair : island.pairs) lines += 3.0 * problem.pairs[pair].count;
  double all_rows = lines;
  std::size_t link = island.pairs.size();
  for (const std::uint32_t index : island.blocks) {
    if (is_coupled(problem, index)) break;
    const RowBlock& block = problem.blocks[index];
    all_rows += block.count;
    lines += (tree_.holds(link++) ? 0 : block.locked) + (block.count > block.locked ? 1 : 0);
  }
  // Operations for one factorisation of each kind. The bodies take about twice as many of theirs.
  const double freedoms = tree_.freedoms();
  const double width = freedoms > 2 * lines ? lines : freedoms;
  const double reduced = width * width * (lines + 0.7 * width) + 100 * lines * tree_.depth() +
                         (width < freedoms ? 2 * lines * lines * freedoms : 0);
  return reduced <= 2 * (600 * all_rows + 2000.0 * rows.delassus.bodies);
}

void Mechanism::pick_laws(const IslandRows& rows) {
  const BodyDelassus& bodies = rows.delassus;
  laws_.clear();
  sources_.clear();
  impulses_.clear();
  delassus_.line_of_row.clear();
  delassus_.line_count = 0;
  const auto keep = [&](const Law& law, bool shares_line) {
    laws_.push_back(law);
    laws_.back().first = static_cast<std::uint32_t>(sources_.size());
    for (std::uint32_t row = law.first; row < law.first + law.size(); ++row) {
      sources_.push_back(row);
      impulses_.push_back(rows.impulses[row]);
      delassus_.line_of_row.push_back(shares_line ? delassus_.line_count - 1
                                                  : delassus_.line_count++);
    }
  };
  std::uint32_t index = 0;
  for (std::size_t link = 0; link < bodies.links.size(); ++link) {
    if (tree_.holds(link)) index += bodies.links[link].locked;
    for (const std::uint32_t first = index; index < bodies.links[link].end_law; ++index) {
      const Law& law = rows.laws[index];
      keep(law, index > first && law.size() == 1 &&
                    same_line(bodies.rows[law.first], bodies.rows[law.first - 1]));
    }
  }
  for (; index < rows.laws.size(); ++index) keep(rows.laws[index], false);
}

/// Also the rows' velocities when the forest alone pushes.
void Mechanism::fill_lines(const IslandRows& rows) {
  const BodyDelassus& bodies = rows.delassus;
  pushes_.assign(bodies.bodies, {});
  motion_.resize(bodies.bodies);
  tree_.move(pushes_, motion_);
  delassus_.lines.reset(delassus_.line_count, tree_.freedoms());
  free_.resize(sources_.size());

  std::size_t link = 0;
  double speed = 0;
  for (std::size_t row = 0; row < sources_.size(); ++row) {
    const std::uint32_t source = sources_[row];
    const std::uint32_t line = delassus_.line_of_row[row];
    if (row == 0 || line != delassus_.line_of_row[row - 1]) {
      double* const entries = delassus_.lines[line];
      speed = 0;
      while (link < bodies.links.size() && bodies.links[link].end_row <= source) ++link;
      bodies.for_each_side(link, source, [&](std::uint32_t body, const Vec6& side) {
        tree_.project(body, side, entries);
        speed += dot(side, motion_[body]);
      });
    }
    free_[row] = rows.free[source] + speed;
  }
  find_redundant();
  // A penalty must match what a motor drives, which is the whole arm and not its first link.
  for (Law& law : laws_) {
    if (law.size() > 1) continue;
    const double* const entries = delassus_.lines[delassus_.line_of_row[law.first]];
    law.mobility =
        std::max(linalg::row_dot(entries, entries, delassus_.lines.width()) + law.compliance,
                 least_mobility * law.mobility);
  }
  delassus_.compress();
}

/// Gives the island the impulses of the rows that were kept, and finds those of the forest.
void Mechanism::restore_tree(IslandRows& rows) {
  std::fill(rows.impulses.begin(), rows.impulses.end(), 0.0);
  for (std::size_t row = 0; row < sources_.size(); ++row)
    rows.impulses[sources_[row]] = impulses_[row];
  rows.delassus.push(rows.impulses, pushes_);
  tree_.move(pushes_, motion_);
  for (std::size_t body = 0; body < motion_.size(); ++body) motion_[body] -= pushes_[body];
  tree_.react(rows.delassus, motion_, rows.impulses);
}

int Mechanism::solve(IslandRows& rows, const SearchLimits& limits, RowSolver& solver) {
  redundant_.clear();
  if (!tree_.factorise(rows.delassus, rows.free)) return 1;
  pick_laws(rows);
  fill_lines(rows);
  int factorisations = 0;
  const auto solve_rest = [&] {
    if (!laws_.empty())
      factorisations += solver.solve({laws_, &delassus_, free_}, limits, impulses_).factorisations;
    restore_tree(rows);
  };
  solve_rest();
  if (std::count(implied_.begin(), implied_.end(), 1) > 0) {
    if (relieve_stress(rows)) solve_rest();
    velocities_.resize(impulses_.size());
    delassus_.multiply(impulses_, velocities_);
    for (std::size_t index = 0; index < exact_.size(); ++index) {
      const std::uint32_t row = laws_[exact_[index]].first;
      if (implied_[index] != 0)
        redundant_.push_back({sources_[row], velocities_[row] + free_[row]});
    }
  }
  return std::max(factorisations, 1);
}

}  // namespace stiction::newton
