// Fills a GrainProblem's contacts from the bodies' poses and travel.
#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "collision/grains/ball_grid.hpp"
#include "dynamics/grains/obstacles.hpp"
#include "dynamics/grains/problem.hpp"

namespace stiction::grains {

class GrainFinder {
 public:
  using IdPair = std::array<std::uint32_t, 2>;

  /// `apart` is sorted, and lists the bodies that pass through each other.
  GrainFinder(Executor& executor, std::span<const IdPair> apart, std::uint32_t material_count);

  /// Replaces the contacts, and returns the deepest overlap. With `recall` they start from the
  /// state's past impulses.
  double find(const GrainState& state, const Obstacles& obstacles, bool recall,
              GrainProblem& problem);

  /// Adds the contacts that the solved travel needs to an arranged problem, if any of them would
  /// end deeper than `urgent_share` of its margin. Tells whether it did.
  bool add_missed(const GrainState& state, const Obstacles& obstacles, double urgent_share,
                  GrainProblem& problem);

 private:
  struct Request {
    bool recall = false;
    bool missed = false;
    double urgent_share = 0;
  };
  bool search(const GrainState& state, const Obstacles& obstacles, const Request& request,
              GrainProblem& problem);

  Executor& executor_;
  std::uint32_t material_count_;
  std::size_t room_ = 64;  ///< For the contacts of one search. It changes no result.
  BallGrid grid_;
  Buffer<IdPair> apart_;
  Buffer<Ball> balls_;
  Buffer<std::uint32_t> obstacle_bodies_;  ///< Each obstacle's index among the bodies.
  Buffer<Twist> predicted_;                ///< The travel of the last search.
};

}  // namespace stiction::grains
