#include "dynamics/sweep/schedule.hpp"

#include <algorithm>
#include <bit>

#include "exec/buckets.hpp"
#include "exec/memory.hpp"
#include "exec/parallel.hpp"

namespace stiction {
namespace {

constexpr std::uint32_t most_points = 8;
// Greedy colouring needs under twice this many colours, which fit one word.
constexpr std::uint32_t most_degree = 32;
constexpr std::uint32_t share_degree = 16;
constexpr std::size_t least_slab_pairs = 1500;
constexpr std::size_t most_slabs = 64;

}  // namespace

void Schedule::build(const Problem& problem, std::span<const Island> islands,
                     std::span<std::uint32_t> slot_of_body) {
  assign_slots(problem, islands);
  for (std::uint32_t slot = 0; slot < body_count_; ++slot) {
    slots_[slot].master = slot;
    slot_of_body[slots_[slot].body] = slot;
  }
  list_units(problem, islands, slot_of_body);
  assign_groups();
  share_out_hubs();
  colours_taken_.assign(3 * slots_.size(), 0);
  if (colour_starts_.size() <= slab_count_) colour_starts_.resize(slab_count_ + 1);
  if (slab_count_ == 1) {
    colour(0);
  } else {
    for_each_task(slab_count_ + 1, [&](std::size_t group) { colour(group); });
  }
}

void Schedule::assign_slots(const Problem& problem, std::span<const Island> islands) {
  slab_count_ = 1;
  slots_.clear();
  for (const Island& island : islands) {
    for (const std::uint32_t body : island.bodies) slots_.push_back({body});
  }
  body_count_ = slots_.size();
  if (islands.size() == 1 && islands[0].pairs.size() >= 4 * least_slab_pairs) {
    cut_into_slabs(problem, islands[0]);
  }
}

void Schedule::cut_into_slabs(const Problem& problem, const Island& island) {
  Aabb box;
  for (const std::uint32_t body : island.bodies) box.include(problem.centers[body]);
  const int axis = largest_axis(box.size());
  const double extent = box.size()[axis];

  // A slab must be thicker than most pairs are long, which a sample tells well enough.
  double span = 0;
  double samples = 0;
  for (std::size_t index = 0; index < island.pairs.size(); index += island.pairs.size() / 256) {
    const ContactPair& pair = problem.pairs[island.pairs[index]];
    if (problem.bodies[pair.a].moves() && problem.bodies[pair.b].moves()) {
      span += norm(problem.centers[pair.a] - problem.centers[pair.b]);
      samples += 1;
    }
  }
  if (!(span > 0 && extent > 0)) return;
  const double thinnest = 1.5 * span / samples;
  const auto fitting = static_cast<std::size_t>(std::min<double>(most_slabs, extent / thinnest));
  // A multiple of four gives each phase an even number of groups.
  slab_count_ =
      std::max<std::size_t>(1, std::min(fitting, island.pairs.size() / least_slab_pairs) / 4 * 4);

  constexpr std::size_t bins = 2048;
  const double bins_per_length = (bins - 1) / extent;
  sort_into_buckets(
      body_count_, bins, bin_starts_,
      [&](std::size_t index) {
        const double offset = problem.centers[island.bodies[index]][axis] - box.low[axis];
        return static_cast<std::size_t>(offset * bins_per_length);
      },
      [&](std::size_t index, std::uint32_t slot) { slots_[slot].body = island.bodies[index]; });
}

void Schedule::list_units(const Problem& problem, std::span<const Island> islands,
                          std::span<const std::uint32_t> slot_of_body) {
  units_.clear();
  degrees_.assign(body_count_, 0);
  for (const Island& island : islands) {
    for (std::size_t at = 0; at < island.pairs.size(); ++at) {
      if (at + prefetch_lead < island.pairs.size())
        prefetch_entries(problem.pairs[island.pairs[at + prefetch_lead]].b, problem.bodies);
      const std::uint32_t index = island.pairs[at];
      const ContactPair& pair = problem.pairs[index];
      const ProblemBody& a = problem.bodies[pair.a];
      const ProblemBody& b = problem.bodies[pair.b];
      const std::uint32_t slot_a = a.moves() ? slot_of_body[pair.a] : no_slot;
      const std::uint32_t slot_b = b.moves() ? slot_of_body[pair.b] : no_slot;
      const bool grains = (a.grain || !a.moves()) && (b.grain || !b.moves());
      for (std::uint32_t done = 0; done < pair.count;) {
        const std::uint32_t count = grains ? 1 : std::min(most_points, pair.count - done);
        // Built in place, since a copy would wait for the stores of its small members.
        Unit& unit = units_.emplace_back();
        unit.a = slot_a;
        unit.b = slot_b;
        unit.pair = index;
        unit.first = pair.first + done;
        unit.count = static_cast<std::uint8_t>(count);
        unit.grains = grains;
        done += count;
        for (const std::uint32_t slot : {slot_a, slot_b}) {
          if (slot == no_slot) continue;
          ++degrees_[slot];
          slots_[slot].contacts += count;
        }
      }
    }
  }
}

void Schedule::assign_groups() {
  if (slab_count_ > 1) {
    const auto slab_size = static_cast<std::uint32_t>(chunk_count(body_count_, slab_count_));
    // A hub gets shares of its own in each group, so it binds a pair to no slab.
    const auto binds = [&](std::uint32_t slot) {
      return slot != no_slot && degrees_[slot] <= most_degree;
    };
    for_each_index(units_.size(), [&](std::size_t index) {
      Unit& unit = units_[index];
      const std::uint32_t a = binds(unit.a) ? unit.a : binds(unit.b) ? unit.b : 0;
      const std::uint32_t b = binds(unit.b) ? unit.b : a;
      const std::uint32_t low = std::min(a, b) / slab_size;
      const std::uint32_t high = std::max(a, b) / slab_size;
      unit.group = static_cast<std::uint8_t>(high - low <= 1 ? low : slab_count_);
    });
  }
  resize_with_room(grouped_, units_.size());
  sort_into_buckets(
      units_.size(), slab_count_ + 1, group_starts_,
      [&](std::size_t index) { return units_[index].group; },
      [&](std::size_t index, std::uint32_t position) { grouped_[position] = units_[index]; });
}

void Schedule::share_out_hubs() {
  if (*std::max_element(degrees_.begin(), degrees_.end()) <= most_degree) return;
  open_shares_.assign(body_count_, {});
  for (Unit& unit : grouped_) {
    for (std::uint32_t* slot : {&unit.a, &unit.b}) {
      if (*slot == no_slot || degrees_[*slot] <= most_degree) continue;
      OpenShare& share = open_shares_[*slot];
      if (share.slot == no_slot || share.group != unit.group || share.load == share_degree) {
        share = {static_cast<std::uint32_t>(slots_.size()), unit.group, 0};
        slots_.push_back({slots_[*slot].body, *slot});
        ++slots_[*slot].shares;
      }
      ++share.load;
      *slot = share.slot;
    }
  }
}

void Schedule::colour(std::size_t group) {
  const std::size_t phase = group == slab_count_ ? 2 : group % 2;
  std::uint64_t* taken = colours_taken_.data() + phase * slots_.size();
  const std::uint32_t first = group_starts_[group];
  const std::span<Unit> units(grouped_.data() + first, group_starts_[group + 1] - first);
  std::size_t colours = 0;
  for (Unit& unit : units) {
    std::uint64_t unused = 0;
    std::uint64_t& a = unit.a == no_slot ? unused : taken[unit.a];
    std::uint64_t& b = unit.b == no_slot ? unused : taken[unit.b];
    unit.colour = static_cast<std::uint8_t>(std::countr_one(a | b));
    a |= std::uint64_t{1} << unit.colour;
    b |= std::uint64_t{1} << unit.colour;
    colours = std::max<std::size_t>(colours, unit.colour + 1U);
  }
  sort_into_buckets(
      units.size(), colours * (most_points + 1), colour_starts_[group],
      [&](std::size_t index) {
        const Unit& unit = units[index];
        return unit.colour * (most_points + 1) + (unit.grains ? 0 : most_points + 1 - unit.count);
      },
      [&](std::size_t index, std::uint32_t position) { units_[first + position] = units[index]; });
}

}  // namespace stiction
