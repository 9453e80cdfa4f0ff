#include "solvers/conjugate_residual/switching.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "dynamics/residual.hpp"
#include "exec/reduce.hpp"

namespace stiction::conjugate_residual {
namespace {

Vec3 corrected_impulse(const FrictionContact& contact, std::span<const double> corrections) {
  Vec3 impulse = contact.impulse;
  for (std::uint32_t row = 0; row < contact.row_count; ++row) {
    impulse += contact.direction(row) * corrections[contact.first_row + row];
  }
  return impulse;
}

double corrected_impulse(const BoundedRow& row, std::span<const double> corrections) {
  return row.active ? row.impulse + corrections[row.row] : row.impulse;
}

Violation combined(const Violation& a, const Violation& b) {
  return {worse(a.inertial, b.inertial), worse(a.stiff, b.stiff), a.energy + b.energy};
}

/// Sets friction against `drift`, which is the tangential impulse that would stop the slip.
void slip_along(const Vec3& drift, double pressing, double bound, FrictionContact& contact) {
  const double size = norm(drift);
  contact.mode = Mode::slip;
  contact.impulse = contact.normal * pressing;
  contact.across_compliance = infinity;
  if (!(bound > 0 && size > 0)) return;
  contact.impulse += drift * (bound / size);
  contact.across = normalized(cross(contact.normal, drift));
  contact.across_compliance = contact.stiff_mobility * std::max(0.0, size / bound - 1);
}

void stick(FrictionContact& contact) {
  contact.mode = Mode::stick;
  contact.across = perpendicular(contact.normal);
  contact.last_change = 0;
}

void switch_contact(const Vec3& velocity, double threshold, double share,
                    FrictionContact& contact) {
  const double parting = dot(velocity, contact.normal);
  const Vec3 sliding = tangential(velocity, contact.normal);
  if (contact.mode == Mode::open) {
    if (parting >= -threshold || !(contact.stiff_mobility > 0)) return;
    slip_along({}, 0, 0, contact);
    if (norm(sliding) < -parting * contact.friction) stick(contact);
    return;
  }
  const double pressing = dot(contact.impulse, contact.normal);
  if (!(contact.stiff_mobility > 0) ||
      (pressing <= 0 && pressing * contact.stiff_mobility <= parting)) {
    contact.mode = Mode::open;
    contact.impulse = {};
    contact.last_change = 0;
    return;
  }
  const double limit = contact.friction * std::max(pressing, 0.0);
  const Vec3 friction = tangential(contact.impulse, contact.normal);
  const Vec3 drift = friction - sliding / contact.stiff_mobility;
  // A slip that friction itself has turned round should have stopped. A faster one had other
  // causes.
  const bool reversed =
      dot(drift, friction) < 0 && norm(sliding) < 4 * contact.mobility * norm(friction);
  if (limit > 0 && (norm(drift) <= limit || reversed)) {
    stick(contact);
    return;
  }
  // Friction changes the normal impulse that bounds it. Where that swings, it is averaged.
  double change = limit - norm(friction);
  if (contact.mode == Mode::slip && limit > 0) {
    change *= change * contact.last_change < 0 ? share / 2 : share;
  }
  contact.last_change = change;
  slip_along(drift, pressing, limit > 0 ? norm(friction) + change : 0, contact);
}

void switch_row(double velocity, double threshold, BoundedRow& row) {
  if (!(row.low < row.high && row.stiff_mobility > 0)) {
    row.active = false;
  } else if (row.impulse > row.low && row.impulse < row.high) {
    row.active = true;
  } else {
    const double inward = row.impulse <= row.low ? -velocity : velocity;
    const double excess = std::max(row.low - row.impulse, row.impulse - row.high);
    row.active = inward > (row.active ? excess * row.stiff_mobility : threshold);
  }
  if (!row.active) row.impulse = std::clamp(row.impulse, row.low, row.high);
}

}  // namespace

Violation measure_violation(const System& system, std::span<const double> corrections) {
  const auto of_contacts = [&](std::size_t begin, std::size_t end) {
    Violation worst;
    for (const FrictionContact& contact : std::span(system.contacts).subspan(begin, end - begin)) {
      if (!(contact.stiff_mobility > 0)) continue;
      const Vec3 velocity = contact.velocity(system.velocities);
      if (contact.mode == Mode::open && dot(velocity, contact.normal) >= 0) continue;
      const Vec3 impulse = corrected_impulse(contact, corrections);
      const auto error = [&](double mobility) {
        return coulomb_error(impulse, velocity, contact.normal, contact.friction, mobility);
      };
      const double stiff = error(contact.stiff_mobility);
      worst =
          combined(worst, {error(contact.mobility), stiff, stiff * stiff / contact.stiff_mobility});
    }
    return worst;
  };
  Violation worst = reduce_chunks(system.contacts.size(), Violation{}, of_contacts, combined);
  for (const BoundedRow& row : system.rows) {
    if (!(row.stiff_mobility > 0)) continue;
    const double impulse = corrected_impulse(row, corrections);
    const double velocity = system.velocity_of(row, impulse);
    const auto error = [&](double mobility) {
      return std::abs(
          std::clamp(velocity, (impulse - row.high) * mobility, (impulse - row.low) * mobility));
    };
    const double stiff = error(row.stiff_mobility);
    worst = combined(worst, {error(row.mobility), stiff, stiff * stiff / row.stiff_mobility});
  }
  return worst;
}

void apply_corrections(std::span<const double> corrections, System& system) {
  for_each_index(system.contacts.size(), [&](std::size_t index) {
    system.contacts[index].impulse = corrected_impulse(system.contacts[index], corrections);
  });
  for (BoundedRow& row : system.rows) row.impulse = corrected_impulse(row, corrections);
}

int switch_modes(double threshold, double share, System& system) {
  const auto of_contacts = [&](std::size_t begin, std::size_t end) {
    int changes = 0;
    for (FrictionContact& contact : std::span(system.contacts).subspan(begin, end - begin)) {
      const Mode before = contact.mode;
      switch_contact(contact.velocity(system.velocities), threshold, share, contact);
      changes += contact.mode != before ? 1 : 0;
    }
    return changes;
  };
  int changes = reduce_chunks(system.contacts.size(), 0, of_contacts, std::plus<>());
  for (BoundedRow& row : system.rows) {
    const bool before = row.active;
    switch_row(system.velocity_of(row, row.impulse), threshold, row);
    changes += row.active != before ? 1 : 0;
  }
  return changes;
}

}  // namespace stiction::conjugate_residual
