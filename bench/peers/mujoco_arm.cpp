// MuJoCo on an MJCF file. Each line of standard input gets a line of output, which starts with the
// centre of mass and the orientation of every body.
//   driver model=FILE substeps=N    a line holds one step's controls; starts from the first
//   keyframe driver model=FILE               a line holds joint positions; the forces that hold
//   them follow
#include <fstream>
#include <sstream>

#include "mujoco_model.hpp"

namespace {

bool read_values(double* values, mjtSize count) {
  for (mjtSize index = 0; index < count; ++index) std::cin >> values[index];
  return !std::cin.fail();
}

void print_values(std::ostream& out, const double* values, mjtSize count) {
  for (mjtSize index = 0; index < count; ++index) out << values[index] << ' ';
}

}  // namespace

int main(int argc, char** argv) {
  bench::Settings settings(argc, argv);
  std::ostringstream xml;
  xml << std::ifstream(settings.take_word("model").value_or("")).rdbuf();
  const int substeps = settings.take("substeps", 0);
  settings.require_all_taken();
  const bench::Mujoco mujoco(xml.str());
  const mjModel* model = mujoco.model;
  mjData* data = mujoco.data;
  mj_resetDataKeyframe(model, data, 0);

  std::chrono::duration<double> spent{};
  std::ostringstream out;
  out.precision(17);
  while (substeps > 0 ? read_values(data->ctrl, model->nu) : read_values(data->qpos, model->nq)) {
    const auto start = std::chrono::steady_clock::now();
    mujoco.step(substeps);
    spent += std::chrono::steady_clock::now() - start;
    (substeps > 0 ? mj_kinematics : mj_forward)(model, data);
    for (std::ptrdiff_t body = 1; body < model->nbody; ++body) {
      print_values(out, data->xipos + 3 * body, 3);
      print_values(out, data->xquat + 4 * body, 4);
    }
    if (substeps == 0) print_values(out, data->qfrc_bias, model->nv);
    out << '\n';
  }
  std::printf("seconds %.9g\n%s", spent.count(), out.str().c_str());
}
