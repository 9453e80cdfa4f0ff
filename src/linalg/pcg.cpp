#include "linalg/pcg.hpp"

#include <limits>

#include "exec/launch.hpp"

namespace stiction::linalg {
namespace {

constexpr double largest_number = std::numeric_limits<double>::max();

struct DotTerm {
  Reads<Vec3> a;
  Reads<Vec3> b;
  STICTION_INLINE double operator()(std::size_t index) const { return dot(a[index], b[index]); }
};

struct StartSolve {
  Reads<double> alignment;
  double tolerance;
  Writes<PcgProgress> progress;

  STICTION_INLINE void operator()(std::size_t /*index*/) const {
    const double first = alignment[0];
    progress[0] = {first, tolerance * tolerance * first,        0,         0,
                   0,     first > 0 && first <= largest_number, first == 0};
  }
};

struct ChooseStep {
  Reads<double> curvature;
  Writes<PcgProgress> progress;

  STICTION_INLINE void operator()(std::size_t /*index*/) const {
    PcgProgress& p = progress[0];
    const double step = p.alignment / curvature[0];
    p.running = p.running && step > 0 && step <= largest_number;
    p.step = p.running ? step : 0;
  }
};

struct ChooseTurn {
  Reads<double> alignment;
  Writes<PcgProgress> progress;

  STICTION_INLINE void operator()(std::size_t /*index*/) const {
    PcgProgress& p = progress[0];
    if (!p.running) return;
    ++p.iterations;
    p.turn = alignment[0] / p.alignment;
    p.alignment = alignment[0];
    p.converged = p.alignment <= p.goal;
    p.running = p.alignment > p.goal;
  }
};

struct LowerResidual {
  Reads<PcgProgress> progress;
  Reads<Vec3> response;
  Writes<Vec3> residual;

  STICTION_INLINE void operator()(std::size_t index) const {
    if (progress[0].step > 0) residual[index] += response[index] * -progress[0].step;
  }
};

struct StepAndTurn {
  Reads<PcgProgress> progress;
  Reads<Vec3> z;
  Writes<Vec3> direction;
  Writes<Vec3> x;

  STICTION_INLINE void operator()(std::size_t index) const {
    const PcgProgress p = progress[0];
    if (p.step == 0) return;
    const Vec3 way = direction[index];
    x[index] += way * p.step;
    direction[index] = z[index] + way * p.turn;
  }
};

}  // namespace

void Pcg::take_product(Reads<Vec3> a, Reads<Vec3> b) {
  reduce_into(executor_, a.size(), 0.0, DotTerm{a, b}, Sum{}, product_.view());
}

void Pcg::iterate(LinearSystem& system, Writes<Vec3> x) {
  system.multiply(direction_, work_);
  take_product(direction_, work_);
  launch(executor_, 1, ChooseStep{product_, progress_});
  launch(executor_, work_.size(), LowerResidual{progress_, work_, residual_});
  system.precondition(residual_, work_);
  take_product(residual_, work_);
  launch(executor_, 1, ChooseTurn{product_, progress_});
  launch(executor_, work_.size(), StepAndTurn{progress_, work_, direction_, x});
}

Pcg::Outcome Pcg::solve(LinearSystem& system, Reads<Vec3> b, Writes<Vec3> x, double tolerance,
                        int most_iterations) {
  if (b.empty()) return {0, true};
  executor_.clear(x.data(), b.size() * sizeof(Vec3));
  residual_.assign(b);
  direction_.resize(b.size());
  work_.resize(b.size());
  product_.resize(1);
  progress_.resize(1);
  system.precondition(residual_, direction_);
  take_product(residual_, direction_);
  launch(executor_, 1, StartSolve{product_, tolerance, progress_});
  const int between_looks = executor_.on_host() ? 1 : 8;
  for (int done = 0; done < most_iterations; ++done) {
    if (done % between_looks == 0 && !progress_.download(0).running) break;
    iterate(system, x);
  }
  const PcgProgress end = progress_.download(0);
  return {end.iterations, end.converged};
}

}  // namespace stiction::linalg
