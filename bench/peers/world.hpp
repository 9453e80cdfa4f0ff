// What every driver shares. A driver takes its settings as key=value arguments and a world on
// standard input, and prints the seconds that it spent stepping and the final poses.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace bench {

using Vector = std::array<double, 3>;

struct Pose {
  Vector position{};
  std::array<double, 4> rotation{};  ///< w, x, y, z
};

/// As in bench/world.py.
struct Shape {
  std::string kind;
  std::vector<Vector> points;
};

struct Obstacle {
  Shape shape;
  Pose pose;
};

struct Body {
  double mass = 0;
  Vector inertia{};
  Pose pose;
};

struct World {
  double time_step = 0;
  int steps = 0;
  double gravity = 0;
  double friction = 0;
  std::vector<Obstacle> obstacles;
  Shape shape;
  std::vector<Body> bodies;
};

[[noreturn]] inline void give_up(const std::string& message) {
  std::cerr << message << '\n';
  std::exit(EXIT_FAILURE);
}

template <class T>
T next() {
  T value{};
  if (!(std::cin >> value)) give_up("the world on standard input is incomplete");
  return value;
}

inline Vector next_vector() { return {next<double>(), next<double>(), next<double>()}; }

inline Pose next_pose() {
  return {next_vector(), {next<double>(), next<double>(), next<double>(), next<double>()}};
}

inline Shape next_shape() {
  Shape shape{next<std::string>(), std::vector<Vector>(next<std::size_t>())};
  for (Vector& point : shape.points) point = next_vector();
  return shape;
}

inline World read_world() {
  World world{next<double>(), next<int>(), next<double>(), next<double>()};
  world.obstacles.resize(next<std::size_t>());
  for (Obstacle& obstacle : world.obstacles) obstacle = {next_shape(), next_pose()};
  world.shape = next_shape();
  world.bodies.resize(next<std::size_t>());
  for (Body& body : world.bodies) body = {next<double>(), next_vector(), next_pose()};
  return world;
}

inline void require_boxes_on_planes(const World& world) {
  bool suits = world.shape.kind == "boxes" && world.shape.points.size() == 1;
  for (const Obstacle& obstacle : world.obstacles) suits &= obstacle.shape.kind == "plane";
  if (!suits) give_up("this driver takes single boxes on planes alone");
}

/// A setting that is not given keeps the engine's default.
class Settings {
 public:
  Settings(int argc, char** argv) {
    for (const std::string& word : std::vector<std::string>(argv + 1, argv + argc)) {
      const std::size_t equals = word.find('=');
      values_[word.substr(0, equals)] = word.substr(equals + 1);
    }
  }

  std::optional<std::string> take_word(const std::string& key) {
    const auto node = values_.extract(key);
    return node ? std::optional(node.mapped()) : std::nullopt;
  }

  template <class T>
  T take(const std::string& key, T fallback) {
    const auto word = take_word(key);
    return word ? static_cast<T>(std::stod(*word)) : fallback;
  }

  template <class T>
  void apply(const std::string& key, T& setting) {
    setting = take(key, setting);
  }

  void require_all_taken() const {
    if (!values_.empty()) give_up("unknown setting " + values_.begin()->first);
  }

 private:
  std::map<std::string, std::string> values_;
};

/// `step()` advances by the world's time step, and `pose(i)` is that of body i.
template <class Step, class GetPose>
void run(const World& world, const Settings& settings, const Step& step, const GetPose& pose) {
  settings.require_all_taken();
  const auto start = std::chrono::steady_clock::now();
  for (int count = 0; count < world.steps; ++count) step();
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;

  std::printf("seconds %.9g\n", spent.count());
  for (std::size_t index = 0; index < world.bodies.size(); ++index) {
    const Pose last = pose(index);
    for (const double value : last.position) std::printf("%.17g ", value);
    for (const double value : last.rotation) std::printf("%.17g ", value);
    std::printf("\n");
  }
}

}  // namespace bench
