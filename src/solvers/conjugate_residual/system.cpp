#include "solvers/conjugate_residual/system.hpp"

#include <algorithm>
#include <functional>

#include "exec/reduce.hpp"

namespace stiction::conjugate_residual {

void System::add_impulses(Writes<Vec3> sums) const {
  for (const FrictionContact& contact : contacts) {
    if (contact.mode == Mode::open) continue;
    contact.stencil.for_each_entry(contact.impulse,
                                   [&](const Entry& entry) { sums[entry.slot] += entry.jacobian; });
  }
  for (const BoundedRow& row : rows) {
    for (const Entry& entry : entries_of(row)) sums[entry.slot] += entry.jacobian * row.impulse;
  }
}

double System::multiply(Reads<Vec3> x, Writes<Vec3> y) const {
  if (stiffness != nullptr) stiffness->multiply(x, y);
  const double squared_step = time_step * time_step;
  const std::size_t nodes = node_count();
  const auto add_masses = [&](std::size_t begin, std::size_t end) {
    double sum = 0;
    for (std::size_t slot = begin; slot < end; ++slot) {
      y[slot] = slot < nodes ? y[slot] * squared_step + x[slot] * node_masses[slot]
                             : body_masses[slot - nodes] * x[slot];
      sum += dot(x[slot], y[slot]);
    }
    return sum;
  };
  return reduce_chunks(slot_count(), 0.0, add_masses, std::plus<>());
}

void System::measure_mobilities() {
  const auto stiff = [&](const Entry& entry) {
    return dot(entry.jacobian, inverse_diagonal[entry.slot] * entry.jacobian);
  };
  const auto inertial = [&](const Entry& entry) {
    return entry.slot < node_count() ? norm_squared(entry.jacobian) * inverse_masses[entry.slot]
                                     : stiff(entry);
  };
  for_each_index(contacts.size(), [&](std::size_t index) {
    FrictionContact& contact = contacts[index];
    contact.mobility = contact.stiff_mobility = 0;
    double stiff_trace = 0;
    for (const Vec3& axis : {Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}}) {
      contact.stencil.for_each_entry(axis, [&](const Entry& entry) {
        contact.mobility += inertial(entry) / 3;
        stiff_trace += stiff(entry);
      });
    }
    contact.stencil.for_each_entry(
        contact.normal, [&](const Entry& entry) { contact.stiff_mobility += stiff(entry); });
    contact.tangent_mobility =
        std::max(stiff_trace - contact.stiff_mobility, contact.stiff_mobility);
  });
  for (BoundedRow& row : rows) {
    row.mobility = row.stiff_mobility = row.compliance;
    for (const Entry& entry : entries_of(row)) {
      row.mobility += inertial(entry);
      row.stiff_mobility += stiff(entry);
    }
  }
}

}  // namespace stiction::conjugate_residual
