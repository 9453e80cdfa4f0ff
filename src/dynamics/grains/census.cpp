#include "dynamics/grains/census.hpp"

#include <algorithm>

#include "exec/launch.hpp"
#include "exec/search.hpp"

namespace stiction::grains {
namespace {

struct FirstBlownUp {
  Reads<Pose> poses;
  Reads<Twist> velocities;
  STICTION_INLINE std::size_t operator()(std::size_t index) const {
    // Beyond 1e100, squares overflow.
    const bool sound =
        norm_squared(poses[index].position) + dot(velocities[index], velocities[index]) < 1e200;
    return sound ? poses.size() : index;
  }
};

struct Look {
  Reads<GrainBody> bodies;
  Reads<Pose> poses;
  Reads<Aabb> boxes;
  bool near;
  Writes<std::uint32_t> counter;
  Writes<Sighting> found;
  STICTION_INLINE void operator()(std::size_t index) const {
    const GrainBody& body = bodies[index];
    for (std::uint32_t box = 0; box < boxes.size(); ++box) {
      if (body.is_grain() ? boxes[box].grown(near ? body.radius : 0).contains(poses[index].position)
                          : near) {
        found[atomic_add(counter[0], 1)] = {box, static_cast<std::uint32_t>(index), poses[index]};
        return;
      }
    }
  }
};

template <class Item>
struct KeepOthers {
  Reads<Sighting> removed;
  Reads<Item> from;
  Writes<Item> to;
  STICTION_INLINE void operator()(std::size_t index) const {
    const std::size_t skipped = count_leading(
        removed.size(), [&](std::size_t place) { return removed[place].body - place <= index; });
    to[index] = from[index + skipped];
  }
};

template <class Item>
void keep_others(Executor& executor, Reads<Sighting> removed, const Buffer<Item>& from,
                 Buffer<Item>& to) {
  launch(executor, to.size(), KeepOthers<Item>{removed, from, to});
}

}  // namespace

std::optional<std::size_t> Census::blown_up(const GrainState& state) {
  const std::size_t first = reduce(executor_, state.size(), state.size(),
                                   FirstBlownUp{state.poses, state.velocities}, Least{});
  return first < state.size() ? std::optional(first) : std::nullopt;
}

std::span<const Sighting> Census::look(const GrainState& state, std::span<const Aabb> boxes,
                                       bool near) {
  boxes_.upload(boxes);
  counter_.assign_zeros(1);
  found_.resize(state.size());
  launch(executor_, state.size(), Look{state.bodies, state.poses, boxes_, near, counter_, found_});
  found_.resize(counter_.download(0));
  found_.download(sightings_);
  std::sort(sightings_.begin(), sightings_.end(),
            [](const Sighting& a, const Sighting& b) { return a.body < b.body; });
  return sightings_;
}

void Census::remove_found(GrainState& state) {
  if (sightings_.empty()) return;
  found_.upload(sightings_);
  spare_.resize(state.size() - sightings_.size());
  keep_others(executor_, found_, state.bodies, spare_.bodies);
  keep_others(executor_, found_, state.poses, spare_.poses);
  keep_others(executor_, found_, state.velocities, spare_.velocities);
  keep_others(executor_, found_, state.forces, spare_.forces);
  state.swap_bodies(spare_);
}

}  // namespace stiction::grains
