// A user's program: prints the final height of, and upward force on, the scene's "ball".
#include <stiction/simulation.hpp>

#include <iostream>

int main(int argc, char** argv) {
  if (argc != 2) return 2;
  const stiction::Scene scene = stiction::load_scene(argv[1]);
  stiction::Simulation simulation(scene);
  while (simulation.time() < scene.duration) simulation.step();
  const stiction::BodyState ball = simulation.body("ball");
  std::cout << ball.center_of_mass[2] << ' ' << ball.contact_force[2] << '\n';
}
