#include "solvers/quasi_newton/untangle.hpp"

#include <algorithm>

#include "math/svd.hpp"

namespace stiction::quasi_newton {
namespace {

/// Judged from a sample, so that a sound body pays next to nothing.
bool is_tangled(const SoftBody& body, const std::vector<Vec3>& x) {
  const std::size_t stride = std::max<std::size_t>(1, body.tetrahedra.size() / 64);
  std::size_t sampled = 0;
  std::size_t inverted = 0;
  for (std::size_t index = 0; index < body.tetrahedra.size(); index += stride, ++sampled) {
    const auto [a, b, c, d] = body.tetrahedra[index];
    if (dot(cross(x[b] - x[a], x[c] - x[a]), x[d] - x[a]) <= 0) ++inverted;
  }
  return 10 * inverted > sampled;
}

/// The rigid placement of the rest shape with the least inertia term: Kabsch's fit, by mass.
std::vector<Vec3> fitted_rest_shape(const SoftBody& body, const Objective& objective) {
  Vec3 rest_center;
  Vec3 center;
  for (std::size_t vertex = 0; vertex < body.rest.size(); ++vertex) {
    rest_center += body.rest[vertex] * (body.masses[vertex] / objective.total_mass);
    center += objective.target[vertex] * (body.masses[vertex] / objective.total_mass);
  }
  Mat3 spread;
  for (std::size_t vertex = 0; vertex < body.rest.size(); ++vertex) {
    spread += outer(objective.target[vertex] - center, body.rest[vertex] - rest_center) *
              body.masses[vertex];
  }
  const double size = std::max({norm(spread.x), norm(spread.y), norm(spread.z), 1e-300});
  const Svd<double> svd = decompose<double>(
      {spread.column(0) / size, spread.column(1) / size, spread.column(2) / size});
  const Mat3 turn = outer(svd.u.x, svd.v.x) + outer(svd.u.y, svd.v.y) + outer(svd.u.z, svd.v.z);
  std::vector<Vec3> fitted = objective.target;
  for (std::size_t vertex = 0; vertex < fitted.size(); ++vertex) {
    if (objective.held[vertex] == 0)
      fitted[vertex] = center + turn * (body.rest[vertex] - rest_center);
  }
  return fitted;
}

double energy_without_contact(Objective& objective, const std::vector<Vec3>& x) {
  std::vector<Vec3> gradient(x.size());
  double inertia = 0;
  for (std::size_t vertex = 0; vertex < x.size(); ++vertex) {
    inertia += objective.masses[vertex] * norm_squared(x[vertex] - objective.target[vertex]);
  }
  return inertia / (2 * objective.span * objective.span) + objective.elastic.evaluate(x, gradient);
}

}  // namespace

void untangle_guess(const SoftBody& body, Objective& objective, std::vector<Vec3>& x) {
  if (!is_tangled(body, x)) return;
  const std::vector<Vec3> fitted = fitted_rest_shape(body, objective);
  if (energy_without_contact(objective, fitted) < energy_without_contact(objective, x)) x = fitted;
}

}  // namespace stiction::quasi_newton
