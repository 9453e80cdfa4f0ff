// The order in which a sweep visits contacts, chosen so that threads and SIMD lanes never meet on
// a body. It depends on the problem alone.
//
// A large island is cut into slabs along its longest axis. Group g holds the pairs within slab g
// and between slabs g and g + 1, so the even groups can run at once, then the odd ones, then one
// group of what is left. Within a group, pairs of one colour share no body and fill the lanes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "dynamics/problem.hpp"

namespace stiction {

class Schedule {
 public:
  static constexpr std::uint32_t no_slot = std::numeric_limits<std::uint32_t>::max();

  /// The work of one lane: some consecutive contacts of one pair.
  struct Unit {
    std::uint32_t a = no_slot;
    std::uint32_t b = no_slot;
    std::uint32_t pair = 0;
    std::uint32_t first = 0;
    std::uint8_t count = 0;
    std::uint8_t group = 0;
    std::uint8_t colour = 0;
    bool grains = false;
  };

  struct SlotOwner {
    std::uint32_t body = 0;
    std::uint32_t master = 0;    ///< The slot itself, unless it is a share of a hub.
    std::uint32_t contacts = 0;  ///< Counted on the master.
    std::uint32_t shares = 0;    ///< Counted on the master; zero unless it is a hub.
  };

  /// `slot_of_body` has an entry for each of the problem's bodies. Only the islands' are written.
  void build(const Problem& problem, std::span<const Island> islands,
             std::span<std::uint32_t> slot_of_body);

  /// One slot for each body, and then the shares of hubs: bodies with too many contacts to colour,
  /// whose mass is split among slots that are averaged after each sweep.
  [[nodiscard]] const std::vector<SlotOwner>& slots() const { return slots_; }
  [[nodiscard]] std::size_t body_count() const { return body_count_; }
  /// There is one more group than slabs.
  [[nodiscard]] std::size_t slab_count() const { return slab_count_; }
  /// By colour, then grains before the rest, then by falling count.
  [[nodiscard]] std::span<const Unit> units(std::size_t group) const {
    return {units_.data() + group_starts_[group], units_.data() + group_starts_[group + 1]};
  }

 private:
  void assign_slots(const Problem& problem, std::span<const Island> islands);
  void cut_into_slabs(const Problem& problem, const Island& island);
  void list_units(const Problem& problem, std::span<const Island> islands,
                  std::span<const std::uint32_t> slot_of_body);
  void assign_groups();
  void share_out_hubs();
  void colour(std::size_t group);

  std::size_t body_count_ = 0;
  std::size_t slab_count_ = 1;
  std::vector<SlotOwner> slots_;
  std::vector<std::uint32_t> degrees_;
  std::vector<Unit> units_;
  std::vector<Unit> grouped_;
  std::vector<std::uint32_t> group_starts_;
  std::vector<std::uint32_t> bin_starts_;
  std::vector<std::uint64_t> colours_taken_;  ///< For each phase and slot, a bit for each colour.
  std::vector<std::vector<std::uint32_t>> colour_starts_;
  struct OpenShare {
    std::uint32_t slot = no_slot;
    std::uint32_t group = 0;
    std::uint32_t load = 0;
  };
  std::vector<OpenShare> open_shares_;
};

}  // namespace stiction
