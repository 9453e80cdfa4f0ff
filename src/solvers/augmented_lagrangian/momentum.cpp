#include "solvers/augmented_lagrangian/momentum.hpp"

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

}  // namespace

MomentumKeeper::MomentumKeeper(Executor& executor, const Nodes& nodes)
    : executor_(executor), nodes_(nodes), drifts_(executor), corrections_(executor) {
  drifts_.resize(nodes.runs.size());
  corrections_.resize(nodes.runs.size());
}

void MomentumKeeper::correct(const NewtonSystem& system, Writes<Vec3> step) {
  launch(executor_, drifts_.size(),
         SumDrifts{nodes_.span, nodes_.runs, nodes_.masses, nodes_.held, system.term_starts(),
                   system.force, step, drifts_});
  launch(executor_, nodes_.runs_of_body.size(),
         FindCorrections{nodes_.runs_of_body, drifts_, corrections_});
  launch(executor_, drifts_.size(), Translate{nodes_.runs, corrections_, step});
}

}  // namespace stiction::lagrangian
