// Which of a sweep's pairs become contacts. A vertex near another is near dozens of features, all
// with almost the same row, and a deep trial passes through features that it will never reach.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "solvers/conjugate_residual/touch.hpp"

namespace stiction::conjugate_residual {

class Admission {
 public:
  /// Appends the candidates that add something, most urgent first. One that carries on from a
  /// contact that has slid off its feature takes that contact's place instead. Returns the places
  /// that were written.
  std::span<const std::uint32_t> admit(std::span<Touch> candidates, std::size_t vertex_count,
                                       std::vector<Touch>& touches);

 private:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  struct Link {
    std::uint32_t touch = 0;
    std::uint32_t next = none;
  };
  struct AtVertex {
    std::uint32_t first_link = none;
    std::uint32_t count = 0;
    bool is_hit = false;  ///< An earlier candidate that blocks has this vertex.
  };

  void link(const Touch& touch, std::uint32_t place);
  /// Whether it is the first impact of one of its vertices.
  bool claims_a_vertex(const Touch& candidate);
  /// `none` if it is needless.
  [[nodiscard]] std::uint32_t place_for(const Touch& candidate,
                                        std::span<const Touch> touches) const;

  std::vector<AtVertex> vertices_;
  std::vector<Link> links_;
  std::vector<std::uint32_t> written_;
};

}  // namespace stiction::conjugate_residual
