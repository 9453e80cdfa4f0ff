#include "solvers/augmented_lagrangian/active_set.hpp"

#include "exec/algorithms.hpp"
#include "exec/launch.hpp"
#include "exec/search.hpp"
#include "solvers/augmented_lagrangian/contact_terms.hpp"

namespace stiction::lagrangian {
namespace {

constexpr std::uint64_t unranked = ~std::uint64_t{0};

/// The idle updates after which the paper's weight has fallen below 0.01: 44 for a decay of 0.9.
std::uint32_t idle_limit(double decay) {
  if (decay >= 1) return ~std::uint32_t{0};
  std::uint32_t updates = 0;
  for (double weight = 1; weight >= 0.01; ++updates) weight *= decay;
  return updates;
}

struct RenewPairs {
  static constexpr std::size_t grain = 512;
  SurfaceView surface;
  NodeView nodes;
  std::uint32_t terms_per_pair;
  bool keeps_far;
  Writes<ActivePair> pairs;
  Writes<Dual> duals;
  Writes<std::uint32_t> loose;
  Writes<std::uint32_t> kept;

  STICTION_INLINE void operator()(std::size_t at) const {
    ActivePair& pair = pairs[at];
    const PairSides sides(surface, pair.pair);
    const Proximity near = sides.measure(nodes.start);
    const Vec3 force = duals[at * terms_per_pair].multiplier;
    pair.offset = sides.offset_from(near.distance, nodes);
    pair.load = larger(0.0, dot(force, near.normal));
    const bool pushed = dot(force, force) > 0;
    kept[at] = pushed || keeps_far || near.distance < sides.reach() ? 1 : 0;
    if (pushed) {
      atomic_least(loose[sides.a.body], 0U);
      atomic_least(loose[sides.b.body], 0U);
    }
  }
};

struct Unrank {
  static constexpr std::size_t grain = 16384;
  Writes<std::uint64_t> earliest;

  STICTION_INLINE void operator()(std::size_t at) const { earliest[at] = unranked; }
};

struct RankHits {
  static constexpr std::size_t grain = 512;
  SurfaceView surface;
  NodeView nodes;
  double slack;
  bool only_reached;
  Reads<FeatureHit> hits;
  Reads<ActivePair> pairs;
  Writes<std::uint64_t> ranks;
  Writes<std::uint64_t> earliest;

  [[nodiscard]] STICTION_INLINE bool is_active(FeaturePair pair) const {
    const std::size_t low =
        count_leading(pairs.size(), [&](std::size_t at) { return pairs[at].pair.key < pair.key; });
    return low < pairs.size() && pairs[low].pair.key == pair.key;
  }

  STICTION_INLINE void operator()(std::size_t at) const {
    const FeatureHit& hit = hits[at];
    ranks[at] = unranked;
    if (is_active(hit.pair)) return;
    const PairSides sides(surface, hit.pair);
    if (only_reached && sides.measure(nodes.safe).distance > sides.reach()) return;
    if (hit.time >= 1) {
      const double distance = sides.measure(nodes.trial).distance;
      const double least = distance + smaller(slack, sides.margin() / 32);
      if (least >= sides.clearance()) return;
      if (least >= sides.offset_from(sides.measure(nodes.start).distance, nodes)) return;
    }
    // Ties go to the lower key, so that features that meet corner to corner add few pairs.
    ranks[at] = static_cast<std::uint64_t>(larger(0.0, hit.time) * 0x1p30) << 32U | at;
    for (const std::uint32_t corner : sides.corners) atomic_least(earliest[corner], ranks[at]);
  }
};

struct ChoosePairs {
  SurfaceView surface;
  std::size_t pair_count;
  std::uint32_t terms_per_pair;
  std::uint32_t longest_idle;
  bool filtered;
  Reads<Dual> duals;
  Reads<FeatureHit> hits;
  Reads<std::uint64_t> ranks;
  Reads<std::uint64_t> earliest;
  Writes<std::uint32_t> kept;

