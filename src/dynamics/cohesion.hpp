// Cohesion after Derjaguin, Muller and Toporov: a touching sphere is pulled on by 2 pi w R*.
//
// The pull goes into the free velocities, so the solvers see an ordinary contact that bears the
// load plus the pull, and bound its friction by that sum.
#pragma once

#include <cstdint>
#include <vector>

#include "collision/proxy.hpp"
#include "dynamics/problem.hpp"
#include "model/model.hpp"
#include "model/state.hpp"

namespace stiction {

class Cohesion {
 public:
  explicit Cohesion(const Model& model);

  /// Pulls touching bodies together, and adds to each contact's impulse what balances its pull.
  void pull(const StateData& state, Problem& problem);
  /// Takes the pulls out of the solved impulses, which are then all that passes between two bodies.
  /// Contacts may have been added since `pull`.
  void net_impulses(Problem& problem) const;

 private:
  struct Bond {
    BodyPair bodies;
    std::uint32_t offset = 0;  ///< Among the pair's contacts.
    double impulse = 0;
  };

  /// The sphere with which a body touches. Any other shape counts as flat: its radius is infinite.
  struct Ball {
    Vec3 center;
    double radius = 0;
  };
  [[nodiscard]] Ball ball_at(const StateData& state, std::uint32_t body, const Vec3& arm) const;

  const Model& model_;
  bool any_;
  std::vector<bool> round_;  ///< For each shape: whether it is made of spheres.
  std::vector<Bond> bonds_;
};

}  // namespace stiction
