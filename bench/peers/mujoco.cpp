// MuJoCo, for single boxes on planes.
#include <sstream>

#include "mujoco_model.hpp"

namespace {

template <std::size_t size>
std::ostream& operator<<(std::ostream& out, const std::array<double, size>& values) {
  out << '\'';
  for (const double value : values) out << value << ' ';
  return out << '\'';
}

std::ostream& operator<<(std::ostream& out, const bench::Pose& pose) {
  return out << "pos=" << pose.position << " quat=" << pose.rotation;
}

std::string model_text(const bench::World& world, bench::Settings& settings, double time_step) {
  const double impedance = settings.take("impedance", 0.95);
  std::ostringstream xml;
  xml.precision(17);
  xml << "<mujoco><size memory='1G'/><option timestep='" << time_step
      << "' gravity=" << bench::Vector{0, 0, -world.gravity};
  for (const char* key : {"cone", "solver", "iterations", "tolerance"}) {
    if (const auto word = settings.take_word(key)) xml << ' ' << key << "='" << *word << '\'';
  }
  // The time constant is the shortest that the manual allows: two steps.
  xml << "/><default><geom friction='" << world.friction << " 0 0' margin='"
      << settings.take("margin", 0.0) << "' solref='" << 2 * time_step
      << " 1' solimp=" << bench::Vector{impedance, impedance, 0.001} << "/></default><worldbody>";
  for (const bench::Obstacle& obstacle : world.obstacles) {
    xml << "<geom type='plane' size='0 0 1' " << obstacle.pose << "/>";
  }
  for (const bench::Body& body : world.bodies) {
    xml << "<body " << body.pose << "><freejoint/><geom type='box' size=" << world.shape.points[0]
        << " mass='" << body.mass << "'/></body>";
  }
  xml << "</worldbody></mujoco>";
  return xml.str();
}

}  // namespace

int main(int argc, char** argv) {
  bench::Settings settings(argc, argv);
  const bench::World world = bench::read_world();
  bench::require_boxes_on_planes(world);
  const int substeps = settings.take("substeps", 1);
  const bench::Mujoco mujoco(model_text(world, settings, world.time_step / substeps));
  const auto step = [&] { mujoco.step(substeps); };
  bench::run(world, settings, step, [&](std::size_t index) {
    const double* q = mujoco.data->qpos + 7 * index;
    return bench::Pose{{q[0], q[1], q[2]}, {q[3], q[4], q[5], q[6]}};
  });
}
