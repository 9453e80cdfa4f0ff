#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <deque>
#include <vector>

#include "collision/narrow_phase.hpp"
#include "math/aabb.hpp"

namespace stiction::fill {

struct Neighbour {
  Vec3 center;
  double reach = 0;
  const MovingShape* shape = nullptr;
  bool is_ball = false;
};

/// The bodies in a space that is being filled. Each is listed in every cell that its box covers, so
/// their sizes may differ widely.
class Crowd {
 public:
  Crowd(const Aabb& space, double cell_size);

  void add(const MovingShape& shape);

  /// Calls `test` once for each body that may come within `range` of the point, until it is true.
  template <class Test>
  bool any_near(const Vec3& point, double range, const Test& test) {
    ++search_;
    const auto passes = [&](std::uint32_t index) {
      Member& member = members_[index];
      const double sum = range + member.body.reach;
      if (norm_squared(member.body.center - point) >= sum * sum) return false;
      if (member.search == search_) return false;
      member.search = search_;
      return test(member.body);
    };
    const bool found = any_cell(Aabb{point, point}.grown(range), [&](std::size_t cell) {
      for (std::size_t link = heads_[cell]; link != 0; link = links_[link].next) {
        if (passes(links_[link].member)) return true;
      }
      return false;
    });
    return found || std::any_of(vast_.begin(), vast_.end(), passes);
  }

 private:
  struct Member {
    Neighbour body;
    std::uint64_t search = 0;  ///< The last that found it.
  };
  struct Link {
    std::uint32_t member = 0;
    std::uint32_t next = 0;
  };

  [[nodiscard]] std::array<std::size_t, 3> cell_of(const Vec3& point) const;

  template <class Test>
  bool any_cell(const Aabb& box, const Test& test) const {
    const std::array<std::size_t, 3> low = cell_of(box.low);
    const std::array<std::size_t, 3> high = cell_of(box.high);
    for (std::size_t z = low[2]; z <= high[2]; ++z) {
      for (std::size_t y = low[1]; y <= high[1]; ++y) {
        for (std::size_t x = low[0]; x <= high[0]; ++x) {
          if (test((z * counts_[1] + y) * counts_[0] + x)) return true;
        }
      }
    }
    return false;
  }

  Aabb space_;
  double cell_size_;
  std::array<std::size_t, 3> counts_{};
  std::deque<MovingShape> shapes_;
  std::vector<Member> members_;
  std::vector<std::uint32_t> heads_;  ///< For each cell, into `links_`. Zero ends a list.
  std::vector<Link> links_{1};
  std::vector<std::uint32_t> vast_;  ///< Members that cover too many cells to be listed in each.
  std::uint64_t search_ = 0;
};

}  // namespace stiction::fill
