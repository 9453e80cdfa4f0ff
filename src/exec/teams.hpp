// Kernels in which a few lanes of a GPU's warp work on one index, and pass values by shuffles.
// Such a kernel has
//   static constexpr int lanes;
//   template <class Team> STICTION_INLINE void operator()(std::size_t index, Team& team) const;
// where team.lane() tells the lanes apart, and team.exchange(value, lane) offers a value and
// returns the one that `lane` offered. All lanes must make the same exchanges, whatever those
// return, and a kernel must not read what it writes.
//
// Include it after exec/launch.hpp, which sends a file to nvcc.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "exec/launch.hpp"

namespace stiction {

/// Plays a team on the host, so that tests need no GPU: the lanes run in turn, again and again,
/// until what they offer stops changing.
template <int Lanes>
class ReplayedTeam {
 public:
  template <class Kernel>
  void play(const Kernel& kernel, std::size_t index) {
    do {
      settled_ = true;
      for (lane_ = 0; lane_ < Lanes; ++lane_) {
        exchanges_ = 0;
        kernel(index, *this);
      }
    } while (!settled_);
  }

  [[nodiscard]] STICTION_INLINE int lane() const { return lane_; }
  STICTION_INLINE double exchange(double value, [[maybe_unused]] int source) {
#ifndef __CUDA_ARCH__
    if (exchanges_ == offers_.size()) offers_.emplace_back();
    std::array<std::uint64_t, Lanes>& offers = offers_[exchanges_++];
    settled_ = settled_ && offers[lane_] == std::bit_cast<std::uint64_t>(value);
    offers[lane_] = std::bit_cast<std::uint64_t>(value);
    value = std::bit_cast<double>(offers[source]);
#endif
    return value;
  }

 private:
  std::vector<std::array<std::uint64_t, Lanes>> offers_;
  std::size_t exchanges_ = 0;
  int lane_ = 0;
  bool settled_ = false;
};

/// Calls kernel(i, team) in each lane, for each i below `count`. It is slow except on a GPU.
template <class Kernel>
void launch_teams(Executor& executor, std::size_t count, const Kernel& kernel) {
  static_assert(std::is_trivially_copyable_v<Kernel> && Kernel::lanes <= 32);
  if (count == 0) return;
#ifdef __CUDACC__
  if (executor.backend() == Backend::cuda) return gpu::launch_teams(executor, count, kernel);
#endif
  const auto run = [&](std::size_t index) { ReplayedTeam<Kernel::lanes>().play(kernel, index); };
  if (executor.on_host()) return for_each_index(count, run);
  launch_strictly(executor, {typeid(Kernel), std::as_bytes(std::span(&kernel, 1)), count, run});
}

}  // namespace stiction