  /// Counts the new pairs.
  STICTION_INLINE std::uint32_t operator()(std::size_t at) const {
    if (at < pair_count) {
      kept[at] = duals[at * terms_per_pair].idle < longest_idle ? 1 : 0;
      return 0;
    }
    const std::uint64_t rank = ranks[at - pair_count];
    kept[at] = 0;
    if (rank == unranked) return 0;
    for (const std::uint32_t corner : surface.corners(hits[at - pair_count].pair)) {
      if (!filtered || earliest[corner] == rank) kept[at] = 1;
    }
    return kept[at];
  }
};

struct ListKept {
  Reads<ActivePair> pairs;
  Reads<FeatureHit> hits;
  Reads<std::uint32_t> places;
  Writes<std::uint64_t> keys;
  Writes<std::uint32_t> order;

  STICTION_INLINE void operator()(std::size_t at) const {
    if ((at + 1 < places.size() ? places[at + 1] : keys.size()) == places[at]) return;
    keys[places[at]] = at < pairs.size() ? pairs[at].pair.key : hits[at - pairs.size()].pair.key;
    order[places[at]] = static_cast<std::uint32_t>(at);
  }
};

struct Rearrange {
  SurfaceView surface;
  NodeView nodes;
  std::uint32_t terms_per_pair;
  Reads<std::uint64_t> keys;
  Reads<std::uint32_t> order;
  Reads<ActivePair> pairs;
  Reads<Dual> duals;
  Writes<ActivePair> next_pairs;
  Writes<Dual> next_duals;

  STICTION_INLINE void operator()(std::size_t at) const {
    const std::size_t from = order[at];
    const bool old = from < pairs.size();
    for (std::uint32_t term = 0; term < terms_per_pair; ++term) {
      next_duals[at * terms_per_pair + term] = old ? duals[from * terms_per_pair + term] : Dual{};
    }
    if (old) {
      next_pairs[at] = pairs[from];
      return;
    }
    const PairSides sides(surface, {keys[at]});
    next_pairs[at] = {{keys[at]}, sides.offset_from(sides.measure(nodes.start).distance, nodes)};
  }
};

struct IsPushing {
  std::uint32_t terms_per_pair;
  Reads<Dual> duals;

  STICTION_INLINE std::uint32_t operator()(std::size_t at) const {
    return norm_squared(duals[at * terms_per_pair].multiplier) > 0 ? 1 : 0;
  }
};

struct Blocker {
  double time = infinity;
  std::array<std::uint32_t, 2> bodies{};

  STICTION_INLINE bool operator<=(const Blocker& b) const { return time <= b.time; }
  STICTION_INLINE bool operator!=(const Blocker& b) const { return time != b.time; }
};

struct NameBlocker {
  SurfaceView surface;
  Reads<FeatureHit> hits;

