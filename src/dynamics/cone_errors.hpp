// The residual's inner loop, built once for each SIMD target.
#pragma once

#include <cstddef>

#include "dynamics/problem.hpp"
#include "exec/simd.hpp"

namespace stiction {

/// A contact whose law is the plain friction cone, with all that its error depends on.
struct ConeContact {
  const Contact* contact;
  const ProblemBody* a;
  const ProblemBody* b;
  const Twist* velocity_a;
  const Twist* velocity_b;
  double friction;
};

struct ConeErrorTask {
  /// The list must be filled up to a multiple of this, by repeating any of its entries.
  static constexpr std::size_t widest_pack = 8;

  const ConeContact* list = nullptr;
  std::size_t count = 0;
  bool idle = false;   ///< As if there were no impulses.
  bool exact = false;  ///< With De Saxce's term. An idle error always has it.
};

/// m/s: the largest `coulomb_error`, or NaN if any is.
STICTION_DECLARE_FOR_EACH_TARGET(double largest_cone_error(const ConeErrorTask& task))

}  // namespace stiction
