#include "solvers/conjugate_residual/krylov.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "exec/reduce.hpp"

namespace stiction::conjugate_residual {
namespace {

// P B has eigenvalues near 1, so a step this short means that z . B z has all but vanished.
constexpr double breakdown_step = 1e-7;

template <class Term>
double sum_of(std::size_t count, const Term& term) {
  const auto sum_chunk = [&](std::size_t begin, std::size_t end) {
    double sum = 0;
    for (std::size_t index = begin; index < end; ++index) sum += term(index);
    return sum;
  };
  return reduce_chunks(count, 0.0, sum_chunk, std::plus<>());
}

}  // namespace

double Krylov::inner(const Vector& x, const Vector& y) const {
  const Reads<Vec3> a = x.slots;
  const Reads<Vec3> b = y.slots;
  return sum_of(a.size(), [&](std::size_t i) { return dot(a[i], b[i]); }) +
         sum_of(rows_.size(), [&](std::size_t i) { return x.rows[i] * y.rows[i]; });
}

double Krylov::preconditioned_length() const { return std::sqrt(std::abs(inner(r_, z_))); }

/// A rigid body's block is inverted anyway, so its velocity is made to agree with the impulses.
void Krylov::find_residual() {
  const Writes<Vec3> r = r_.slots;
  const Writes<Vec3> v = system_.velocities;
  const Writes<Vec3> av = q_.slots;
  r_.slots.upload(system_.momenta);
  system_.add_impulses(r);
  system_.multiply(v, av);
  for_each_index(r.size(), [&](std::size_t slot) {
    const bool is_node = slot < system_.node_count();
    if (!is_node && system_.inverse_masses[slot] > 0) {
      v[slot] = system_.inverse_diagonal[slot] * r[slot];
    }
    r[slot] = is_node ? r[slot] - av[slot] : Vec3{};
  });
}

void Krylov::restart(Preconditioner preconditioner, bool second_correction, double damping) {
  second_correction_ = second_correction;
  preconditioner_ = preconditioner;
  const auto vectors = {&r_, &z_, &bz_, &p_, &bp_, &q_};
  for (Vector* vector : vectors) vector->slots.resize(system_.slot_count());
  find_residual();
  first_velocities_.assign(system_.velocities);
  first_residual_.assign(r_.slots);
  rows_.gather(system_, damping);
  for (Vector* vector : vectors) vector->rows.resize(rows_.size());
  corrections_.assign(rows_.size(), 0);
  unmet_.resize(rows_.size());
  for (std::size_t row = 0; row < rows_.size(); ++row) r_.rows[row] = rows_.residual(row);

  precondition(r_, z_);
  rho_ = multiply(z_, bz_);
  p_.slots.assign(z_.slots);
  p_.rows = z_.rows;
  bp_.slots.assign(bz_.slots);
  bp_.rows = bz_.rows;
}

double Krylov::multiply(const Vector& x, Vector& y) const {
  const double of_slots = system_.multiply(x.slots, y.slots);
  rows_.subtract_impulses(x.rows, y.slots);
  return of_slots + sum_of(rows_.size(), [&](std::size_t row) {
           const double velocity = rows_.times(row, x.slots);
           y.rows[row] = -velocity - rows_.compliance(row) * x.rows[row];
           return x.rows[row] * (y.rows[row] - velocity);
         });
}

/// The full one is the block inverse of B (equation 22), with diagonals in place of A and S.
/// Its impulses are then corrected once by what the rows still lack. With X the Schur complement
/// over S, that applies 3 - 2 X: exact for a lone contact, and a longer step where rows cancel.
double Krylov::precondition(const Vector& x, Vector& y) {
  const Reads<Vec3> in = x.slots;
  const Writes<Vec3> out = y.slots;
  const double of_slots = sum_of(in.size(), [&](std::size_t slot) {
    out[slot] = system_.inverse_diagonal[slot] * in[slot];
    return dot(in[slot], out[slot]);
  });
  const bool full = preconditioner_ == Preconditioner::full;
  const double of_rows = sum_of(rows_.size(), [&](std::size_t row) {
    const double velocity = full ? x.rows[row] + rows_.times(row, out) : x.rows[row];
    y.rows[row] = (full ? -velocity : velocity) * rows_.inverse_schur(row);
    unmet_[row] = velocity;
    return velocity * y.rows[row];
  });
  if (!full) return of_slots + of_rows;
  rows_.add_responses(y.rows, out);
  if (!second_correction_) return of_slots + of_rows;

  const double of_refinement = sum_of(rows_.size(), [&](std::size_t row) {
    const double velocity = unmet_[row];
    unmet_[row] = -2 * rows_.inverse_schur(row) *
                  (x.rows[row] + rows_.times(row, out) + rows_.compliance(row) * y.rows[row]);
    y.rows[row] += unmet_[row];
    return velocity * unmet_[row];
  });
  rows_.add_responses(unmet_, out);
  return of_slots + of_rows + of_refinement;
}

/// `product` is B times the direction, and q is P times that.
void Krylov::advance(const Vector& direction, const Vector& product, double length) {
  const auto move = [length](std::size_t count, auto y, auto r, auto z, auto p, auto bp, auto q) {
    for_each_index(count, [=](std::size_t i) {
      y[i] += p[i] * length;
      r[i] -= bp[i] * length;
      z[i] -= q[i] * length;
    });
  };
  move(system_.slot_count(), system_.velocities.view(), r_.slots.view(), z_.slots.view(),
       direction.slots.view(), product.slots.view(), q_.slots.view());
  move(rows_.size(), corrections_.data(), r_.rows.data(), z_.rows.data(), direction.rows.data(),
       product.rows.data(), q_.rows.data());
}

/// Where z . B z is zero no step along z helps, but one along P B z does (Luenberger, 1970). That
/// happens under the diagonal preconditioner when a contact closes on a converged solution.
void Krylov::step_past_breakdown() {
  precondition(bz_, p_);
  multiply(p_, bp_);
  const double curvature = precondition(bp_, q_);
  const double slope = inner(z_, bp_);
  if (std::isfinite(slope / curvature)) advance(p_, bp_, slope / curvature);
}

bool Krylov::iterate() {
  alpha_ = rho_ / precondition(bp_, q_);
  if (!std::isfinite(alpha_)) return false;
  if (std::abs(alpha_) < breakdown_step) {
    step_past_breakdown();
    return false;
  }
  advance(p_, bp_, alpha_);
  const double rho = multiply(z_, bz_);
  const double beta = rho / rho_;
  rho_ = rho;
  const auto turn = [beta](std::size_t count, auto p, auto bp, auto z, auto bz) {
    for_each_index(count, [=](std::size_t i) {
      p[i] = z[i] + p[i] * beta;
      bp[i] = bz[i] + bp[i] * beta;
    });
  };
  turn(system_.slot_count(), p_.slots.view(), bp_.slots.view(), z_.slots.view(), bz_.slots.view());
  turn(rows_.size(), p_.rows.data(), bp_.rows.data(), z_.rows.data(), bz_.rows.data());
  return true;
}

void Krylov::halve() {
  const Writes<Vec3> v = system_.velocities;
  const Writes<Vec3> r = r_.slots;
  for_each_index(v.size(), [&](std::size_t slot) {
    v[slot] = (v[slot] + first_velocities_.view()[slot]) * 0.5;
    r[slot] = (r[slot] + first_residual_.view()[slot]) * 0.5;
  });
  for (std::size_t row = 0; row < rows_.size(); ++row) {
    corrections_[row] /= 2;
    r_.rows[row] = (r_.rows[row] + rows_.residual(row)) / 2;
  }
}

LinearErrors Krylov::errors() const {
  const Reads<Vec3> r = r_.slots;
  const auto measure_slots = [&](std::size_t begin, std::size_t end) {
    LinearErrors squared;
    for (std::size_t slot = begin; slot < end; ++slot) {
      const double inverse_mass = system_.inverse_masses[slot];
      if (inverse_mass == 0) continue;
      const Vec3 change = system_.inverse_diagonal[slot] * r[slot];
      const bool is_node = slot < system_.node_count();
      // A rigid body's is the speed that has the same kinetic energy.
      const double speed = inverse_mass * dot(r[slot], is_node ? r[slot] * inverse_mass : change);
      squared.momentum = std::max(squared.momentum, speed);
      squared.stiff = std::max(squared.stiff, is_node ? norm_squared(change) : speed);
      squared.squares += norm_squared(r[slot]);
      squared.energy += dot(r[slot], change);
    }
    return squared;
  };
  LinearErrors errors = reduce_chunks(
      r.size(), LinearErrors{}, measure_slots, [](const LinearErrors& a, const LinearErrors& b) {
        return LinearErrors{std::max(a.momentum, b.momentum), std::max(a.stiff, b.stiff), 0,
                            a.squares + b.squares, a.energy + b.energy};
      });
  errors.momentum = std::sqrt(errors.momentum);
  errors.stiff = std::sqrt(errors.stiff);
  for (const double row : r_.rows) {
    errors.rows = std::max(errors.rows, std::abs(row));
    errors.squares += row * row * system_.time_step * system_.time_step;
  }
  return errors;
}

}  // namespace stiction::conjugate_residual
