// Preconditioned conjugate gradients, on vectors in an executor's memory.
#pragma once

#include <vector>

#include "exec/buffer.hpp"

namespace stiction::linalg {

class LinearSystem {
 public:
  LinearSystem() = default;
  LinearSystem(const LinearSystem&) = delete;
  LinearSystem& operator=(const LinearSystem&) = delete;
  virtual ~LinearSystem() = default;

  virtual void multiply(Reads<Vec3> x, Writes<Vec3> y) = 0;
  /// Positive semidefinite: it is zero on nodes that are held.
  virtual void precondition(Reads<Vec3> r, Writes<Vec3> z) = 0;
};

/// The scalars of a solve, which stay where its kernels run.
struct PcgProgress {
  double alignment = 0;  ///< r . z
  double goal = 0;
  double step = 0;
  double turn = 0;  ///< The share of the last direction in the next.
  int iterations = 0;
  bool running = false;
  bool converged = false;
};

class Pcg {
 public:
  explicit Pcg(Executor& executor) : executor_(executor) {}

  struct Outcome {
    int iterations = 0;
    bool converged = false;
  };
  /// From x = 0, until r . z is at most tolerance^2 times its first value, over b's entries. Off
  /// the host it looks only every few iterations; those after the end change nothing, so every
  /// back end gets the same x and count. If the system proves not positive, x is the last iterate.
  Outcome solve(LinearSystem& system, Reads<Vec3> b, Writes<Vec3> x, double tolerance,
                int most_iterations);

 private:
  void iterate(LinearSystem& system, Writes<Vec3> x);
  void lower_residual();
  void step_and_turn(Writes<Vec3> x);
  /// Leaves a . b in `product_`.
  void take_product(Reads<Vec3> a, Reads<Vec3> b);

  Executor& executor_;
  Buffer<Vec3> residual_{executor_};
  Buffer<Vec3> direction_{executor_};
  Buffer<Vec3> work_{executor_};  ///< The system times the direction, and then z.
  std::vector<double> strips_;    ///< On the host.
  Buffer<double> product_{executor_};
  Buffer<PcgProgress> progress_{executor_};
};

}  // namespace stiction::linalg
