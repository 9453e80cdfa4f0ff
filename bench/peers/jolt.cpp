// Jolt on one thread, without sleeping or damping.
#include <Jolt/Jolt.h>

#include <Jolt/Core/Factory.h>
#include <Jolt/Core/JobSystemSingleThreaded.h>
#include <Jolt/Core/TempAllocator.h>
#include <Jolt/Physics/Body/BodyCreationSettings.h>
#include <Jolt/Physics/Collision/BroadPhase/BroadPhaseLayerInterfaceTable.h>
#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>
#include <Jolt/Physics/PhysicsSystem.h>
#include <Jolt/RegisterTypes.h>

#include "world.hpp"

namespace {

constexpr JPH::ObjectLayer fixed_layer = 0;
constexpr JPH::ObjectLayer moving_layer = 1;

JPH::Vec3 to_jolt(const bench::Vector& a) { return {float(a[0]), float(a[1]), float(a[2])}; }

JPH::ShapeRefC make_shape(const bench::Shape& shape, float convex_radius) {
  const auto& points = shape.points;
  if (shape.kind == "plane") return new JPH::PlaneShape({JPH::Vec3::sAxisZ(), 0}, nullptr, 50);
  if (shape.kind == "sphere") return new JPH::SphereShape(float(points[0][0]));
  if (shape.kind == "triangles") {
    JPH::TriangleList triangles;
    for (std::size_t i = 0; i < points.size(); i += 3) {
      triangles.emplace_back(to_jolt(points[i]), to_jolt(points[i + 1]), to_jolt(points[i + 2]));
    }
    return JPH::MeshShapeSettings(triangles).Create().Get();
  }
  // A compound of one box simplifies to that box.
  JPH::StaticCompoundShapeSettings compound;
  for (const bench::Vector& half : points) {
    compound.AddShape(JPH::Vec3::sZero(), JPH::Quat::sIdentity(),
                      new JPH::BoxShape(to_jolt(half), convex_radius));
  }
  return compound.Create().Get();
}

JPH::BodyCreationSettings describe(const JPH::Shape* shape, const bench::Pose& pose, bool moves,
                                   double friction) {
  const auto [w, x, y, z] = pose.rotation;
  JPH::BodyCreationSettings body(shape, to_jolt(pose.position),
                                 JPH::Quat(float(x), float(y), float(z), float(w)).Normalized(),
                                 moves ? JPH::EMotionType::Dynamic : JPH::EMotionType::Static,
                                 moves ? moving_layer : fixed_layer);
  body.mFriction = float(friction);
  body.mLinearDamping = 0;
  body.mAngularDamping = 0;
  body.mAllowSleeping = false;
  return body;
}

JPH::PhysicsSettings tuning(bench::Settings& settings) {
  JPH::PhysicsSettings physics;
  physics.mAllowSleeping = false;
  physics.mDeterministicSimulation = false;  // It sorts contacts for the sake of threads.
  settings.apply("iterations", physics.mNumVelocitySteps);
  settings.apply("position_iterations", physics.mNumPositionSteps);
  settings.apply("slop", physics.mPenetrationSlop);
  settings.apply("speculative", physics.mSpeculativeContactDistance);
  settings.apply("cast_threshold", physics.mLinearCastThreshold);
  settings.apply("baumgarte", physics.mBaumgarte);
  settings.apply("pair_cache", physics.mUseBodyPairContactCache);
  settings.apply("manifold_reduction", physics.mUseManifoldReduction);
  settings.apply("manifold_tolerance", physics.mManifoldTolerance);
  return physics;
}

}  // namespace

int main(int argc, char** argv) {
  bench::Settings settings(argc, argv);
  const bench::World world = bench::read_world();
  JPH::RegisterDefaultAllocator();
  JPH::Factory::sInstance = new JPH::Factory;
  JPH::RegisterTypes();

  // Fixed and moving bodies have a tree each, as Jolt's manual advises.
  JPH::BroadPhaseLayerInterfaceTable trees(2, 2);
  trees.MapObjectToBroadPhaseLayer(fixed_layer, JPH::BroadPhaseLayer(0));
  trees.MapObjectToBroadPhaseLayer(moving_layer, JPH::BroadPhaseLayer(1));
  const JPH::ObjectVsBroadPhaseLayerFilter every_tree;
  const JPH::ObjectLayerPairFilter every_pair;
  const auto count = JPH::uint(world.bodies.size() + world.obstacles.size());
  JPH::PhysicsSystem system;
  system.Init(count, 0, 64 * count, 64 * count, trees, every_tree, every_pair);
  system.SetPhysicsSettings(tuning(settings));
  system.SetGravity(to_jolt({0, 0, -world.gravity}));

  JPH::BodyInterface& bodies = system.GetBodyInterfaceNoLock();
  for (const bench::Obstacle& obstacle : world.obstacles) {
    bodies.CreateAndAddBody(
        describe(make_shape(obstacle.shape, 0), obstacle.pose, false, world.friction),
        JPH::EActivation::DontActivate);
  }
  const JPH::ShapeRefC shape =
      make_shape(world.shape, settings.take("convex_radius", JPH::cDefaultConvexRadius));
  const bool linear_cast = settings.take("linear_cast", false);
  std::vector<JPH::BodyID> ids;
  for (const bench::Body& body : world.bodies) {
    JPH::BodyCreationSettings moving = describe(shape, body.pose, true, world.friction);
    if (linear_cast) moving.mMotionQuality = JPH::EMotionQuality::LinearCast;
    moving.mOverrideMassProperties = JPH::EOverrideMassProperties::MassAndInertiaProvided;
    moving.mMassPropertiesOverride.mMass = float(body.mass);
    moving.mMassPropertiesOverride.mInertia = JPH::Mat44::sScale(to_jolt(body.inertia));
    ids.push_back(bodies.CreateAndAddBody(moving, JPH::EActivation::Activate));
  }
  system.OptimizeBroadPhase();

  JPH::TempAllocatorImpl scratch(std::size_t{1} << 29U);
  JPH::JobSystemSingleThreaded jobs(JPH::cMaxPhysicsJobs);
  const int substeps = settings.take("substeps", 1);
  const auto step = [&] {
    for (int i = 0; i < substeps; ++i) {
      const auto error = system.Update(float(world.time_step / substeps), 1, &scratch, &jobs);
      if (error != JPH::EPhysicsUpdateError::None) bench::give_up("Jolt dropped contacts");
    }
  };
  bench::run(world, settings, step, [&](std::size_t index) {
    const JPH::Vec3 p = bodies.GetPosition(ids[index]);
    const JPH::Quat q = bodies.GetRotation(ids[index]);
    return bench::Pose{{p.GetX(), p.GetY(), p.GetZ()}, {q.GetW(), q.GetX(), q.GetY(), q.GetZ()}};
  });
}
