// Chrono's non-smooth contact on one thread, for single boxes on planes.
#include <chrono/collision/ChCollisionShapeBox.h>
#include <chrono/physics/ChBody.h>
#include <chrono/physics/ChContactMaterialNSC.h>
#include <chrono/physics/ChSystemNSC.h>
#include <chrono/solver/ChIterativeSolver.h>
#include <chrono/solver/ChSolverADMM.h>

#include "world.hpp"

namespace {

chrono::ChVector3d to_chrono(const bench::Vector& a) { return {a[0], a[1], a[2]}; }

/// ADMM with a direct factorisation is Chrono's solver for large mass ratios. The default is PSOR.
void choose_solver(chrono::ChSystem& system, bench::Settings& settings) {
  const std::string name = settings.take_word("solver").value_or("PSOR");
  if (name == "ADMM") {
    const auto admm = chrono_types::make_shared<chrono::ChSolverADMM>();
    const double tolerance = settings.take("tolerance", 1e-6);
    admm->SetTolerancePrimal(tolerance);
    admm->SetToleranceDual(tolerance);
    admm->SetRho(settings.take("rho", 0.1));
    system.SetSolver(admm);
  } else if (name == "APGD") {
    system.SetSolverType(chrono::ChSolver::Type::APGD);
  }
  chrono::ChIterativeSolver& solver = *system.GetSolver()->AsIterative();
  solver.SetMaxIterations(settings.take("iterations", solver.GetMaxIterations()));
  solver.EnableWarmStart(true);
}

}  // namespace

int main(int argc, char** argv) {
  bench::Settings settings(argc, argv);
  const bench::World world = bench::read_world();
  bench::require_boxes_on_planes(world);

  chrono::ChSystemNSC system;
  system.SetCollisionSystemType(chrono::ChCollisionSystem::Type::BULLET);
  chrono::ChCollisionModel::SetDefaultSuggestedEnvelope(settings.take("envelope", 0.03));
  chrono::ChCollisionModel::SetDefaultSuggestedMargin(settings.take("margin", 0.01));
  system.SetNumThreads(1, 1, 1);
  system.SetGravitationalAcceleration({0, 0, -world.gravity});
  choose_solver(system, settings);

  const auto material = chrono_types::make_shared<chrono::ChContactMaterialNSC>();
  material->SetFriction(float(world.friction));
  const auto add_box = [&](const bench::Pose& pose, const bench::Vector& half, double centre_z) {
    auto body = chrono_types::make_shared<chrono::ChBody>();
    const auto [w, x, y, z] = pose.rotation;
    body->SetPos(to_chrono(pose.position));
    body->SetRot({w, x, y, z});
    body->AddCollisionShape(
        chrono_types::make_shared<chrono::ChCollisionShapeBox>(material, to_chrono(half) * 2),
        chrono::ChFramed(chrono::ChVector3d(0, 0, centre_z)));
    body->EnableCollision(true);
    system.AddBody(body);
    return body;
  };
  for (const bench::Obstacle& obstacle : world.obstacles) {
    add_box(obstacle.pose, {10, 10, 1}, -1)->SetFixed(true);
  }
  std::vector<std::shared_ptr<chrono::ChBody>> bodies;
  for (const bench::Body& body : world.bodies) {
    bodies.push_back(add_box(body.pose, world.shape.points[0], 0));
    bodies.back()->SetMass(body.mass);
    bodies.back()->SetInertiaXX(to_chrono(body.inertia));
  }

  const int substeps = settings.take("substeps", 1);
  const auto step = [&] {
    for (int i = 0; i < substeps; ++i) system.DoStepDynamics(world.time_step / substeps);
  };
  bench::run(world, settings, step, [&](std::size_t index) {
    const auto& p = bodies[index]->GetPos();
    const auto& q = bodies[index]->GetRot();
    return bench::Pose{{p.x(), p.y(), p.z()}, {q.e0(), q.e1(), q.e2(), q.e3()}};
  });
}
