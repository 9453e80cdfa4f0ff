#include "solvers/augmented_lagrangian/momentum.hpp"

#include <algorithm>
#include <numeric>
#include <vector>

#include "exec/launch.hpp"

namespace stiction::lagrangian {
namespace {

struct SumDrifts {
  static constexpr std::size_t grain = 64;
  double span;
  Reads<NodeRun> runs;
  Reads<Sym3> masses;
  Reads<std::uint8_t> held;
  Reads<std::uint32_t> term_starts;
  Reads<Vec3> force;
  Reads<Vec3> step;
  Writes<Drift> drifts;

  STICTION_INLINE void operator()(std::size_t at) const {
    const std::uint32_t first = runs[at].first;
    const std::uint32_t end = first + runs[at].count;
    Drift sum;
    sum.tied = term_starts[first] != term_starts[end];
    for (std::uint32_t node = first; node < end && !sum.tied; ++node) {
      sum.moment += force[node] * (span * span) - step[node] * masses[node].xx;
      sum.mass += masses[node].xx;
      sum.tied = held[node] != 0;
    }
    drifts[at] = sum;
  }
};

struct FindCorrections {
  Reads<NodeRun> runs_of_body;
  Reads<Drift> drifts;
  Writes<Vec3> corrections;

  STICTION_INLINE void operator()(std::size_t at) const {
    const std::uint32_t first = runs_of_body[at].first;
    const std::uint32_t end = first + runs_of_body[at].count;
    Drift sum;
    for (std::uint32_t run = first; run < end; ++run) {
      sum.moment += drifts[run].moment;
      sum.mass += drifts[run].mass;
      sum.tied = sum.tied || drifts[run].tied;
    }
    const Vec3 correction = sum.tied ? Vec3{} : sum.moment / sum.mass;
    for (std::uint32_t run = first; run < end; ++run) corrections[run] = correction;
  }
};

struct Translate {
  static constexpr std::size_t grain = 64;
  Reads<NodeRun> runs;
  Reads<Vec3> corrections;
  Writes<Vec3> step;

  STICTION_INLINE void operator()(std::size_t at) const {
    for (std::uint32_t node = 0; node < runs[at].count; ++node) {
      step[runs[at].first + node] += corrections[at];
    }
  }
};

struct TranslateMechanism {
  double span;
  Reads<NodeRun> mechanisms;
  Reads<std::uint32_t> links;
  Reads<Sym3> masses;
  Reads<std::uint32_t> term_starts;
  Reads<Slot> node_slots;
  Reads<Vec3> force;
  Writes<Vec3> step;

  STICTION_INLINE void operator()(std::size_t at) const {
    const std::uint32_t first = mechanisms[at].first;
    const std::uint32_t end = first + mechanisms[at].count;
    Drift sum;
    for (std::uint32_t link = first; link < end; ++link) {
      const std::uint32_t node = links[link];
      for (std::uint32_t entry = term_starts[node]; entry < term_starts[node + 1]; ++entry) {
        if (node_slots[entry].form != Slot::Form::row) return;  // A contact or a bond.
      }
      sum.moment += force[node] * (span * span) - step[node] * masses[node].xx;
      sum.mass += masses[node].xx;
    }
    for (std::uint32_t link = first; link < end; ++link) step[links[link]] += sum.moment / sum.mass;
  }
};

}  // namespace

MomentumKeeper::MomentumKeeper(Executor& executor, const Nodes& nodes)
    : executor_(executor),
      nodes_(nodes),
      drifts_(executor),
      corrections_(executor),
      mechanisms_(executor),
      links_(executor) {
  drifts_.resize(nodes.runs.size());
  corrections_.resize(nodes.runs.size());
}

void MomentumKeeper::set_mechanisms(const Problem& problem) {
  mechanisms_.resize(0);
  if (problem.blocks.empty()) return;
  // All that does not move counts as the world, which is the last body and so its group's root.
  const auto world = static_cast<std::uint32_t>(problem.bodies.size() - 1);
  std::vector<std::uint32_t> parents(problem.bodies.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](std::uint32_t body) {
    if (!problem.bodies[body].moves()) return world;
    for (; parents[body] != body; body = parents[body]) parents[body] = parents[parents[body]];
    return body;
  };
  for (const RowBlock& block : problem.blocks) {
    const std::uint32_t a = root(block.a);
    const std::uint32_t b = root(block.b);
    parents[std::min(a, b)] = std::max(a, b);
  }
  std::vector<std::array<std::uint32_t, 2>> members;
  for (const RowBlock& block : problem.blocks) {
    for (const std::uint32_t body : {block.a, block.b}) {
      if (root(body) != world) members.push_back({root(body), body});
    }
  }
  std::sort(members.begin(), members.end());
  members.erase(std::unique(members.begin(), members.end()), members.end());
  std::vector<NodeRun> mechanisms;
  std::vector<std::uint32_t> links;
  for (std::uint32_t at = 0; at < members.size(); ++at) {
    if (at == 0 || members[at][0] != members[at - 1][0]) mechanisms.push_back({at});
    ++mechanisms.back().count;
    links.push_back(nodes_.soft_count + 2 * members[at][1]);
  }
  mechanisms_.upload(mechanisms);
  links_.upload(links);
}

void MomentumKeeper::correct(const NewtonSystem& system, Writes<Vec3> step) {
  launch(executor_, drifts_.size(),
         SumDrifts{nodes_.span, nodes_.runs, nodes_.masses, nodes_.held, system.term_starts(),
                   system.force, step, drifts_});
  launch(executor_, nodes_.runs_of_body.size(),
         FindCorrections{nodes_.runs_of_body, drifts_, corrections_});
  launch(executor_, drifts_.size(), Translate{nodes_.runs, corrections_, step});
  launch(executor_, mechanisms_.size(),
         TranslateMechanism{nodes_.span, mechanisms_, links_, nodes_.masses, system.term_starts(),
                            system.node_slots(), system.force, step});
}

}  // namespace stiction::lagrangian
