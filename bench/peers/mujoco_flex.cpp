// MuJoCo's flex: a soft cube dropped on a plane. It prints the seconds that it spent stepping, and
// the heights of the lowest and the highest vertex after each step.
#include <algorithm>
#include <sstream>

#include "mujoco_model.hpp"

namespace {

std::string model_text(bench::Settings& settings, double time_step) {
  const double size = settings.take("size", 0.0);
  const double impedance = settings.take("impedance", 0.95);
  std::ostringstream counts;
  std::ostringstream spacing;
  for (const char* key : {"nx", "ny", "nz"}) {
    const int cells = settings.take(key, 1);
    counts << cells + 1 << ' ';
    spacing << size / cells << ' ';
  }
  std::ostringstream contact;
  contact << " friction='" << settings.take("friction", 0.0) << " 0 0' solref='" << 2 * time_step
          << " 1' solimp='" << impedance << ' ' << impedance << " 0.001'";
  std::ostringstream xml;
  xml << "<mujoco><size memory='1G'/><option timestep='" << time_step << '\'';
  for (const char* key : {"integrator", "solver", "cone", "iterations", "tolerance"}) {
    if (const auto word = settings.take_word(key)) xml << ' ' << key << "='" << *word << '\'';
  }
  xml << "/><worldbody><geom type='plane' size='0 0 1'" << contact.str()
      << "/><flexcomp name='cube' type='grid' dim='3' radius='0' count='" << counts.str()
      << "' spacing='" << spacing.str() << "' pos='0 0 " << settings.take("height", 0.0)
      << "' mass='" << settings.take("density", 0.0) * size * size * size
      << "'><contact selfcollide='none' internal='false'" << contact.str()
      << "/><elasticity young='" << settings.take("young", 0.0) << "' poisson='"
      << settings.take("poisson", 0.0) << "' damping='" << settings.take("damping", 0.0)
      << "'/></flexcomp></worldbody></mujoco>";
  return xml.str();
}

}  // namespace

int main(int argc, char** argv) {
  bench::Settings settings(argc, argv);
  const int substeps = settings.take("substeps", 1);
  const int steps = settings.take("steps", 0);
  const bench::Mujoco mujoco(model_text(settings, settings.take("time_step", 0.0) / substeps));
  settings.require_all_taken();

  std::chrono::duration<double> spent{};
  std::ostringstream heights;
  for (int step = 0; step < steps; ++step) {
    const auto start = std::chrono::steady_clock::now();
    mujoco.step(substeps);
    spent += std::chrono::steady_clock::now() - start;
    mj_kinematics(mujoco.model, mujoco.data);
    mj_flex(mujoco.model, mujoco.data);
    std::vector<double> z;
    for (int vertex = 0; vertex < mujoco.model->nflexvert; ++vertex) {
      z.push_back(mujoco.data->flexvert_xpos[3 * vertex + 2]);
    }
    const auto [low, high] = std::minmax_element(z.begin(), z.end());
    heights << *low << ' ' << *high << '\n';
  }
  std::printf("seconds %.9g\n%s", spent.count(), heights.str().c_str());
}
