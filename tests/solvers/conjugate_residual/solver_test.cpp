#include "solvers/conjugate_residual/solver.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "dynamics/residual.hpp"

namespace stiction::conjugate_residual {
namespace {

/// Rigid bodies with unit inertia for their mass, each with a random free velocity.
struct Bodies {
  Bodies(std::size_t count, std::uint64_t seed) : random(seed, 0) {
    system.time_step = 0.01;
    system.velocities.assign_zeros(2 * count);
    for (std::size_t body = 0; body < count; ++body) {
      const double mass = 1 + 9 * random.uniform();
      for (int part = 0; part < 2; ++part) {
        system.body_masses.push_back(to_sym3(Mat3::identity(mass)));
        system.inverse_diagonal.push_back(to_sym3(Mat3::identity(1 / mass)));
        system.inverse_masses.push_back(1 / mass);
        system.momenta.push_back((vector() + Vec3{0, 0, -1}) * mass);
      }
    }
  }

  Vec3 vector() {
    return Vec3{random.uniform(), random.uniform(), random.uniform()} * 2 - Vec3{1, 1, 1};
  }

  /// With the body below it, or the ground.
  void touch(std::size_t body) {
    FrictionContact& contact = system.contacts.emplace_back();
    contact.normal = normalized(vector() + Vec3{0, 0, 2});
    contact.friction = 0.4;
    contact.stencil.add_arm(system.slot_of_body(body), 1, vector());
    if (body > 0) contact.stencil.add_arm(system.slot_of_body(body - 1), -1, vector());
  }

  /// Two contacts send the first body up and down at once, at 1 m/s.
  void squeeze() {
    for (const double side : {1, -1}) {
      FrictionContact& contact = system.contacts.emplace_back();
      contact.stencil.add_arm(0, 1, {});
      contact.normal = {0, 0, side};
      contact.bias = contact.normal * -1;
    }
  }

  SolveOutcome solve(Preconditioner preconditioner) {
    return Solver(executor, system, preconditioner)
        .solve({.speed = 1e-8, .most_iterations = 20000});
  }

  Random random;
  Executor executor;
  System system{executor};
};

TEST(ConjugateSolver, RandomSystemsObeyCoulombAndNewton) {
  for (const Preconditioner preconditioner : {Preconditioner::full, Preconditioner::diagonal}) {
    for (std::uint64_t seed = 0; seed < 20; ++seed) {
      Bodies bodies(5, seed);
      for (std::size_t contact = 0; contact < 15; ++contact) bodies.touch(contact % 5);
      ASSERT_TRUE(bodies.solve(preconditioner).converged) << seed;
      const System& system = bodies.system;
      std::vector<Vec3> momenta = system.momenta;
      for (const FrictionContact& contact : system.contacts) {
        EXPECT_LT(coulomb_error(contact.impulse, contact.velocity(system.velocities),
                                contact.normal, contact.friction, 1),
                  1e-6);
        contact.stencil.for_each_entry(
            contact.impulse, [&](const Entry& entry) { momenta[entry.slot] += entry.jacobian; });
      }
      for (std::size_t slot = 0; slot < momenta.size(); ++slot) {
        EXPECT_LT(norm(system.body_masses[slot] * system.velocities.download(slot) - momenta[slot]),
                  1e-6);
      }
    }
  }
}

TEST(ConjugateSolver, DuplicatesChangeNeitherTheVelocitiesNorMuchTheCount) {
  Bodies single(4, 7);
  Bodies fourfold(4, 7);
  for (std::size_t contact = 0; contact < 8; ++contact) single.touch(contact % 4);
  for (const FrictionContact& contact : single.system.contacts) {
    fourfold.system.contacts.insert(fourfold.system.contacts.end(), 4, contact);
  }
  const SolveOutcome once = single.solve(Preconditioner::full);
  EXPECT_LT(fourfold.solve(Preconditioner::full).iterations, 1.5 * once.iterations);
  for (std::size_t slot = 0; slot < 8; ++slot) {
    EXPECT_LT(
        norm(single.system.velocities.download(slot) - fourfold.system.velocities.download(slot)),
        1e-6);
  }
}

TEST(ConjugateSolver, ContradictoryContactsEndUnconvergedWithinTheBudget) {
  Bodies bodies(1, 0);
  bodies.squeeze();
  const SolveOutcome outcome = bodies.solve(Preconditioner::full);
  EXPECT_FALSE(outcome.converged);
  EXPECT_LE(outcome.iterations, 20000);
  EXPECT_NEAR(outcome.velocity_error, 1, 0.1);
}

TEST(ConjugateSolver, ARoughSolveLeavesAContradictionEarlyWithItsBestCompromise) {
  Bodies bodies(1, 0);
  bodies.squeeze();
  const SolveOutcome outcome =
      Solver(bodies.executor, bodies.system, Preconditioner::full)
          .solve({.speed = 1e-8, .most_iterations = 20000, .ends_at_a_stall = true});
  EXPECT_FALSE(outcome.converged);
  EXPECT_LT(outcome.iterations, 200);
  EXPECT_NEAR(outcome.velocity_error, 1, 0.1);
}

}  // namespace
}  // namespace stiction::conjugate_residual
