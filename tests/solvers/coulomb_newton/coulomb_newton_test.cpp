#include "solvers/coulomb_newton/coulomb_newton.hpp"

#include <gtest/gtest.h>

#include "solvers/coulomb_newton/problems.hpp"

namespace stiction::testing {
namespace {

// Checks the claimed error against the common measure, on velocities made afresh.
NewtonOutcome solve(HandMade& made, double tolerance = 1e-8, int budget = 200) {
  const NewtonOutcome outcome =
      CoulombNewton().solve(made.problem, made.island(), tolerance * made.idle(), budget);
  update_velocities(made.problem, made.island());
  EXPECT_EQ(outcome.error, velocity_error(made.problem, made.island()));
  EXPECT_LE(outcome.factorisations, budget);
  return outcome;
}

double residual(HandMade& made, double tolerance = 1e-8) {
  return solve(made, tolerance).error / made.idle();
}

Vec3 base_impulse(const HandMade& made) {
  Vec3 sum;
  for (const ContactPair& pair : made.problem.pairs) {
    for (const Contact& contact : made.problem.contacts_of(pair)) {
      if (pair.b == 0) sum += contact.impulse;
    }
  }
  return sum;
}

HandMade cube_on_ground(const ContactLaw& law, const Twist& velocity) {
  HandMade made(law);
  made.add_cube(8, {0, 0, edge / 2}, velocity);
  made.stack(1, 0);
  return made;
}

TEST(CoulombNewton, TheBaseOfAColumnCarriesItsWeight) {
  for (const double ratio : {1.0, 1e3, 1e6}) {
    HandMade made = column(ratio);
    EXPECT_LE(solve(made, 1e-6).factorisations, 6);
    EXPECT_NEAR(base_impulse(made).z / (8 * (9 + ratio) * fall), 1, 1e-5) << ratio;
    EXPECT_LT(norm(made.problem.velocities[10].linear), 1e-4 * fall);
  }
}

TEST(CoulombNewton, AShovedHeavyTopLosesWhatCoulombSays) {
  HandMade made = column(1e3, 0.02, 0.5);
  ASSERT_LE(residual(made), 1e-8);
  EXPECT_NEAR(made.problem.velocities[10].linear.x, 0.5 - 0.02 * fall, 1e-7);

  HandMade toppled = column(1e3, 0.3, 0.5);
  EXPECT_LE(residual(toppled), 1e-8);
}

TEST(CoulombNewton, AChainOfLightLinksHoldsAHeavyOne) {
  HandMade made = chain(1e4);
  EXPECT_LE(solve(made).factorisations, 3);
  EXPECT_NEAR(made.problem.rows[2].impulse / ((19 + 1e4) * fall), 1, 1e-7);
}

TEST(CoulombNewton, WallsStandOrGiveWay) {
  HandMade standing = wall(20);
  ASSERT_LE(residual(standing), 1e-8);
  EXPECT_NEAR(base_impulse(standing).z / (210 * 8 * fall), 1, 1e-6);

  HandMade struck = wall(10, 1e3, 2);
  EXPECT_LE(residual(struck, 1e-5), 1e-5);
}

TEST(CoulombNewton, ASlidingCubeNeitherLiftsNorTurns) {
  HandMade made = cube_on_ground({0.3, 0.3}, {{1.2, 1.6, 0}, {}});
  ASSERT_LE(residual(made), 1e-8);
  const Twist& end = made.problem.velocities[1];
  EXPECT_LT(norm(end.linear - Vec3{0.6, 0.8, 0} * (2 - 0.3 * fall)), 1e-8);
  EXPECT_LT(norm(end.angular), 1e-7);
}

TEST(CoulombNewton, AnisotropicFrictionTakesEachAxisCoefficient) {
  for (const double across : {0.6, 0.0}) {
    for (const int axis : {0, 1}) {
      Twist start;
      start.linear[axis] = 1;
      HandMade made = cube_on_ground({0.2, across}, start);
      made.problem.friction_axes = {{}, {1, 0, 0}};
      ASSERT_LE(residual(made), 1e-8);
      EXPECT_NEAR(made.problem.velocities[1].linear[axis], 1 - (axis == 0 ? 0.2 : across) * fall,
                  1e-8);
    }
  }
}

TEST(CoulombNewton, TurningFrictionGivesItsLengthTimesTheLoad) {
  const double inertia = 8 * edge * edge / 6;
  const auto on_a_point = [](const ContactLaw& law, const Vec3& spin) {
    HandMade made(law);
    made.add_cube(8, {0, 0, edge / 2}, {{}, spin});
    made.touch(1, 0, {{0, 0, 0}});
    EXPECT_LE(residual(made), 1e-8);
    return made.problem.velocities[1].angular;
  };
  EXPECT_NEAR(on_a_point({0.5, 0.5, 0, 0, 0.002}, {0, 0, 20}).z, 20 - 0.002 * 8 * fall / inertia,
              1e-7);
  EXPECT_NEAR(on_a_point({0, 0, 0, 0.003, 0}, {0, 5, 0}).y, 5 - 0.003 * 8 * fall / inertia, 1e-7);
  EXPECT_LT(norm(on_a_point({1, 1, 0, 0.05, 0}, {0, 0.1, 0})), 1e-7);
}

TEST(CoulombNewton, RowsKeepTheirBoundsAndCompliance) {
  const auto lifted = [](double compliance, double low, double high) {
    HandMade made(0.5);
    made.add_cube(2, {});
    made.join(1, 0, {{{{0, 0, 1}, {}}, {}, -1, compliance, low, high}, Row{}});
    EXPECT_LE(residual(made), 1e-8);
    return made.problem.rows[0].impulse;
  };
  const double needed = 2 * (1 + fall);
  EXPECT_NEAR(lifted(0, -9, 9), needed, 1e-7);
  EXPECT_NEAR(lifted(0, -1, 1), 1, 1e-7);
  EXPECT_NEAR(lifted(0, 3, infinity), 3, 1e-7);
  EXPECT_NEAR(lifted(0.5, -infinity, infinity), needed / 2, 1e-7);
}

TEST(CoulombNewton, SolvesRandomSystems) {
  for (const ContactLaw& law :
       {ContactLaw{0.3, 0.3}, {0.8, 0.8}, {1.5, 1.5}, {0.8, 0.8, 0, 0.01, 0.01}}) {
    int solved = 0;
    for (std::uint64_t seed = 0; seed < 50; ++seed) {
      HandMade made = jumble(seed, law);
      solved += residual(made, 1e-6) <= 1e-6 ? 1 : 0;
    }
    EXPECT_GE(solved, law.friction < 1 ? 49 : 47) << law.friction;
  }
}

TEST(CoulombNewton, NoImpulseActsAcrossAGap) {
  for (const int budget : {15, 25, 200}) {
    HandMade made = wall(10, 1e3, 2);
    made.touch(1, 0, {{-edge / 2, 0, edge / 2}}, {1, 0, 0}, 10);
    solve(made, 1e-3, budget);
    EXPECT_EQ(made.problem.contacts.back().impulse, Vec3{}) << budget;
  }
}

TEST(CoulombNewton, ASolutionCostsNothingToConfirm) {
  HandMade made = wall(5, 10, 1);
  ASSERT_LE(residual(made), 1e-8);
  const Vec3 before = base_impulse(made);
  EXPECT_EQ(solve(made, 1e-7).factorisations, 0);
  EXPECT_EQ(base_impulse(made), before);
}

TEST(CoulombNewton, AWedgedBodyEndsWithinTheBudgetAndNoWorse) {
  for (const int budget : {0, 1, 7, 100}) {
    HandMade made = cube_on_ground({0.5, 0.5}, {});
    made.touch(1, 0, {{0, 0, edge}}, {0, 0, -1}, -1);
    const double error = solve(made, 1e-8, budget).error;
    EXPECT_GT(error, 0.1);
    EXPECT_LE(error, made.idle());
  }
}

TEST(CoulombNewton, EarlierWorkChangesNoBit) {
  CoulombNewton used;
  for (HandMade made : {wall(12, 10, 1), chain(10), wall(12, 3, 2), jumble(3, {1.5, 1.5})}) {
    HandMade twin = made;
    EXPECT_GT(used.factorisation_flops(made.problem, made.island()), 0);
    used.solve(made.problem, made.island(), 1e-8, 100);
    CoulombNewton().solve(twin.problem, twin.island(), 1e-8, 100);
    for (const std::uint32_t body : made.island().bodies) {
      ASSERT_EQ(made.problem.velocities[body].linear, twin.problem.velocities[body].linear);
    }
  }
}

TEST(CoulombNewton, TheUnitOfMassChangesNothing) {
  HandMade light = wall(6, 100, 1);
  HandMade heavy = light;
  constexpr double factor = 0x1p-40;
  for (ProblemBody& body : heavy.problem.bodies) {
    body.inverse_mass *= factor;
    body.inverse_inertia = to_sym3(to_mat3(body.inverse_inertia) * factor);
  }
  EXPECT_EQ(solve(light).factorisations, solve(heavy).factorisations);
  EXPECT_EQ(light.problem.velocities.back().linear, heavy.problem.velocities.back().linear);
}

}  // namespace
}  // namespace stiction::testing
