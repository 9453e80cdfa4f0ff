#include "dynamics/grains/problem.hpp"

#include <algorithm>
#include <bit>

#include "base/hash.hpp"
#include "exec/algorithms.hpp"
#include "exec/launch.hpp"
#include "exec/reorder.hpp"
#include "exec/search.hpp"

namespace stiction::grains {
namespace {

/// A grain with more contacts is a hub. Two others then leave a contact one of 63 colours.
constexpr std::uint32_t most_coloured = 32;
constexpr std::uint64_t no_colour = 63;

struct Enumerate {
  Writes<std::uint32_t> order;
  STICTION_INLINE void operator()(std::size_t index) const {
    order[index] = static_cast<std::uint32_t>(index);
  }
};

struct CountEnds {
  Reads<GrainContact> contacts;
  Writes<std::uint32_t> counts;
  STICTION_INLINE void operator()(std::size_t index) const {
    atomic_add(counts[contacts[index].a], 1);
    if (!contacts[index].has_obstacle()) atomic_add(counts[contacts[index].b], 1);
  }
};

struct ListHubs {
  Reads<std::uint32_t> counts;
  Writes<std::uint32_t> counter;
  Writes<std::uint32_t> hubs;
  STICTION_INLINE std::uint32_t operator()(std::size_t body) const {
    if (counts[body] <= most_coloured) return 0;
    hubs[atomic_add(counter[0], 1)] = static_cast<std::uint32_t>(body);
    return 1;
  }
};

struct MarkHubs {
  Reads<std::uint32_t> counts;
  Writes<GrainContact> contacts;
  Writes<std::uint64_t> colours;
  STICTION_INLINE void operator()(std::size_t index) const {
    GrainContact& contact = contacts[index];
    contact.hub_a = counts[contact.a] > most_coloured ? 1 : 0;
    contact.hub_b = counts[contact.b] > most_coloured ? 1 : 0;
    colours[index] = no_colour;
  }
};

/// Luby's method: in each round, a contact that outbids all its uncoloured neighbours takes the
/// first colour that neither of its grains has.
struct Auction {
  Reads<GrainContact> contacts;
  Writes<std::uint64_t> colours;
  Writes<std::uint64_t> claims;
  Writes<std::uint64_t> taken;
  std::uint64_t round;

