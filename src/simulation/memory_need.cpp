#include "simulation/memory_need.hpp"

#include <sys/resource.h>
#include <sys/sysinfo.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <fstream>
#include <variant>

#include "base/errors.hpp"
#include "model/copies.hpp"

namespace stiction {
namespace {

// Bytes for each item, fitted to the peaks that bench/checks/needs.py measures.
constexpr double for_the_program = 15e6;
constexpr double for_a_mesh_triangle = 400;
constexpr MemoryNeed for_a_cloth_triangle{800, 3200};

MemoryNeed for_a_body(const Model& model, const BodyKind& kind) {
  const std::vector<Part>& parts = model.shapes[kind.shape].parts;
  const bool sphere = parts.size() == 1 && std::holds_alternative<Sphere>(parts[0].geometry);
  const Method method = model.solver.method;
  if (method == Method::augmented_lagrangian || method == Method::conjugate_residual) {
    return {600, sphere ? 1.3e4 : 2.6e5};
  }
  return {600, sphere ? 3e3 : 1e4};
}

MemoryNeed for_a_tetrahedron(const Model& model, double count) {
  // The Cholesky factor of a compact solid grows with the power 4/3.
  const double factored = model.solver.method == Method::quasi_newton ? 45 * std::cbrt(count) : 0;
  return {400, std::max(900.0, factored)};
}

/// The tightest limit of the process's control groups, of either version, and of those above them.
double group_limit(double limit) {
  std::ifstream groups("/proc/self/cgroup");
  for (std::string line; std::getline(groups, line);) {
    const bool unified = line.starts_with("0::/");
    if (!unified && line.find(":memory:/") == std::string::npos) continue;
    const std::filesystem::path root = unified ? "/sys/fs/cgroup" : "/sys/fs/cgroup/memory";
    for (std::filesystem::path group = line.substr(line.find('/') + 1);;
         group = group.parent_path()) {
      std::ifstream file(root / group / (unified ? "memory.max" : "memory.limit_in_bytes"));
      if (double bytes = 0; file >> bytes) limit = std::min(limit, bytes);
      if (!group.has_relative_path()) break;
    }
  }
  return limit;
}

double memory_limit() {
  double limit = infinity;
  if (struct sysinfo machine{}; sysinfo(&machine) == 0) {
    limit = static_cast<double>(machine.totalram + machine.totalswap) * machine.mem_unit;
  }
  if (rlimit addresses{}; getrlimit(RLIMIT_AS, &addresses) == 0) {
    limit = std::min(limit, static_cast<double>(addresses.rlim_cur));
  }
  return group_limit(limit);
}

}  // namespace

double mesh_triangles(const Model& model) {
  double count = 0;
  for (const Shape& shape : model.shapes) {
    for (const Part& part : shape.parts) {
      const auto* surface = std::get_if<Surface>(&part.geometry);
      if (surface != nullptr) count += static_cast<double>(surface->mesh.triangles.size());
    }
  }
  return count;
}

double copies_to_come(const Model& model, const StateData& state, std::size_t kind, double time) {
  const std::optional<Emitter>& emitter = model.kinds[kind].emitter;
  if (!emitter || !model.sinks.empty()) return 0;
  const double due = std::min(emitter->rate * (time - emitter->start),
                              static_cast<double>(emitter->count.value_or(most_bodies)));
  return std::max(0.0, due - static_cast<double>(state.emitted[kind]));
}

MemoryNeed memory_need(const Model& model, const StateData& state, double duration) {
  MemoryNeed need{for_the_program, for_the_program};
  const auto add = [&](const MemoryNeed& each, double now, double later = 0) {
    need.least += each.least * now;
    need.usual += each.usual * (now + later);
  };
  std::vector<double> counts(model.kinds.size());
  for (const BodyTag& tag : state.tags) ++counts[tag.kind];
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    add(for_a_body(model, model.kinds[kind]), counts[kind],
        copies_to_come(model, state, kind, duration));
  }
  need.usual += for_a_mesh_triangle * mesh_triangles(model);
  for (const SoftBody& soft : model.soft_bodies) {
    const auto count = static_cast<double>(soft.element_count());
    add(soft.is_cloth() ? for_a_cloth_triangle : for_a_tetrahedron(model, count), count);
  }
  return need;
}

void check_memory(const Scene& scene, const Model& model, const StateData& state,
                  std::vector<std::string>& warnings) {
  const MemoryNeed need = memory_need(model, state, scene.duration);
  // Small scenes are made by the thousand, and asking the system takes longer than making one.
  if (need.usual < 2e8) return;
  const double limit = memory_limit();
  const char* advice = "Use fewer bodies or elements, or a larger machine.";
  if (need.least > limit) {
    fail("{}: the scene needs over {} of memory, and there is {}. {}", scene.origin,
         rough_size_text(need.least), rough_size_text(limit), advice);
  }
  if (need.usual > limit) {
    warnings.push_back(fmt::format("the scene may come to need {} of memory, and there is {}. {}",
                                   rough_size_text(need.usual), rough_size_text(limit), advice));
  }
}

std::string rough_size_text(double bytes) {
  constexpr std::array units{"kB", "MB", "GB", "TB"};
  const double digit = std::pow(10, std::floor(std::log10(std::max(bytes, 1e3))) - 1);
  double amount = std::round(bytes / digit) * digit / 1e3;
  std::size_t unit = 0;
  for (; amount >= 1e3 && unit + 1 < units.size(); ++unit) amount /= 1e3;
  return fmt::format("{:g} {}", amount, units.at(unit));
}

}  // namespace stiction
