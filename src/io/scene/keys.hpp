// Every key of a scene file, with the member that holds it. Reading, writing and the messages
// about unknown keys all follow these tables. A member's type gives the value's form, and its
// initialiser the default.
#pragma once

#include <array>
#include <string_view>
#include <tuple>

#include "model/method_choice.hpp"
#include "stiction/scene.hpp"

namespace stiction {

constexpr int scene_version = 1;

enum class KeyRule {
  optional,
  required,
  one_or_three,  ///< One number stands for the same on all three axes.
};

template <class Owner, class Value>
struct Key {
  std::string_view name;
  Value Owner::*member;
  KeyRule rule = KeyRule::optional;
};

template <class Owner, class Value>
Key(const char*, Value Owner::*) -> Key<Owner, Value>;
template <class Owner, class Value>
Key(const char*, Value Owner::*, KeyRule) -> Key<Owner, Value>;

/// The keys of a struct.
template <class Owner>
inline constexpr std::tuple<> keys{};

/// The words for an enum's values, or a variant's alternatives, in their order.
template <class Choice>
inline constexpr std::array<std::string_view, 0> words{};

template <class... Words>
constexpr auto word_list(Words... list) {
  return std::array<std::string_view, sizeof...(list)>{list...};
}

template <class Owner, class Visit>
void for_each_key(const Visit& visit) {
  std::apply([&](const auto&... key) { (visit(key), ...); }, keys<Owner>);
}

/// The ways to write a Quaternion.
struct RotationKeys {
  std::optional<Vector3> axis;
  std::optional<double> degrees;
  std::optional<double> radians;
  std::optional<std::vector<double>> quaternion;
};

/// An emitter's keys sit one level down, unlike those of the other copies.
struct EmitterKeys {
  Emitter emitter;
};

/// Likewise.
struct FillKeys {
  Fill fill;
};

/// A list of copies in a file. With `state`, it also gives rotations and velocities.
struct CopyFileKeys {
  std::string file;
  bool state = false;
};

/// Copies from a frame of an earlier run.
struct RecordedCopies {
  std::string recording;
  std::string body;  ///< By default the name of the body that takes them.
  std::int64_t frame = -1;
};

/// One sphere of a clump.
struct ClumpKeys {
  double radius = 0;
  Vector3 position{};
};

/// The ways to write a Series. `x`, `y` and `z` name columns of the file.
struct SeriesKeys {
  std::vector<SeriesKeyframe> keyframes;
  std::string file;
  std::string x;
  std::string y;
  std::string z;
  double scale = 1;
};

/// The axes of a Periodic.
struct PeriodicKeys {
  std::optional<std::array<double, 2>> x;
  std::optional<std::array<double, 2>> y;
  std::optional<std::array<double, 2>> z;
};

using Copies = decltype(Body::copies)::value_type;

// clang-format off
template <> inline constexpr auto keys<Scene> = std::tuple{
    Key{"gravity", &Scene::gravity},
    Key{"extra_gravity", &Scene::extra_gravity},
    Key{"time_step", &Scene::time_step},
    Key{"duration", &Scene::duration, KeyRule::required},
    Key{"frame_rate", &Scene::frame_rate},
    Key{"record_contacts", &Scene::record_contacts},
    Key{"wind", &Scene::wind},
    Key{"pre_roll", &Scene::pre_roll},
    Key{"periodic", &Scene::periodic},
    Key{"solver", &Scene::solver},
    Key{"materials", &Scene::materials},
    Key{"pairs", &Scene::pairs},
    Key{"bodies", &Scene::bodies, KeyRule::required},
    Key{"joints", &Scene::joints},
    Key{"exclusions", &Scene::exclusions},
    Key{"sinks", &Scene::sinks}};

template <> inline constexpr auto keys<PeriodicKeys> = std::tuple{
    Key{"x", &PeriodicKeys::x},
    Key{"y", &PeriodicKeys::y},
    Key{"z", &PeriodicKeys::z}};

template <> inline constexpr auto keys<SolverSettings> = std::tuple{
    Key{"method", &SolverSettings::method},
    Key{"tolerance", &SolverSettings::tolerance},
    Key{"max_iterations", &SolverSettings::max_iterations},
    Key{"warm_start", &SolverSettings::warm_start},
    Key{"sweep", &SolverSettings::sweep},
    Key{"relaxation", &SolverSettings::relaxation},
    Key{"blend", &SolverSettings::blend},
    Key{"friction", &SolverSettings::friction},
    Key{"r_factor", &SolverSettings::r_factor},
    Key{"iterations", &SolverSettings::iterations},
    Key{"descent", &SolverSettings::descent},
    Key{"history", &SolverSettings::history},
    Key{"integrator", &SolverSettings::integrator},
    Key{"preconditioner", &SolverSettings::preconditioner},
    Key{"stop", &SolverSettings::stop},
    Key{"offset", &SolverSettings::offset},
    Key{"min_iterations", &SolverSettings::min_iterations},
    Key{"penalty", &SolverSettings::penalty},
    Key{"friction_smoothing", &SolverSettings::friction_smoothing}};
template <> inline constexpr auto words<Method> = method_names;
template <> inline constexpr auto words<Preconditioner> = word_list("full", "diagonal");
template <> inline constexpr auto words<StopRule> = word_list("residual", "paper");
template <> inline constexpr auto words<SweepOrder> =
    word_list("gauss_seidel", "symmetric", "jacobi");
template <> inline constexpr auto words<FrictionCone> = word_list("exact", "relaxed");
template <> inline constexpr auto words<RFactor> = word_list("local", "global", "blocked");
template <> inline constexpr auto words<Descent> =
    word_list("lbfgs", "projective", "chebyshev", "newton");
template <> inline constexpr auto words<Integrator> = word_list("implicit_euler", "bdf2");

template <> inline constexpr auto keys<Material> = std::tuple{
    Key{"density", &Material::density},
    Key{"friction", &Material::friction},
    Key{"friction_across", &Material::friction_across},
    Key{"restitution", &Material::restitution},
    Key{"rolling_friction", &Material::rolling_friction},
    Key{"spinning_friction", &Material::spinning_friction},
    Key{"cohesion", &Material::cohesion},
    Key{"young", &Material::young},
    Key{"poisson", &Material::poisson},
    Key{"model", &Material::model},
    Key{"damping", &Material::damping},
    Key{"stiffening", &Material::stiffening},
    Key{"second_invariant", &Material::second_invariant},
    Key{"curve", &Material::curve},
    Key{"area_curve", &Material::area_curve},
    Key{"volume_curve", &Material::volume_curve},
    Key{"strain_limit", &Material::strain_limit},
    Key{"fibre", &Material::fibre}};
template <> inline constexpr auto words<MaterialModel> =
    word_list("stable_neo_hookean", "neo_hookean", "corotated", "stvk", "mooney_rivlin",
              "polynomial", "spline", "shell", "mass_spring");
template <> inline constexpr auto keys<Fibre> = std::tuple{
    Key{"direction", &Fibre::direction, KeyRule::required},
    Key{"young", &Fibre::young, KeyRule::required}};

template <> inline constexpr auto keys<MaterialPair> = std::tuple{
    Key{"materials", &MaterialPair::materials, KeyRule::required},
    Key{"friction", &MaterialPair::friction},
    Key{"friction_across", &MaterialPair::friction_across},
    Key{"restitution", &MaterialPair::restitution},
    Key{"rolling_friction", &MaterialPair::rolling_friction},
    Key{"spinning_friction", &MaterialPair::spinning_friction},
    Key{"cohesion", &MaterialPair::cohesion}};

template <> inline constexpr auto keys<Body> = std::tuple{
    Key{"name", &Body::name},
    Key{"type", &Body::type},
    Key{"shape", &Body::shape, KeyRule::required},
    Key{"material", &Body::material},
    Key{"position", &Body::position},
    Key{"rotation", &Body::rotation},
    Key{"relative_to", &Body::relative_to},
    Key{"velocity", &Body::velocity},
    Key{"angular_velocity", &Body::angular_velocity},
    Key{"mass", &Body::mass},
    Key{"center_of_mass", &Body::center_of_mass},
    Key{"inertia", &Body::inertia},
    Key{"collide", &Body::collide},
    Key{"force", &Body::force},
    Key{"torque", &Body::torque},
    Key{"surface_velocity", &Body::surface_velocity},
    Key{"friction_axis", &Body::friction_axis},
    Key{"motion", &Body::motion},
    Key{"copies", &Body::copies},
    Key{"sizes", &Body::sizes},
    Key{"until", &Body::until},
    Key{"thickness", &Body::thickness},
    Key{"resolution", &Body::resolution},
    Key{"pins", &Body::pins},
    Key{"regions", &Body::regions}};
template <> inline constexpr auto words<BodyType> =
    word_list("rigid", "fixed", "kinematic", "soft", "cloth");
template <> inline constexpr auto keys<Pin> = std::tuple{
    Key{"min", &Pin::min, KeyRule::required},
    Key{"max", &Pin::max, KeyRule::required},
    Key{"group", &Pin::group},
    Key{"vertices", &Pin::vertices},
    Key{"within", &Pin::within},
    Key{"velocity", &Pin::velocity},
    Key{"angular_velocity", &Pin::angular_velocity},
    Key{"body", &Pin::body}};
template <> inline constexpr auto keys<Region> = std::tuple{
    Key{"min", &Region::min, KeyRule::required},
    Key{"max", &Region::max, KeyRule::required},
    Key{"young", &Region::young, KeyRule::required}};

template <> inline constexpr auto keys<RotationKeys> = std::tuple{
    Key{"axis", &RotationKeys::axis},
    Key{"degrees", &RotationKeys::degrees},
    Key{"radians", &RotationKeys::radians},
    Key{"quaternion", &RotationKeys::quaternion}};

template <> inline constexpr auto words<shapes::Any> =
    word_list("sphere", "plane", "box", "capsule", "cylinder", "hull", "mesh", "compound", "grid",
              "clump");  // The last is a form of Compound.
template <> inline constexpr auto keys<ClumpKeys> = std::tuple{
    Key{"radius", &ClumpKeys::radius, KeyRule::required},
    Key{"position", &ClumpKeys::position}};
template <> inline constexpr auto keys<shapes::Grid> = std::tuple{
    Key{"size", &shapes::Grid::size, KeyRule::required},
    Key{"cells", &shapes::Grid::cells, KeyRule::required}};
template <> inline constexpr auto keys<shapes::Plane> = std::tuple{
    Key{"normal", &shapes::Plane::normal}};
template <> inline constexpr auto keys<shapes::Sphere> = std::tuple{
    Key{"radius", &shapes::Sphere::radius, KeyRule::required}};
template <> inline constexpr auto keys<shapes::Box> = std::tuple{
    Key{"size", &shapes::Box::size, KeyRule::required}};
template <> inline constexpr auto keys<shapes::Capsule> = std::tuple{
    Key{"radius", &shapes::Capsule::radius, KeyRule::required},
    Key{"length", &shapes::Capsule::length, KeyRule::required}};
template <> inline constexpr auto keys<shapes::Cylinder> = std::tuple{
    Key{"radius", &shapes::Cylinder::radius, KeyRule::required},
    Key{"length", &shapes::Cylinder::length, KeyRule::required}};
template <> inline constexpr auto keys<shapes::Hull> = std::tuple{
    Key{"points", &shapes::Hull::points, KeyRule::required}};
template <> inline constexpr auto keys<shapes::Mesh> = std::tuple{
    Key{"file", &shapes::Mesh::file, KeyRule::required},
    Key{"scale", &shapes::Mesh::scale, KeyRule::one_or_three},
    Key{"up", &shapes::Mesh::up},
    Key{"animation", &shapes::Mesh::animation},
    Key{"convex", &shapes::Mesh::convex},
    Key{"hollow", &shapes::Mesh::hollow}};
template <> inline constexpr auto words<UpAxis> = word_list("z", "y");
template <> inline constexpr auto keys<Animation> = std::tuple{
    Key{"file", &Animation::file, KeyRule::required},
    Key{"frame_rate", &Animation::frame_rate, KeyRule::required}};
template <> inline constexpr auto keys<shapes::Part> = std::tuple{
    Key{"shape", &shapes::Part::shape, KeyRule::required},
    Key{"position", &shapes::Part::position},
    Key{"rotation", &shapes::Part::rotation}};

template <> inline constexpr auto keys<Motion> = std::tuple{
    Key{"keyframes", &Motion::keyframes},
    Key{"oscillation", &Motion::oscillation},
    Key{"displacement", &Motion::displacement},
    Key{"acceleration", &Motion::acceleration}};
template <> inline constexpr auto keys<Series> = std::tuple{
    Key{"keyframes", &Series::keyframes},
    Key{"scale", &Series::scale}};
template <> inline constexpr auto keys<SeriesKeyframe> = std::tuple{
    Key{"time", &SeriesKeyframe::time, KeyRule::required},
    Key{"value", &SeriesKeyframe::value, KeyRule::required}};
template <> inline constexpr auto keys<SeriesKeys> = std::tuple{
    Key{"keyframes", &SeriesKeys::keyframes},
    Key{"file", &SeriesKeys::file},
    Key{"x", &SeriesKeys::x},
    Key{"y", &SeriesKeys::y},
    Key{"z", &SeriesKeys::z},
    Key{"scale", &SeriesKeys::scale}};
template <> inline constexpr auto keys<Keyframe> = std::tuple{
    Key{"time", &Keyframe::time, KeyRule::required},
    Key{"position", &Keyframe::position},
    Key{"rotation", &Keyframe::rotation}};
template <> inline constexpr auto keys<Oscillation> = std::tuple{
    Key{"amplitude", &Oscillation::amplitude},
    Key{"angular_amplitude", &Oscillation::angular_amplitude},
    Key{"frequency", &Oscillation::frequency, KeyRule::required},
    Key{"phase", &Oscillation::phase}};

template <> inline constexpr auto keys<Lattice> = std::tuple{
    Key{"lattice", &Lattice::counts, KeyRule::required},
    Key{"pitch", &Lattice::pitch, KeyRule::one_or_three},
    Key{"jitter", &Lattice::jitter},
    Key{"random_rotation", &Lattice::random_rotation},
    Key{"seed", &Lattice::seed}};
template <> inline constexpr auto keys<CopyFileKeys> = std::tuple{
    Key{"file", &CopyFileKeys::file, KeyRule::required},
    Key{"state", &CopyFileKeys::state}};
template <> inline constexpr auto keys<RecordedCopies> = std::tuple{
    Key{"recording", &RecordedCopies::recording, KeyRule::required},
    Key{"body", &RecordedCopies::body},
    Key{"frame", &RecordedCopies::frame}};
template <> inline constexpr auto keys<FillKeys> = std::tuple{
    Key{"fill", &FillKeys::fill, KeyRule::required}};
template <> inline constexpr auto keys<Fill> = std::tuple{
    Key{"region", &Fill::region, KeyRule::required},
    Key{"count", &Fill::count},
    Key{"mass", &Fill::mass},
    Key{"random_rotation", &Fill::random_rotation},
    Key{"seed", &Fill::seed}};
template <> inline constexpr auto keys<Sizes> = std::tuple{
    Key{"by", &Sizes::by},
    Key{"classes", &Sizes::classes},
    Key{"passing", &Sizes::passing}};
template <> inline constexpr auto words<ShareBy> = word_list("mass", "number");
template <> inline constexpr auto keys<EmitterKeys> = std::tuple{
    Key{"emitter", &EmitterKeys::emitter, KeyRule::required}};
template <> inline constexpr auto keys<Emitter> = std::tuple{
    Key{"size", &Emitter::size},
    Key{"rate", &Emitter::rate, KeyRule::required},
    Key{"count", &Emitter::count},
    Key{"start", &Emitter::start},
    Key{"random_rotation", &Emitter::random_rotation},
    Key{"seed", &Emitter::seed}};

template <> inline constexpr auto keys<Joint> = std::tuple{
    Key{"name", &Joint::name},
    Key{"type", &Joint::type, KeyRule::required},
    Key{"bodies", &Joint::bodies},
    Key{"terms", &Joint::terms},
    Key{"anchor", &Joint::anchor},
    Key{"other_anchor", &Joint::other_anchor},
    Key{"axis", &Joint::axis},
    Key{"position", &Joint::position},
    Key{"limits", &Joint::limits},
    Key{"motor", &Joint::motor},
    Key{"friction", &Joint::friction},
    Key{"armature", &Joint::armature},
    Key{"stiffness", &Joint::stiffness},
    Key{"rest", &Joint::rest},
    Key{"damping", &Joint::damping},
    Key{"collide", &Joint::collide}};
template <> inline constexpr auto words<JointType> =
    word_list("ball", "hinge", "slider", "weld", "distance", "tendon");
template <> inline constexpr auto keys<TendonTerm> = std::tuple{
    Key{"joint", &TendonTerm::joint, KeyRule::required},
    Key{"ratio", &TendonTerm::ratio}};
template <> inline constexpr auto keys<Motor> = std::tuple{
    Key{"velocity", &Motor::velocity},
    Key{"max_force", &Motor::max_force},
    Key{"position", &Motor::position},
    Key{"stiffness", &Motor::stiffness},
    Key{"damping", &Motor::damping},
    Key{"force", &Motor::force},
    Key{"min_force", &Motor::min_force},
    Key{"range", &Motor::range},
    Key{"keyframes", &Motor::keyframes}};

template <> inline constexpr auto keys<Exclusion> = std::tuple{
    Key{"bodies", &Exclusion::bodies, KeyRule::required}};

template <> inline constexpr auto keys<Sink> = std::tuple{
    Key{"name", &Sink::name},
    Key{"min", &Sink::min, KeyRule::required},
    Key{"max", &Sink::max, KeyRule::required}};
// clang-format on

}  // namespace stiction
