#include "simulation/effort.hpp"

#include <algorithm>
#include <cmath>

namespace stiction {
namespace {

constexpr std::size_t large_links = 1000;
// Sweeps pass an impulse through a light body to a heavy one in about as many sweeps as this.
constexpr double stubborn_mass_ratio = 300;
// Bodies that lie face to face touch at this many points.
constexpr double face_points = 3;
constexpr double roughness = 1e-3;  // The gap, over a body's size, at which a point still counts.

bool touches(const Contact& contact) {
  return contact.impulse != Vec3{} ||
         contact.gap < roughness * std::min(norm(contact.arm_a), norm(contact.arm_b));
}

bool meets_at_points(const Problem& problem, const Island& island) {
  double points = 0;
  double pairs = 0;
  for (const std::uint32_t pair : island.pairs) {
    const double before = points;
    for (const Contact& contact : problem.contacts_of(problem.pairs[pair])) {
      if (touches(contact)) ++points;
    }
    if (points > before) ++pairs;
  }
  return points < face_points * pairs || (pairs == 0 && island.blocks.empty());
}

}  // namespace

bool is_heap(const Problem& problem, const Island& island) {
  if (!island.blocks.empty() || !meets_at_points(problem, island)) return false;
  const auto [heaviest, lightest] = std::minmax_element(
      island.bodies.begin(), island.bodies.end(), [&](std::uint32_t a, std::uint32_t b) {
        return problem.bodies[a].inverse_mass < problem.bodies[b].inverse_mass;
      });
  return problem.bodies[*lightest].inverse_mass <
         stubborn_mass_ratio * problem.bodies[*heaviest].inverse_mass;
}

bool is_bulk(const Problem& problem, const Island& island, double calm_speed) {
  const std::size_t links = link_count(island);
  if (links < least_bulk_links || links > most_structure_links) return links > most_structure_links;
  if (island.pairs.size() <= large_links) return is_heap(problem, island);
  return meets_at_points(problem, island) ||
         std::any_of(island.bodies.begin(), island.bodies.end(), [&](std::uint32_t body) {
           return norm_squared(problem.bodies[body].free.linear) > calm_speed * calm_speed;
         });
}

double typical_speed(const Problem& problem, const Island& island) {
  double sum = 0;
  for (const std::uint32_t body : island.bodies)
    sum += norm_squared(problem.bodies[body].free.linear);
  return std::sqrt(sum / static_cast<double>(island.bodies.size()));
}

double least_size(const Problem& problem, const Island& island) {
  double squared = infinity;
  for (const std::uint32_t index : island.bodies) {
    const ProblemBody& body = problem.bodies[index];
    const Sym3& turning = body.inverse_inertia;
    squared = std::min(squared, 7.5 * body.inverse_mass / (turning.xx + turning.yy + turning.zz));
  }
  return std::sqrt(squared);
}

Effort effort_for(std::size_t links, bool bulk, double share, const SolverSettings& settings) {
  // A small island may take as long as one of a thousand links. The single step size of `cone`
  // is under half of what a sphere's normal row can take, so it gets twice the sweeps.
  const double least = settings.method == Method::cone ? 200 : 100;
  const double sweeps = std::clamp(1e5 / static_cast<double>(links), least, 2000.0);
  return {
      settings.tolerance.value_or(bulk ? 1e-3 : 1e-6),
      settings.max_iterations.value_or(static_cast<int>(std::ceil(sweeps * (bulk ? share : 1))))};
}

}  // namespace stiction
