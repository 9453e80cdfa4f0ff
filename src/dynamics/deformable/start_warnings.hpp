// What is wrong at a scene's start, and how to say it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "dynamics/deformable/scene_start.hpp"

namespace stiction {

/// Takes bodies' indices, and faces' among all the scene's.
struct StartFaults {
  struct Fault {
    bool exempt = false;
    double depth = 0;               ///< m, of an overlap that keeps its contact.
    std::set<std::uint32_t> faces;  ///< Of both bodies.
  };
  std::map<std::array<std::uint32_t, 2>, Fault> pairs;

  void add_crossing(std::uint32_t a, std::uint32_t face, std::uint32_t b, std::uint32_t other);
  void add_touch(std::uint32_t a, std::uint32_t b, std::optional<std::uint32_t> face);
  void add_overlap(std::uint32_t a, std::uint32_t b, double depth);

 private:
  Fault& between(std::uint32_t a, std::uint32_t b) {
    return pairs[{std::min(a, b), std::max(a, b)}];
  }
};

[[nodiscard]] std::vector<std::string> describe_start(const StartingScene& scene,
                                                      const StartFaults& faults);

}  // namespace stiction
