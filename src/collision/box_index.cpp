#include "collision/box_index.hpp"

#include <algorithm>

#include "exec/memory.hpp"
#include "exec/parallel.hpp"

namespace stiction {
namespace {

// So few boxes are tested against all others in less time than a tree takes to build.
constexpr std::size_t most_loose = 16;
// Of a box's least side.
constexpr double least_room = 0.01;
constexpr double most_room = 0.08;
constexpr double strides_of_room = 8;

/// A fast box would soon leave any room that is worth keeping, so it gets none.
double room_for(const Aabb& box, double stride) {
  const double side = -largest(-box.size());
  if (!(stride < most_room * side)) return 0;
  return std::min(least_room * side + strides_of_room * stride, most_room * side);
}

}  // namespace

void BoxIndex::update(std::span<const Proxy> proxies, std::span<const std::uint32_t> members) {
  has_tree_ = has_tree_ && members.size() == members_.size();
  resize_with_room(members_, members.size());
  resize_with_room(strides_, members.size());
  for_each_index(members.size(), [&](std::size_t index) {
    const Proxy& proxy = proxies[members[index]];
    Member& member = members_[index];
    strides_[index] =
        largest(max(abs(proxy.box.low - member.box.low), abs(proxy.box.high - member.box.high)));
    const bool loose = member.loose || !has_tree_ || member.moves != proxy.moves ||
                       !rooms_[index].contains(proxy.box.low) ||
                       !rooms_[index].contains(proxy.box.high);
    member = {proxy.box, members[index], proxy.moves, loose};
  });
  loose_.clear();
  for (std::uint32_t index = 0; index < members_.size(); ++index) {
    if (!members_[index].loose) continue;
    if (loose_.size() == most_loose) return rebuild();
    loose_.push_back(index);
  }
}

void BoxIndex::rebuild() {
  has_tree_ = true;
  loose_.clear();
  resize_with_room(rooms_, members_.size());
  for_each_index(members_.size(), [&](std::size_t index) {
    Member& member = members_[index];
    member.loose = false;
    rooms_[index] = member.box.grown(room_for(member.box, strides_[index]));
  });
  tree_.build(rooms_);
  near_.prepare(chunk_count(members_.size(), chunk_size));
  for_each_chunk(members_.size(), chunk_size,
                 [&](std::size_t chunk, std::size_t begin, std::size_t end) {
                   std::vector<BodyPair>& near = near_[chunk];
                   near.clear();
                   for (auto index = static_cast<std::uint32_t>(begin); index < end; ++index) {
                     if (!members_[index].moves) continue;
                     tree_.query(rooms_[index], [&](std::uint32_t other) {
                       // Two that move find each other.
                       if (other > index || !members_[other].moves)
                         near.push_back(BodyPair::ordered(index, other));
                     });
                   }
                 });
}

void BoxIndex::find_in_tree(const Member& seeker, std::vector<BodyPair>& pairs) const {
  if (!has_tree_) return;
  tree_.query(seeker.box, [&](std::uint32_t index) {
    const Member& member = members_[index];
    if (!member.loose && member.meets(seeker.box, seeker.moves))
      pairs.push_back(BodyPair::ordered(seeker.body, member.body));
  });
}

void BoxIndex::find_pairs(std::size_t chunk, std::vector<BodyPair>& pairs) const {
  if (has_tree_ && chunk < near_.size()) {
    for (const BodyPair& pair : near_[chunk]) {
      const Member& a = members_[pair.a];
      const Member& b = members_[pair.b];
      if (!a.loose && !b.loose && a.box.overlaps(b.box)) pairs.push_back({a.body, b.body});
    }
  }
  if (chunk > 0) return;
  for (std::size_t at = 0; at < loose_.size(); ++at) {
    const Member& seeker = members_[loose_[at]];
    find_in_tree(seeker, pairs);
    for (const std::uint32_t later : std::span(loose_).subspan(at + 1)) {
      if (members_[later].meets(seeker.box, seeker.moves))
        pairs.push_back({seeker.body, members_[later].body});
    }
  }
}

void BoxIndex::find_pairs_of(std::uint32_t body, const Proxy& proxy,
                             std::vector<BodyPair>& pairs) const {
  find_in_tree({proxy.box, body, proxy.moves}, pairs);
  for (const std::uint32_t index : loose_) {
    if (members_[index].meets(proxy.box, proxy.moves))
      pairs.push_back(BodyPair::ordered(body, members_[index].body));
  }
}

}  // namespace stiction