  /// The least wins. Later rounds bid less, so that claims need no clearing.
  [[nodiscard]] STICTION_INLINE std::uint64_t bid(std::size_t index) const {
    const std::uint64_t pair = std::uint64_t{contacts[index].a} << 32U | contacts[index].b;
    return ~round << 48U | mix_bits(pair + mix_bits(round)) >> 48U << 32U | index;
  }
  [[nodiscard]] STICTION_INLINE bool binds_b(std::size_t index) const {
    return contacts[index].hub_b == 0 && !contacts[index].has_obstacle();
  }
};

struct Bid : Auction {
  STICTION_INLINE void operator()(std::size_t index) const {
    if (colours[index] != no_colour) return;
    if (contacts[index].hub_a == 0) atomic_least(claims[contacts[index].a], bid(index));
    if (binds_b(index)) atomic_least(claims[contacts[index].b], bid(index));
  }
};

/// Counts those that still have no colour.
struct Award : Auction {
  STICTION_INLINE std::uint32_t operator()(std::size_t index) const {
    if (colours[index] != no_colour) return 0;
    const GrainContact& contact = contacts[index];
    const bool on_a = contact.hub_a == 0;
    const bool on_b = binds_b(index);
    const std::uint64_t own = bid(index);
    if ((on_a && claims[contact.a] != own) || (on_b && claims[contact.b] != own)) return 1;
    const std::uint64_t used = (on_a ? taken[contact.a] : 0) | (on_b ? taken[contact.b] : 0);
    std::uint64_t colour = 0;
    while ((used >> colour & 1U) != 0) ++colour;
    colours[index] = colour;
    if (on_a) taken[contact.a] |= std::uint64_t{1} << colour;
    if (on_b) taken[contact.b] |= std::uint64_t{1} << colour;
    return 0;
  }
};

struct ClearClaims {
  Writes<std::uint64_t> claims;
  STICTION_INLINE void operator()(std::size_t body) const { claims[body] = ~std::uint64_t{0}; }
};

struct FindColourStarts {
  Reads<std::uint64_t> colours;
  Writes<std::uint32_t> starts;
  STICTION_INLINE void operator()(std::size_t colour) const {
    starts[colour] = static_cast<std::uint32_t>(
        count_leading(colours.size(), [&](std::size_t index) { return colours[index] < colour; }));
  }
};

struct KeyEnds {
  Reads<GrainContact> contacts;
  std::uint64_t nobody;
  Writes<std::uint64_t> keys;
  Writes<std::uint32_t> ends;
  STICTION_INLINE void operator()(std::size_t end) const {
    const GrainContact& contact = contacts[end / 2];
    keys[end] = end % 2 == 0 ? contact.a : contact.has_obstacle() ? nobody : contact.b;
    ends[end] = static_cast<std::uint32_t>(end);
  }
};

}  // namespace

GrainProblem::GrainProblem(Executor& owner, std::span<const ContactLaw> contact_laws)
    : executor(owner),
      laws(owner),
      movers(owner),
      free(owner),
      travel(owner),
      contacts(owner),
      hubs(owner),
      spare(owner),
      keys(owner),
      order(owner),
      counter(owner),
      starts_(owner),
      ends_(owner),
      claims_(owner),
      taken_(owner) {
  laws.upload(contact_laws);
}

ProblemView GrainProblem::view(const GrainState& state) {
  return {state.bodies, state.poses, laws, contacts, starts_, ends_, movers, free, travel};
}

void GrainProblem::resize(std::size_t body_count) {
  movers.resize(body_count);
  free.resize(body_count);
  travel.resize(body_count);
}

void GrainProblem::reserve(std::size_t count) {
  spare.resize(count);
  keys.resize(count);
  counter.assign_zeros(1);
}

void GrainProblem::admit(std::size_t count, int key_bits) {
  const std::size_t known = contacts.size();
  order.resize(count);
  launch(executor, count, Enumerate{order});
  sort_by_key(executor, keys.view().part(0, count), order, key_bits);
  contacts.resize(known + count);
  launch(executor, count, Reorder<GrainContact>{spare, order, contacts.view().part(known, count)});
}

void GrainProblem::count_ends() {
  const std::size_t body_count = movers.size();
  starts_.assign_zeros(body_count + 1);
  launch(executor, contacts.size(), CountEnds{contacts, starts_});
  counter.assign_zeros(1);
  hubs.resize(2 * contacts.size() / most_coloured);
  hubs.resize(reduce(executor, body_count, 0U, ListHubs{starts_, counter, hubs}, Sum{}));
  keys.resize(contacts.size());
  launch(executor, contacts.size(), MarkHubs{starts_, contacts, keys});
  exclusive_scan(executor, starts_);
}

void GrainProblem::colour() {
  const std::size_t count = contacts.size();
  claims_.resize(movers.size());
  launch(executor, claims_.size(), ClearClaims{claims_});
  taken_.assign_zeros(movers.size());
  Auction auction{contacts, keys, claims_, taken_, 0};
  do {
    // Looking at the count makes the host wait, so it looks after every few rounds.
    for (int round = 0; round < 4; ++round, ++auction.round) {
      launch(executor, count, Bid{auction});
      reduce_into(executor, count, 0U, Award{auction}, Sum{}, counter);
    }
  } while (counter.download(0) > 0);
}

void GrainProblem::arrange() {
  const std::size_t count = contacts.size();
  count_ends();
  colour();

  order.resize(count);
  launch(executor, count, Enumerate{order});
  sort_by_key(executor, keys, order, std::bit_width(no_colour));
  spare.resize(count);
  launch(executor, count, Reorder<GrainContact>{contacts, order, spare});
  contacts.swap(spare);
  order.resize(no_colour + 1);
  launch(executor, order.size(), FindColourStarts{keys, order});
  order.download(colour_starts);
  colour_starts.erase(std::unique(colour_starts.begin(), colour_starts.end()), colour_starts.end());

  keys.resize(2 * count);
  ends_.resize(2 * count);
  launch(executor, 2 * count, KeyEnds{contacts, movers.size(), keys, ends_});
  sort_by_key(executor, keys, ends_, static_cast<int>(std::bit_width(movers.size())));
}

}  // namespace stiction::grains
