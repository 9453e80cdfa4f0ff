#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "dynamics/problem.hpp"

namespace stiction {

class IslandFinder {
 public:
  /// In the order of their first bodies, and valid until the next call. A body with no contact or
  /// joint is in none.
  [[nodiscard]] std::span<const Island> find(const Problem& problem);

 private:
  struct Members {
    std::vector<std::uint32_t> indices;
    std::vector<std::uint32_t> starts;

    template <class IslandOf>
    void sort(std::size_t count, std::size_t island_count, const IslandOf& island_of);
    [[nodiscard]] std::span<const std::uint32_t> of(std::size_t island) const;
  };

  std::uint32_t root(std::uint32_t body);
  void join(std::uint32_t a, std::uint32_t b);

  std::vector<std::uint8_t>
      moving_;  ///< For each body, since bodies are too large to visit at random.
  std::vector<std::uint32_t> parents_;
  std::vector<std::uint32_t> labels_;
  Members bodies_;
  Members pairs_;
  Members blocks_;
  Members couplings_;
  std::vector<Island> islands_;
};

}  // namespace stiction
