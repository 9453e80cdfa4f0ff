#include "solvers/quasi_newton/half_spaces.hpp"

#include <algorithm>

namespace stiction::quasi_newton {
namespace {

struct Split {
  double pressure;
  Vec3 shear;
  double shear_size;

  Split(const HalfSpace& contact, const Vec3& x) {
    const Vec3 trial = contact.trial_force(x);
    const double along = dot(trial, contact.normal);
    pressure = std::max(along, 0.0);
    shear = trial - contact.normal * along;
    shear_size = norm(shear);
  }
};

}  // namespace

Mat3 HalfSpace::hessian(const Vec3& x) const {
  const Split trial(*this, x);
  const Mat3 along = outer(normal, normal);
  Mat3 across = Mat3::identity() - along;
  if (bound == 0) {
    across = {};
  } else if (trial.shear_size > bound) {
    const Vec3 way = trial.shear / trial.shear_size;
    across = (across - outer(way, way)) * (bound / trial.shear_size);
  }
  return (across + (trial.pressure > 0 ? along : Mat3{})) * stiffness;
}

double press(std::span<HalfSpace> contacts, std::span<const Vec3> positions,
             std::span<Vec3> gradient) {
  double energy = 0;
  for (HalfSpace& contact : contacts) {
    const Split trial(contact, positions[contact.vertex]);
    const double held = std::min(trial.shear_size, contact.bound);
    contact.force = contact.normal * trial.pressure;
    if (held > 0) contact.force += trial.shear * (held / trial.shear_size);
    gradient[contact.vertex] -= contact.force;
    energy += (trial.pressure * trial.pressure + held * (2 * trial.shear_size - held)) /
              (2 * contact.stiffness);
  }
  return energy;
}

ContactErrors contact_errors(std::span<const HalfSpace> contacts, std::span<const Vec3> positions,
                             std::span<const double> masses) {
  ContactErrors errors;
  for (const HalfSpace& contact : contacts) {
    const Split trial(contact, positions[contact.vertex]);
    const double change = norm(contact.force - contact.multiplier);
    const double mismatch = std::min(trial.shear_size, contact.friction * trial.pressure) -
                            std::min(trial.shear_size, contact.bound);
    errors.shift = std::max(errors.shift, change / contact.stiffness);
    errors.friction += mismatch * mismatch / masses[contact.vertex];
    errors.update += (change * change + mismatch * mismatch) / masses[contact.vertex];
  }
  return errors;
}

}  // namespace stiction::quasi_newton