  STICTION_INLINE Blocker operator()(std::size_t at) const {
    const PairSides sides(surface, hits[at].pair);
    return {hits[at].time, {sides.a.body, sides.b.body}};
  }
};

struct Deeper {
  STICTION_INLINE Overlaps operator()(const Overlaps& a, const Overlaps& b) const {
    return {larger(a.any, b.any), larger(a.solid, b.solid)};
  }
};

template <class T>
Writes<T> tail(Buffer<T>& buffer, std::size_t first) {
  return buffer.view().part(first, buffer.size() - first);
}

}  // namespace

ActiveSet::ActiveSet(Executor& executor, const Model& model, Terms& terms, const Study& study)
    : pairs(executor),
      executor_(executor),
      terms_(terms),
      study_(study),
      material_count_(model.material_count),
      terms_per_pair_(has_turning_friction(model.laws) ? 2 : 1),
      laws_(executor),
      next_pairs_(executor),
      next_duals_(executor),
      earliest_(executor),
      ranks_(executor),
      places_(executor),
      keys_(executor),
      order_(executor) {
  laws_.upload(model.laws);
}

void ActiveSet::begin_step(const SurfaceView& surface, const NodeView& nodes,
                           Writes<std::uint32_t> loose) {
  places_.resize(pairs.size());
  launch(executor_, pairs.size(),
         RenewPairs{surface, nodes, terms_per_pair_, study_.keeps_far_pairs, pairs,
                    tail(terms_.duals, terms_.lasting_terms), loose, places_});
  keep_chosen(surface, nodes, {}, 0);
}

std::size_t ActiveSet::admit_earliest(const SurfaceView& surface, const NodeView& nodes,
                                      Reads<FeatureHit> hits, double slack) {
  ranks_.resize(hits.size());
  earliest_.resize(hits.empty() ? 0 : surface.vertices.size());
  launch(executor_, earliest_.size(), Unrank{earliest_});
  launch(executor_, hits.size(),
         RankHits{surface, nodes, slack, study_.admission == Admission::reached, hits, pairs,
                  ranks_, earliest_});
  places_.resize(pairs.size() + hits.size());
  const std::uint32_t added = reduce(
      executor_, places_.size(), std::uint32_t{0},
      ChoosePairs{surface, pairs.size(), terms_per_pair_, idle_limit(study_.decay),
                  study_.admission == Admission::earliest, tail(terms_.duals, terms_.lasting_terms),
                  hits, ranks_, earliest_, places_},
      Sum{});
  keep_chosen(surface, nodes, hits, added);
  return added;
}

void ActiveSet::keep_chosen(const SurfaceView& surface, const NodeView& nodes,
                            Reads<FeatureHit> hits, std::size_t added) {
  const std::size_t count = places_.empty() ? 0 : exclusive_scan(executor_, places_);
  if (added == 0 && count == pairs.size()) return;
  keys_.resize(count);
  order_.resize(count);
  launch(executor_, places_.size(), ListKept{pairs, hits, places_, keys_, order_});
  if (added > 0) sort_by_key(executor_, keys_, order_);

  const std::size_t lasting = terms_.lasting_terms;
  next_pairs_.resize(count);
  next_duals_.assign(terms_.duals.view().part(0, lasting));
  next_duals_.resize(lasting + count * terms_per_pair_);
  launch(executor_, count,
         Rearrange{surface, nodes, terms_per_pair_, keys_, order_, pairs,
                   tail(terms_.duals, lasting), next_pairs_, tail(next_duals_, lasting)});
  pairs.swap(next_pairs_);
  terms_.duals.swap(next_duals_);
}

std::size_t ActiveSet::count_pushing() {
  return reduce(executor_, pairs.size(), std::uint32_t{0},
                IsPushing{terms_per_pair_, tail(terms_.duals, terms_.lasting_terms)}, Sum{});
}

std::optional<std::array<std::uint32_t, 2>> ActiveSet::first_blockers(const SurfaceView& surface,
                                                                      Reads<FeatureHit> hits) {
  if (hits.empty()) return std::nullopt;
  return reduce(executor_, hits.size(), Blocker{}, NameBlocker{surface, hits}, Least{}).bodies;
}

Overlaps ActiveSet::linearise(const SurfaceView& surface, const NodeView& nodes,
                              const ContactRules& rules) {
  terms_.terms.resize(terms_.duals.size());
  terms_.slots.resize(terms_.lasting_slots + pairs.size() * slots_per_pair(terms_per_pair_));
  return reduce(executor_, pairs.size(), Overlaps{},
                LinearisePairs{surface, nodes, rules, material_count_, terms_per_pair_,
                               static_cast<std::uint32_t>(terms_.lasting_slots), laws_,
                               tail(terms_.duals, terms_.lasting_terms), pairs,
                               tail(terms_.terms, terms_.lasting_terms), terms_.slots},
                Deeper{});
}

}  // namespace stiction::lagrangian
