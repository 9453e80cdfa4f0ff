#include "solvers/conjugate_residual/recovery.hpp"

#include <algorithm>

#include "dynamics/projections.hpp"

namespace stiction::conjugate_residual {

void CycleWatch::note(double merit, double growth, int switched) {
  constexpr int patience = 4;
  if (growth > 2) {
    damping_ *= 3;
    restarts_to_calm_ = 3;
  } else if (--restarts_to_calm_ <= 0 && switched == 0) {
    damping_ /= 2;
  }
  if (merit < 0.8 * record_) {
    record_ = merit;
    idle_restarts_ = 0;
  } else if (++idle_restarts_ == patience) {
    record_ = infinity;
    damping_ = ++cycles_ % cycles_in_a_try == 0 ? first_damping : 2 * damping_;
  }
  damping_ = std::clamp(damping_, 1e-6, 1.0);
}

void settle_for_present_gaps(System& system) {
  for (FrictionContact& contact : system.contacts) {
    const double parting = dot(contact.velocity(system.velocities), contact.normal);
    if (parting > 0 && dot(contact.impulse, contact.normal) <= 0) continue;
    const double shift = std::clamp(contact.shift - parting, -contact.leeway, contact.leeway);
    contact.bias += contact.normal * (shift - contact.shift);
    contact.shift = shift;
  }
}

void relax(System& system) {
  const Writes<Vec3> slots = system.velocities;
  const auto respond = [&](const Entry& entry) {
    slots[entry.slot] += system.inverse_diagonal[entry.slot] * entry.jacobian;
  };
  for (BoundedRow& row : system.rows) {
    if (!(row.stiff_mobility > 0)) continue;
    const double impulse = std::clamp(
        row.impulse - system.velocity_of(row, row.impulse) / row.stiff_mobility, row.low, row.high);
    for (const Entry& entry : system.entries_of(row)) {
      respond({entry.slot, entry.jacobian * (impulse - row.impulse)});
    }
    row.impulse = impulse;
  }
  for (FrictionContact& contact : system.contacts) {
    if (!(contact.stiff_mobility > 0)) continue;
    const Vec3 velocity = contact.velocity(slots);
    const double pressing =
        std::max(0.0, dot(contact.impulse - velocity / contact.stiff_mobility, contact.normal));
    if (pressing == 0 && contact.mode == Mode::open) continue;
    const Vec3 drift =
        tangential(contact.impulse - velocity / contact.tangent_mobility, contact.normal);
    const Vec3 impulse =
        contact.normal * pressing + project_on_ball(drift, contact.friction * pressing);
    contact.stencil.for_each_entry(impulse - contact.impulse, respond);
    contact.impulse = impulse;
    contact.mode = pressing == 0                               ? Mode::open
                   : norm(drift) < contact.friction * pressing ? Mode::stick
                                                               : Mode::slip;
  }
}

}  // namespace stiction::conjugate_residual
