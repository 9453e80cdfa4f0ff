#include "linalg/pcg.hpp"

#include <limits>

#include "exec/launch.hpp"
#include "linalg/vector_kernels.hpp"

namespace stiction::linalg {
namespace {

constexpr double largest_number = std::numeric_limits<double>::max();

// A reduction's first level then sums one strip, so the host may start from the strips' sums.
static_assert(strip_lanes == fold_width);

struct LaneProduct {
  Reads<Vec3> a;
  Reads<Vec3> b;

  STICTION_INLINE double operator()(std::size_t index) const {
    const std::size_t first = index / strip_lanes * strip_length;
    const std::size_t end = first + strip_length < a.size() ? first + strip_length : a.size();
    const auto* left = reinterpret_cast<const double*>(a.data());
    const auto* right = reinterpret_cast<const double*>(b.data());
    double sum = 0;
    for (std::size_t at = 3 * first + index % strip_lanes; at < 3 * end; at += strip_lanes) {
      sum += left[at] * right[at];
    }
    return sum;
  }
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
  const std::size_t strips = chunk_count(a.size(), strip_length);
  if (!executor_.on_host()) {
    reduce_into(executor_, strips * strip_lanes, 0.0, LaneProduct{a, b}, Sum{}, product_.view());
    return;
  }
  strips_.resize(strips);
  for_each_chunk(a.size(), vector_grain,
                 [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
                   vector_kernels().inner_by_strips(&a[begin], &b[begin], end - begin,
                                                    &strips_[begin / strip_length]);
                 });
  product_.view()[0] = fold_stored(strips_.data(), strips, 0.0, Sum{});
}

void Pcg::lower_residual() {
  const LowerResidual kernel{progress_, work_, residual_};
  if (!executor_.on_host()) {
    launch(executor_, work_.size(), kernel);
  } else if (const double step = kernel.progress[0].step; step > 0) {
    for_each_chunk(
        work_.size(), vector_grain, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
          Vec3* const residual = &kernel.residual[begin];
          vector_kernels().combine(residual, -step, &kernel.response[begin], residual, end - begin);
        });
  }
}

void Pcg::step_and_turn(Writes<Vec3> x) {
  const StepAndTurn kernel{progress_, work_, direction_, x};
  if (!executor_.on_host()) {
    launch(executor_, work_.size(), kernel);
  } else if (const PcgProgress p = kernel.progress[0]; p.step > 0) {
    for_each_chunk(
        work_.size(), vector_grain, [&](std::size_t /*chunk*/, std::size_t begin, std::size_t end) {
          vector_kernels().step_and_turn(p.step, p.turn, &kernel.z[begin], &kernel.direction[begin],
                                         &x[begin], end - begin);
        });
  }
}

void Pcg::iterate(LinearSystem& system, Writes<Vec3> x) {
  system.multiply(direction_, work_);
  take_product(direction_, work_);
  launch(executor_, 1, ChooseStep{product_, progress_});
  lower_residual();
  system.precondition(residual_, work_);
  take_product(residual_, work_);
  launch(executor_, 1, ChooseTurn{product_, progress_});
  step_and_turn(x);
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
