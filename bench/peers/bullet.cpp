// Bullet in double precision, without sleeping. The process ends with the run, so nothing is freed.
#include <btBulletDynamicsCommon.h>

#include <cmath>

#include "world.hpp"

namespace {

btVector3 to_bullet(const bench::Vector& a) { return {a[0], a[1], a[2]}; }

btTransform to_bullet(const bench::Pose& pose) {
  const auto [w, x, y, z] = pose.rotation;
  return btTransform({x, y, z, w}, to_bullet(pose.position));
}

btCollisionShape* make_shape(const bench::Shape& shape, double margin) {
  const auto& points = shape.points;
  if (shape.kind == "sphere") return new btSphereShape(points[0][0]);
  if (shape.kind == "triangles") {
    auto* mesh = new btTriangleMesh;
    for (std::size_t i = 0; i < points.size(); i += 3) {
      mesh->addTriangle(to_bullet(points[i]), to_bullet(points[i + 1]), to_bullet(points[i + 2]));
    }
    return new btBvhTriangleMeshShape(mesh, true);
  }
  auto* compound = new btCompoundShape(false);
  for (const bench::Vector& half : points) {
    auto* box = new btBoxShape(to_bullet(half));
    box->setMargin(margin);
    if (points.size() == 1) return box;
    compound->addChildShape(btTransform::getIdentity(), box);
  }
  return compound;
}

/// A plane gains one contact point a step in Bullet, while a box gets all of them at once.
bench::Obstacle as_slab(const bench::Obstacle& plane) {
  const btVector3 centre = to_bullet(plane.pose) * btVector3(0, 0, -5);
  return {{"boxes", {{50, 50, 5}}}, {{centre.x(), centre.y(), centre.z()}, plane.pose.rotation}};
}

void tune(btContactSolverInfo& solver, bench::Settings& settings) {
  settings.apply("iterations", solver.m_numIterations);
  settings.apply("erp", solver.m_erp2);
  settings.apply("warm_start", solver.m_warmstartingFactor);
  settings.apply("split_threshold", solver.m_splitImpulsePenetrationThreshold);
}

}  // namespace

int main(int argc, char** argv) {
  bench::Settings settings(argc, argv);
  const bench::World world = bench::read_world();

  btDefaultCollisionConstructionInfo pools;
  pools.m_defaultMaxPersistentManifoldPoolSize = 4096 + 64 * int(world.bodies.size());
  pools.m_defaultMaxCollisionAlgorithmPoolSize = pools.m_defaultMaxPersistentManifoldPoolSize;
  auto* configuration = new btDefaultCollisionConfiguration(pools);
  auto* dispatcher = new btCollisionDispatcher(configuration);
  if (const double threshold = settings.take("breaking_threshold", 0.0); threshold > 0) {
    gContactBreakingThreshold = threshold;
    dispatcher->setDispatcherFlags(0);  // Otherwise it is a share of the body's size.
  }
  auto* dynamics = new btDiscreteDynamicsWorld(
      dispatcher, new btDbvtBroadphase, new btSequentialImpulseConstraintSolver, configuration);
  dynamics->setGravity({0, 0, -world.gravity});
  tune(dynamics->getSolverInfo(), settings);

  const auto add = [&](btCollisionShape* shape, const bench::Body& body) {
    btRigidBody::btRigidBodyConstructionInfo info(body.mass, nullptr, shape,
                                                  to_bullet(body.inertia));
    info.m_startWorldTransform = to_bullet(body.pose);
    info.m_friction = std::sqrt(world.friction);  // Bullet multiplies those of the two bodies.
    auto* rigid = new btRigidBody(info);
    if (body.mass > 0) rigid->setActivationState(DISABLE_DEACTIVATION);
    dynamics->addRigidBody(rigid);
    return rigid;
  };
  const double margin = settings.take("margin", CONVEX_DISTANCE_MARGIN);
  for (const bench::Obstacle& given : world.obstacles) {
    const bench::Obstacle obstacle = given.shape.kind == "plane" ? as_slab(given) : given;
    add(make_shape(obstacle.shape, margin), {.pose = obstacle.pose});
  }
  btCollisionShape* shape = make_shape(world.shape, margin);
  std::vector<const btRigidBody*> bodies;
  for (const bench::Body& body : world.bodies) bodies.push_back(add(shape, body));

  const int substeps = settings.take("substeps", 1);
  const auto step = [&] {
    for (int i = 0; i < substeps; ++i) dynamics->stepSimulation(world.time_step / substeps, 0);
  };
  bench::run(world, settings, step, [&](std::size_t index) {
    const btVector3 p = bodies[index]->getCenterOfMassPosition();
    const btQuaternion q = bodies[index]->getOrientation();
    return bench::Pose{{p.x(), p.y(), p.z()}, {q.w(), q.x(), q.y(), q.z()}};
  });
}
